"""Bring a run's files up to the present format as they are read. No other code knows an earlier one."""

from typing import Any

FORMAT_VERSION = 2  # of config.json and training.json


def migrated(name: str, content: dict[str, Any]) -> dict[str, Any]:
    if content.pop("format_version") == 1:
        if name == "config.json":
            return {"init": "", "init_digest": "", "columns": {}, "selection": [], "release": ""} | content
        # It kept only the wordings that it trained on, so each stands for every row that has it.
        return {"recovered": [], "rows": content["fingerprints"]} | content
    return content
