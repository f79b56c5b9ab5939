"""Words that carry a value: `weeks` carries 7 where the text has days, `dimes` 10, and `rabbits` 4 where it has legs.

A model may copy such a value as it copies a number. Nothing is converted beforehand, which would go wrong on
"8 hours a day for 5 days". The words are in `words/implied.toml`.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from hms_dgl.text.numerals import read_numeral, write_value
from hms_dgl.text.problem import Language, Problem, Quantity
from hms_dgl.text.unit_mentions import Outline, find_mentions
from hms_dgl.text.units import Unit, factor, units, words_file

FAMILIES = ("units", "coins", "calendar", "bodies", "lists", "times", "multiples", "shapes", "places", "ordinals")

_FIRST_FAR_PLACE = 5


class _Offer(NamedTuple):
    family: str
    value: Fraction
    words: Sequence[int]  # those that may carry it, the best first


def implied_by(problem: Problem, language: Language) -> tuple[Quantity, ...]:
    """The values that its words carry: one to a word, each once in its family."""
    outline = Outline(problem, language)
    by_word = {time.word: replace(time, implied="times") for time in problem.times}
    by_word |= outline.numbers
    offered = set()
    finders = _factors, _facts, _month_lengths, _lists, _ordinals
    for family, value, words in (offer for find in finders for offer in find(outline)):
        word = next((word for word in words if word not in by_word), None)
        if word is not None and (family, value) not in offered:
            offered.add((family, value))
            text = str(value) if family == "multiples" else write_value(value)
            by_word[word] = Quantity(text, *read_numeral(text), word, family)
    return tuple(by_word[word] for word in sorted(by_word.keys() - outline.numbers.keys()))


def _factors(outline: Outline) -> Iterator[_Offer]:
    """Each unit carries how many of the next smaller one it holds, and each coin its cents."""
    table, mentions = units(), list(find_mentions(outline))
    words: dict[Unit, list[int]] = {}
    for mention in mentions:
        words.setdefault(mention.unit, []).append(outline.word_at(mention.end - 1))
    if "@" in outline.text:  # a time of day is in minutes
        words.setdefault(table["minute"], [])
    for coin in [unit for unit in words if unit.system == "coin"]:
        if coin.name != "penny":
            yield _Offer("coins", coin.size * 100, words[coin])
        words.setdefault(table["cent"], []).extend(words.pop(coin))
    # In "8 hours a day for 5 days" no day has 24 hours.
    long = [
        mention for mention in mentions if _rank(mention.unit) >= _rank(table["day"]) and mention.unit.kind == "time"
    ]
    by_the_day = any(one.role == "rate" or outline.text.startswith("a ", one.lead) for one in long)
    whole_days = not by_the_day and any(one.role != "named" for one in long)
    for large, small in _steps(_with_powers(words)):
        value, carriers = factor(large, small), words.get(large, []) + words.get(small, [])
        if value and 1 < value <= 10**8 and value.denominator == 1 and (whole_days or large.name != "day"):
            yield _Offer("units", value, carriers)


def _with_powers(words: dict[Unit, list[int]]) -> dict[Unit, list[int]]:
    """Sides in centimetres give an area in their square, which the text may want in another unit."""
    kinds = {unit.kind for unit in words}
    for unit in list(words):
        for kind, prefix in ("area", "square "), ("volume", "cubic "):
            if unit.kind == "length" and kind in kinds:
                words.setdefault(units()[prefix + unit.name], words[unit])
            elif unit.name.startswith(prefix) and "length" in kinds:
                words.setdefault(units()[unit.name.removeprefix(prefix)], words[unit])
    return words


def _steps(found: Collection[Unit]) -> Iterator[tuple[Unit, Unit]]:
    """The pairs of neighbours, larger first. School goes from days to minutes by way of hours."""
    stops = [units()[name] for name in words_file("implied")["stops"]]
    for kind in dict.fromkeys(unit.kind for unit in found if unit.kind != "count"):
        ladder = sorted((unit for unit in found if unit.kind == kind), key=_rank, reverse=True)
        between = {stop for stop in stops if stop.kind == kind and _rank(ladder[-1]) < _rank(stop) < _rank(ladder[0])}
        if ladder[0].system == ladder[-1].system:
            ladder = sorted(between.union(ladder), key=lambda unit: (_rank(unit), unit.name), reverse=True)
        yield from pairwise(ladder)
        # Twelve months of four weeks are no year.
        top = ladder[0]
        yield from ((top, unit) for unit in ladder[2:] if top.root == "month" and unit.name in ("week", "day"))


def _rank(unit: Unit) -> tuple[bool, Fraction]:
    return unit.root == "month", unit.size


def _facts(outline: Outline) -> Iterator[_Offer]:
    for family, needs, carriers in _groups(outline.language):
        if needs is None or needs.search(outline.text):
            for value, pattern in carriers:
                if words := [outline.word_at(match.end() - 1) for match in pattern.finditer(outline.text)]:
                    yield _Offer(family, value, words)


def _month_lengths(outline: Outline) -> Iterator[_Offer]:
    """Of months that go by their numbers."""
    months = words_file("implied")["months"]
    for match in re.finditer(months["numbered"], outline.text):
        month = outline.numbers[outline.word_at(match.start())].value
        if month in range(1, 13) and re.search(months["needs"], outline.text):
            yield _Offer("calendar", Fraction(months["days"][int(month) - 1]), [outline.word_at(match.end() - 1)])


def _lists(outline: Outline) -> Iterator[_Offer]:
    """How many numbers there are to average, and how many names to share among."""
    rules, language = words_file("implied")[outline.language]["lists"], outline.language
    if means := [outline.word_at(match.start()) for match in _any_of(rules["mean"], language).finditer(outline.text)]:
        runs = [match[0].count("#") for match in re.finditer(f"#(?:{rules['numbers']}#){{2,}}", outline.text)]
        # Told one by one, they still have one word before them or after them, as a unit or $.
        after = Counter(outline.words[word + 1] for word in outline.numbers if word + 1 < len(outline.words))
        after["$"] = outline.words.count("$")
        if (length := max(runs or after.values())) > 2:
            yield _Offer("lists", Fraction(length), means[::-1])
    if _any_of(rules["shared"], language).search(outline.text):
        cased = " ".join(outline.words) if language == "en" else outline.text
        for match in re.finditer(rules["names"], cased):
            last = (
                cased.count(" ", 0, match.start("last")) if language == "en" else outline.word_at(match.start("last"))
            )
            yield _Offer("lists", Fraction(len(re.split(rules["separators"], match[0]))), [last])


def _ordinals(outline: Outline) -> Iterator[_Offer]:
    """A place far along a row, as in "the seventh post". The first few only tell things apart."""
    rules = words_file("implied")[outline.language]["ordinals"]
    names = {name: place for place, name in enumerate(rules.get("names", "").split(), _FIRST_FAR_PLACE)}
    for match in re.finditer(rules["pattern"], outline.text):
        name = match[match.lastindex or 0]
        place = int(name) if name.isdecimal() else names.get(name) or _chinese_number(name)
        if place >= _FIRST_FAR_PLACE:
            yield _Offer("ordinals", Fraction(place), [outline.word_at(match.start(match.lastindex or 0))])


def _chinese_number(name: str) -> int:
    """0 for anything else."""
    if name.isascii():
        return 0
    import cn2an  # late, as English has no need of it

    try:
        return int(cn2an.cn2an(name, "smart"))
    except (ValueError, KeyError):
        return 0


@cache
def _groups(language: Language) -> list[tuple[str, re.Pattern[str] | None, list[tuple[Fraction, re.Pattern[str]]]]]:
    return [
        (
            group["family"],
            _any_of(group["needs"], language) if "needs" in group else None,
            [(Fraction(value), _any_of(words, language)) for value, words in group["values"].items()],
        )
        for group in words_file("implied")[language]["groups"]
    ]


@cache
def _any_of(words: str, language: Language) -> re.Pattern[str]:
    choices = "|".join(words.split()).replace("_", " ")
    return re.compile(rf"(?<![^ ])(?:{choices})(?:e?s)?(?![^ ])" if language == "en" else choices)
