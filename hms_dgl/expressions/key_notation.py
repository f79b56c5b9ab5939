"""Bring the ways of writing a key to one: drop its working, and spell out its separators and repeating decimals."""

import re
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Literal

from hms_dgl.text.phrases import in_either_language

Mark = Literal[".", ","]

_LEAD = in_either_language("keys", "lead")
_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}")
_CALCULATOR = re.compile(r"<<[^<>]*>>")
_WORKING_AFTER = re.compile(r"(?<=[^\s=+*/×÷x-]) \([\d. ]+(?:[-+*×÷x][\d. ]+)+\)(?=\.?\Z)")  # 62 (34 + 28)
_STEP_END = re.compile(r"[\n;；，。]|, |\. | and ")
_NUMERAL = re.compile(r"\d+(?:[.,]\d+)+")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WITH_MARK = {
    ".": re.compile(r"\d+\.\d+|[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"),
    ",": re.compile(r"\d+,\d+|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?"),
}
_DOT = "[\u0305\u0307\u0304]"
_REPEATING = re.compile(
    rf"(?<!\d)(\d+)\.(\d*?)(?:\((\d+)\)|\\(?:overline|bar) ?\{{(\d+)\}}|(\d{_DOT}(?:\d*\d{_DOT})*)"
    r"|(\\dot ?\{\d\}(?:\d*\\dot ?\{\d\})?)|(\d) (?:recurring|repeating))"
)


def conclusions(key: str) -> list[str]:
    """The parts of a worked key that state results, the last of which is its answer."""
    key = _WORKING_AFTER.sub("", _CALCULATOR.sub("", key))
    if boxed := _BOXED.findall(key):
        return boxed
    *before, last = _LEAD.split(key)
    if before and last.strip(" 。."):
        return [one.rpartition("=")[2] for one in (*before[1:], last)] if "####" not in key else [last]
    steps = [step for step in _STEP_END.split(key) if re.search("[=≈]", step)]
    return [re.split("[=≈]", step)[-1] for step in steps] or [key]


def decimal_mark(keys: Iterable[str]) -> Mark | None:
    """The mark that a column of keys plainly uses for decimals, by those of its numbers that have one reading."""
    numerals = (numeral for key in keys for numeral in _NUMERAL.findall(key) if not _AMBIGUOUS.fullmatch(numeral))
    votes = Counter(mark for numeral in numerals for mark, form in _WITH_MARK.items() if form.fullmatch(numeral))
    return "." if votes["."] > 4 * votes[","] else "," if votes[","] > 4 * votes["."] else None


def with_plain_numerals(key: str, mark: Mark, is_list: bool) -> str:
    """`mark` settles `1.250` and `1,250`. In a list, `3,5` is two numbers unless the column has decimal commas."""

    def plain(match: re.Match[str]) -> str:
        numeral = match[0]
        is_comma = mark == "," if _AMBIGUOUS.fullmatch(numeral) else bool(_WITH_MARK[","].fullmatch(numeral))
        if is_list and mark == "." and not _WITH_MARK["."].fullmatch(numeral):
            return numeral.replace(",", "; ")
        return numeral.replace(".", "").replace(",", ".") if is_comma else numeral

    return _REPEATING.sub(_as_fraction, _NUMERAL.sub(plain, key))


def _as_fraction(match: re.Match[str]) -> str:
    whole, fixed, period = match[1], match[2], re.sub(r"\D", "", match[match.lastindex or 0])
    value = int(whole + fixed) + Fraction(int(period), 10 ** len(period) - 1)
    value /= 10 ** len(fixed)
    return f"({value.numerator}/{value.denominator})"
