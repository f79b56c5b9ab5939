"""A language's words for reading numbers, kept as data in `words/`."""

import re

from hms_dgl.text.problem import Language
from hms_dgl.text.units import words_file


class Lexicon:
    """Each entry is a class of words: a string of them with spaces between, or a table that gives each a value."""

    def __init__(self, language: Language) -> None:
        self._classes: dict[str, dict[str, int | str]] = {
            name: dict.fromkeys(entry.split(), 0) if isinstance(entry, str) else entry
            for name, entry in words_file(language).items()
        }

    def words(self, *names: str) -> frozenset[str]:
        return frozenset(word for name in names for word in self._classes[name])

    def values(self, name: str) -> dict[str, int]:
        return {word: int(value) for word, value in self._classes[name].items()}

    def spellings(self, name: str) -> dict[str, str]:
        return {word: str(value) for word, value in self._classes[name].items()}

    def expand(self, pattern: str) -> str:
        """`@name` stands for any word of that class, and `_` in a word for a space."""
        return re.sub(r"@([a-z_]+)", lambda match: self._any_of(match[1]), pattern)

    def pattern(self, pattern: str) -> re.Pattern[str]:
        return re.compile(self.expand(pattern))

    def _any_of(self, name: str) -> str:
        words = sorted(self._classes[name], key=len, reverse=True)
        choices = [re.escape(word).replace("_", " ") for word in words if len(word) > 1]
        if letters := "".join(re.escape(word) for word in words if len(word) == 1):
            choices.append(f"[{letters}]")
        return f"(?:{'|'.join(choices)})"
