"""The patterns of a file in `words/`, compiled when they are first used."""

import re
from functools import cache
from typing import Any

from hms_dgl.text.problem import Language
from hms_dgl.text.traced import Rule
from hms_dgl.text.units import words_file

HAN = re.compile("[\u4e00-\u9fff]")


class Phrases:
    """An entry is a pattern or a list of alternatives, in which `@name` stands for another entry. Case is ignored.

    A language's table adds to the table `both`. An entry that a language lacks matches nothing.
    """

    def __init__(self, name: str, language: Language) -> None:
        tables = words_file(name)
        self.entries: dict[str, Any] = tables.get("both", {}) | tables[language]

    def __getattr__(self, name: str) -> re.Pattern[str]:
        pattern = vars(self)[name] = self.compiled(f"@{name}")
        return pattern

    def rules(self, name: str) -> list[Rule]:
        """Of an entry whose items are a pattern and its replacement."""
        return [(self.compiled(pattern), replacement) for pattern, replacement in self.entries.get(name, ())]

    def compiled(self, pattern: str) -> re.Pattern[str]:
        return re.compile(self._expanded(pattern), re.IGNORECASE)

    def _expanded(self, pattern: str) -> str:
        def any_of(match: re.Match[str]) -> str:
            entry = self.entries.get(match[1], "(?!)")
            return f"(?:{self._expanded(entry if isinstance(entry, str) else '|'.join(entry))})"

        return re.sub("@([a-z_]+)", any_of, pattern)


def in_either_language(name: str, entry: str) -> re.Pattern[str]:
    """Of a file whose entries each have a pattern for each language."""
    return re.compile("|".join(words_file(name)[entry].values()), re.IGNORECASE)


def guess_language(text: str) -> Language:
    """Whose words to look for in a text that has not been read yet, and may never be."""
    return "zh" if HAN.search(text) else "en"


@cache
def phrases(name: str, language: Language) -> Phrases:
    return Phrases(name, language)
