"""Where a problem speaks of units. The words are in `words/unit_mentions.toml`."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from hms_dgl.text.problem import Language, Problem
from hms_dgl.text.units import Unit, spellings, units, words_file


class Outline:
    """A problem as running text in lower case, with # for each number and @ for each time of day.

    Patterns match this and not the words, since a Chinese unit may be glued into one: 每小时, 一周.
    """

    def __init__(self, problem: Problem, language: Language) -> None:
        self.language, self.words = language, problem.words
        self.numbers = {quantity.word: quantity for quantity in problem.quantities if not quantity.implied}
        expansions = {"#": "_", "@": "_"} | words_file("unit_mentions")[language].get("expansions", {})
        shown = [expansions.get(word, word) for word in map(str.lower, self.words)]
        for time in problem.times:
            shown[time.word] = "@"
        for word in self.numbers:
            shown[word] = "#"
        gap = "" if language == "zh" else " "
        self.text = gap.join(shown)
        self.starts = list(accumulate((len(word) + len(gap) for word in shown), initial=0))

    def word_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def typed(self, start: int, end: int) -> str:
        """That stretch, with a short form's capitals: mL."""
        word = self.words[self.word_at(start)]
        return word if word.lower() == self.text[start:end] and len(word) < 3 else self.text[start:end]


class Mention(NamedTuple):
    unit: Unit
    role: str  # amount (5 km), rate (per km), asked (how many km), single (a km), whole (一天的) or named (in km)
    lead: int  # where, in the outline, the words that give the role start
    start: int
    end: int


def find_mentions(outline: Outline) -> Iterator[Mention]:
    rules, text = _rules(outline.language), outline.text
    for match in rules.mention.finditer(text):
        if sign := match["sign"]:
            yield Mention(spellings()[sign][0], "amount", match.start(), *match.span("sign"))
        elif not (spelling := match["unit"]):
            yield Mention(units()[str(match.lastgroup)], "rate", match.start(), *match.span())
        elif not rules.unless.match(text, match.start("unit")) and (unit := _meaning(spelling, text, rules)):
            role = next(role for role in rules.roles if match[role])
            if role == "part":  # half an hour, or $12 an hour
                role = "amount" if outline.numbers[outline.word_at(match.start())].kind == "fraction" else "rate"
            if not (role == "amount" and unit.name == "year" and _is_date(outline, match.start())):
                yield Mention(unit, role, match.start(), *match.span("unit"))


class _Rules(NamedTuple):
    mention: re.Pattern[str]
    roles: tuple[str, ...]
    unless: re.Pattern[str]
    not_with: dict[str, re.Pattern[str]]
    rather: dict[str, re.Pattern[str]]


def _meaning(spelling: str, text: str, rules: _Rules) -> Unit | None:
    if spelling in rules.not_with and rules.not_with[spelling].search(text):
        return None
    usual, *others = spellings()[spelling]
    return next((unit for unit in others if rules.rather[unit.name].search(text)), usual)


def _is_date(outline: Outline, offset: int) -> bool:
    return 1800 < outline.numbers[outline.word_at(offset)].value < 2200


@cache
def _rules(language: Language) -> _Rules:
    data = words_file("unit_mentions")[language]
    # Chinese books write cm and kg too, but no English words.
    own = {spelling for unit in units().values() for spelling in unit.spellings[language]}
    short = {unit.spellings["en"][0].replace("²", "2").replace("³", "3") for unit in units().values()}
    known = own | {one for one in short if len(one) < 4 and len(spellings()[one]) == 1}
    spelled = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    leads = "|".join(f"(?P<{role}>{lead})" for role, lead in data["leads"].items())
    edge = r"\b" if language == "en" else ""
    adverbs = "|".join(f"(?P<{name}>{edge}(?:{words}){edge})" for name, words in data["adverbs"].items())
    return _Rules(
        re.compile(rf"(?P<sign>[$£€])(?= ?#)|(?:{leads})(?P<unit>{spelled}){data['end']}|{adverbs}"),
        tuple(data["leads"]),
        re.compile(data["unless"], re.VERBOSE),
        *({key: re.compile(words) for key, words in data[table].items()} for table in ("not_with", "rather")),
    )
