"""A run of digits with stops, commas or spaces among them: one number, a list, or either."""

import re
from fractions import Fraction
from typing import NamedTuple

from hms_dgl.text.numerals import BRACKETED_FRACTION, Kind, read_numeral

_FRACTION = re.compile(rf"{BRACKETED_FRACTION}|(?:\d+ )?\d+/\d+(?!\.\d)")
_RUN = re.compile(r"[1-9]\d{0,2}(?: \d{3}){1,35}+(?![\d/]|-\d| \d)(?:[.,]\d+)?|\d+(?:[.,]\d+){0,35}|\.\d+")
_DATE = re.compile(r"\d\d?/\d\d?/(?:19|20)?\d\d(?![\d/=])")
# 1, 250 and 1，250 are two numbers, unless they were meant as one.
_LOOSE_COMMA = re.compile(r"(?<!\d[,，、] )(?<!\d[,，、])\d{1,3}(?:, |，)0\d\d(?!\d)")
_FIRST = re.compile(r"\d+(?:\.\d+)?")
_PLAIN = re.compile(rf"(?>{_FRACTION.pattern}|\d+(?:\.\d+)?%?)(?![.,%]\d|%)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|\d{1,2}(?:,\d\d)+,\d{3}(?:\.\d+)?")
_GROUPED_BY_STOPS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_LIST_GOES_ON = re.compile(r",? ?(?:and |or |[和与及、]|, ?)(\d+)(?![.,]?\d)")


class Amount(NamedTuple):
    value: Fraction
    end: int
    kind: Kind = "decimal"
    doubtful: bool = False


def read_digits(text: str, start: int, unit: re.Pattern[str], money: bool = False) -> Amount | None:
    """The first number at `start`. `unit` matches a measure after it, and `money` says that a currency is before it."""
    if fraction := _FRACTION.match(text, start):
        return Amount(read_numeral(fraction[0])[0], fraction.end(), "fraction", bool(_DATE.match(text, start)))
    if not (run := _RUN.match(text, start)):
        return None
    if run[0].isdigit():
        return Amount(Fraction(int(run[0])), run.end(), doubtful=bool(_LOOSE_COMMA.match(text, start)))
    digits, doubtful = _meant(run, money, bool(unit.match(text, run.end())))
    if digits is None:
        first = _FIRST.match(text, start)
        assert first
        return Amount(Fraction(first[0]), first.end(), doubtful=doubtful)
    return Amount(read_numeral(digits)[0], run.end(), doubtful=doubtful)


def is_plain(text: str, start: int, end: int) -> bool:
    """Whether a numeral is already as `reader.py` takes it, and may stay as it was typed."""
    plain = _PLAIN.match(text, start)
    return bool(plain and plain.end() == end)


def _meant(run: re.Match[str], money: bool, measured: bool) -> tuple[str | None, bool]:
    """The number in plain digits, or None for a list; and whether another reading is fair."""
    typed, groups = run[0], re.split("[ ,.]", run[0])
    following = _LIST_GOES_ON.match(run.string, run.end())
    in_list = run.string[run.start() - 1 : run.start()] == "," and run.string[run.start() - 2].isdigit()
    padded = any(group[0] == "0" for group in groups[1:])  # no number of a list starts with a zero
    if " " in typed:
        if following and not padded and len(following[1]) == 3:
            return None, len(groups[0]) < 3
        return typed.replace(" ", "").replace(",", "."), not (padded or money)
    if _GROUPED.fullmatch(typed):
        alike = len(groups[0]) == 3 and not padded and "." not in typed
        if in_list or (alike and following and len(following[1]) == 3):
            return None, True
        return typed, alike and len(groups) > 2 and not typed.endswith("00")
    if len(groups) > 2 and _GROUPED_BY_STOPS.fullmatch(typed):
        return typed.replace(".", "").replace(",", "."), False
    if "," not in typed:
        if len(groups) > 2:  # a date, or the number of a section
            return None, True
        like_thousands = _GROUPED_BY_STOPS.fullmatch(typed) and (typed.endswith("0") or money)
        return typed, bool(like_thousands and (money or not measured or typed.endswith("000")))
    if len(groups) > 2 or following or in_list:
        return None, padded and any(len(group) > 1 and group[0] == "0" for group in groups[1:])
    if groups[0] == "0" or ((money or measured) and len(groups[1]) < 3):
        return typed.replace(",", "."), False
    return None, True
