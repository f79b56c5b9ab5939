"""Why a text is refused or an answer doubted. `words/reasons.toml` says each reason in both languages."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from hms_dgl.text.problem import Language


class Reason:
    """A code and its parameters. As a string it is English, so `TextError(Reason("empty"))` reads as any other."""

    def __init__(self, code: str, **parameters: str | int) -> None:
        self.code, self.parameters = code, parameters

    @classmethod
    def of(cls, error: Exception) -> "Reason":
        cause = error.args[0]
        return cause if isinstance(cause, Reason) else cls("unreadable", cause=str(error))

    def __str__(self) -> str:
        return say(self.code, self.parameters, "en")


def say(code: str, parameters: Mapping[str, str | int], language: Language) -> str:
    return wordings()[code][language].format_map(parameters)


@cache
def wordings() -> dict[str, dict[Language, str]]:
    return tomllib.loads((files(__package__) / "words" / "reasons.toml").read_text(encoding="utf-8"))
