"""Answer keys as people write them."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from hms_dgl.errors import ExpressionError, TextError
from hms_dgl.expressions.equations import read_answer
from hms_dgl.text.numerals import decimal_places
from hms_dgl.text.typed import read_typed

TOLERANCE = Fraction(1, 10_000)

_MAX_LENGTH = 200
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(rf"(?i)\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(?!\d)|\d+[- ]{_MONTH}\b(?<=-...)|{_MONTH}-\d+|\d+月\d+日")
_REMAINDER = re.compile(
    r"(?i)(\d+)\D{0,8}?(?:余数?|餘數?|剩|…+|\.{3,}|(?<![a-z])(?:r|rem|remainder(?: of)?)\.?)\s*(\d+)\D*"
)
_SCIENTIFIC = re.compile(r"(?i)-?\d+(?:\.\d+)?e[-+]?\d{1,2}")
_SCALES = {"万": 10**4, "亿": 10**8}


@dataclass(frozen=True)
class Key:
    values: tuple[Fraction, ...]  # what it may mean, likeliest first
    step: Fraction = Fraction(0)  # the worth of its last decimal, to which it may be rounded
    remainder: int = 0

    def matches(self, answer: Fraction) -> bool:
        if self.remainder:  # 7 r 2 is 7 + 2/n, for some whole divisor n
            rest = answer - self.values[0]
            return 0 < rest < 1 and (self.remainder / rest).denominator == 1
        is_endless = decimal_places(answer) is None  # 2/3 may be rounded to 0.67, or cut to 0.66
        return any(
            abs(gap) < TOLERANCE or 2 * abs(gap) <= self.step or (is_endless and 0 < gap < self.step)
            for gap in (answer - value for value in self.values)
        )


def read_key(text: str) -> Key:
    """`12元`, `9 (apples)`, `x = 3.33`, `1 1/2`, `twelve` or `7余2`. Raises TextError with the cause."""
    plain = unicodedata.normalize("NFKC", re.sub("[²³]", "", text)).strip().lstrip("'")
    if not plain:
        raise TextError("there is no key")
    if re.fullmatch(r"#[A-Z/0]+[!?]?", plain):
        raise TextError("the key is a spreadsheet's error")
    if len(plain) > _MAX_LENGTH:
        raise TextError("the key is too long")
    if _DATE.match(plain):
        raise TextError("the key is a date: a spreadsheet may have made one of a fraction")
    if division := _REMAINDER.fullmatch(plain.rpartition("=")[2].strip()):
        return Key((Fraction(division[1]),), remainder=int(division[2]))
    result = re.split("[=≈]", text if re.search("[¼-¾⅐-⅞]", text) else plain)[-1].strip()
    result = re.sub(r"(?<![\d,])(\d+),(\d\d?)(?![\d,])", r"\1.\2", result)  # a decimal comma
    value = _value(result)
    values = [value] + [value * scale for sign, scale in _SCALES.items() if sign in result]
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", result):  # a thousand to some, and one to others
        values.append(value * 1000 if "." in result else value / 1000)
    decimals = re.search(r"\.(\d*[1-9]\d*)", result)
    step = Fraction(1, 10 ** len(decimals[1])) if decimals else Fraction(0)
    return Key(tuple(values), step / (100 if "%" in result else 1))


def _value(text: str) -> Fraction:
    if _SCIENTIFIC.fullmatch(text):
        return Fraction(text)
    if not re.search(r"\d\s*[-:]\s*\d", text):  # a range or a ratio is no sum
        with suppress(ExpressionError):
            return read_answer(text)
    is_chinese = bool(re.search("[\u4e00-\u9fff]", text))
    # In a problem 八 counts only before a measure word, 一 seldom, and "12." at the start is an exercise's number.
    sentence = re.sub(r"\A一(?![十百千万点又半])", "1", text) + "个" if is_chinese else text
    quantities = read_typed(f"= {sentence}", "zh" if is_chinese else "en").problem.quantities
    if len(values := {quantity.value for quantity in quantities}) != 1:
        raise TextError("the key has several numbers" if values else "the key has no number")
    return values.pop()
