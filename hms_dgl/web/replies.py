"""The forms of a reply."""

import json
from typing import Any

from fastapi.responses import JSONResponse

from hms_dgl.text.reasons import Reason


class AsciiJson(JSONResponse):
    """JSON may carry half of a surrogate pair, which UTF-8 cannot."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def coded(reason: Reason) -> dict[str, Any]:
    """As a solution has them, so that the page says every reason in one way."""
    return {"reason": str(reason), "reason_code": reason.code, "reason_parameters": reason.parameters}


def failure(error: Exception) -> dict[str, Any]:
    cause = error.args[0]
    return {"detail": str(error)} | (coded(cause) if isinstance(cause, Reason) else {})
