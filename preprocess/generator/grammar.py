"""Fill in a pattern.

{has|had}    one of these
{=ran|swam}  the same one, first or second, of each such choice in a problem
<gained>     the phrase of that name, drawn afresh each time
[thing]      a word of that list, the same throughout a problem; [thing2] is another
[thing.s]    its plural; for a verb, .es is the third person and .ed the past; any other form is the list's own
"""

import random
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_CHOICE = re.compile(r"\{([^{}]*)\}")
_PHRASE = re.compile(r"<(\w+)>")
_WORD = re.compile(r"\[([a-z_]+)(\d?)(?:\.(\w+))?\]")
_INVENTED_SHARE = 0.12  # of names and things, so that a model learns to do without knowing them


@cache
def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _entries(name: str) -> list[dict[str, str]]:
    """A list is text with commas, or a table of `forms` and `entries`, whose keys are the forms that a group shares."""
    table = read_table("words")["lists"][name]
    if isinstance(table, str):
        return [{"": word.strip()} for word in table.split(",")]
    groups = table["entries"] if isinstance(table["entries"], dict) else {"": table["entries"]}
    return [
        dict(zip(["", *table["forms"].split()], filter(None, f"{entry.strip()}/{shared}".split("/")), strict=True))
        for shared, entries in groups.items()
        for entry in entries.split(",")
    ]


class Filler:
    """For one problem."""

    def __init__(self, chance: random.Random) -> None:
        self._chance, self._variant = chance, chance.randrange(6)
        self._bound: dict[tuple[str, str], dict[str, str]] = {}

    def fill(self, pattern: str) -> str:
        while True:
            if _CHOICE.search(pattern):
                pattern = _CHOICE.sub(self._choice, pattern)
            elif _PHRASE.search(pattern):
                pattern = _PHRASE.sub(lambda match: f"{{{read_table('words')['phrases'][match[1]]}}}", pattern)
            else:
                return " ".join(_WORD.sub(self._word, pattern).split())

    def _choice(self, match: re.Match[str]) -> str:
        options = match[1].removeprefix("=").split("|")
        return options[self._variant % len(options)] if match[1].startswith("=") else self._chance.choice(options)

    def _word(self, match: re.Match[str]) -> str:
        name, number, form = match.groups("")
        if (name, number) not in self._bound:
            self._bound[name, number] = self._draw(name)
        entry = self._bound[name, number]
        return entry[form] if form in entry else _inflected(entry[""], form)

    def _draw(self, name: str) -> dict[str, str]:
        chance = self._chance
        while (entry := chance.choice(_entries(name))) in self._bound.values():
            pass
        if name in read_table("words")["invented"] and chance.random() < _INVENTED_SHARE:
            word = "".join(chance.choice(letters) for letters in ("bcdfglmnprstvz", "aeiou") * 3) + chance.choice(
                "klnpt"
            )
            return entry | {"": word.capitalize() if name == "who" else word}
        return entry


def _inflected(words: str, form: str) -> str:
    irregular = read_table("words")["irregular"]
    if form == "s":
        *rest, noun = words.split()
        return " ".join([*rest, irregular["plural"].get(noun) or _with_s(noun)])
    verb, *rest = words.split()
    regular_past = re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"
    return " ".join([{"es": _with_s(verb), "ed": irregular["past"].get(verb, regular_past)}[form], *rest])


def _with_s(word: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "ie", word) + ("es" if re.search(r"(s|x|ch|sh|ato|ngo|go|do)$", word) else "s")
