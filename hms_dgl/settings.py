"""The base of every group of settings."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from hms_dgl.errors import SettingError


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Read values, which may be text from the command line. A wrong one names itself."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            name = ".".join(map(str, fault["loc"]))
            raise SettingError(f"setting {name}={fault['input']!r}: {fault['msg']}") from None

    def in_effect(self) -> dict[str, Any]:
        """The values that can change a result."""
        return self.model_dump()


def unknown(kind: str, name: str, known: list[str]) -> SettingError:
    close = get_close_matches(name, known, n=1)
    advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
    return SettingError(f"unknown {kind} {name!r}: {advice}")
