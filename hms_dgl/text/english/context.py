"""A text, and a place in it where a number may start."""

import re
from functools import cached_property
from typing import NamedTuple

from hms_dgl.text.english.amounts import WORDS

_COUNTED_IN = WORDS.pattern(r"\b(?:how many(?: more)?|in|per|each|number of) (@scale)s?\b|\d an? (dozen)\b")
_ASKED_CLASS = WORDS.pattern(r"how many (?:pieces of )?(@class)\b")


class Text:
    def __init__(self, typed: str) -> None:
        self.typed, self.lower = typed, typed.replace("İ", "I").lower()  # the one letter that would change length

    @cached_property
    def unit(self) -> str:
        """Millions or dozens stay a unit where the problem counts in them."""
        counted = _COUNTED_IN.search(self.lower)
        return (counted[1] or counted[2]) if counted else ""

    @cached_property
    def asks_for_a_class(self) -> bool:
        """Such as fruits or pets, of which the story names only the members."""
        asked = _ASKED_CLASS.search(self.lower)
        return bool(asked and self.lower.count(asked[1][:-1]) == 1)

    def has_capital(self, at: int) -> bool:
        return self.typed[at : at + 1].isupper()


class Place(NamedTuple):
    text: Text
    start: int
    word: str
    before: list[str]  # the last three words, of which any may be empty

    @property
    def end(self) -> int:
        return self.start + len(self.word)


def words_before(text: str, at: int) -> list[str]:
    return ["", "", "", *re.findall(r"[a-z\d']+|\S", text[max(0, at - 32) : at])][-3:]
