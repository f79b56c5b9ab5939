"""Answer keys as people write them."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from hms_dgl.errors import ExpressionError, TextError
from hms_dgl.expressions.equations import read_answer
from hms_dgl.expressions.key_notation import Mark, conclusions, with_plain_numerals
from hms_dgl.text import typography
from hms_dgl.text.numerals import decimal_places
from hms_dgl.text.phrases import in_either_language
from hms_dgl.text.problem import Quantity
from hms_dgl.text.reasons import Reason
from hms_dgl.text.traced import Traced
from hms_dgl.text.typed import MAX_CHARACTERS, Reading, read_typed

TOLERANCE = Fraction(1, 10_000)
SCALES = {"万": 10**4, "亿": 10**8}

_MAX_LENGTH = 200  # of a result, without its working
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(rf"(?i)\d{{1,4}}([-/.])\d\d?\1\d\d\d?\d?(?!\d)|\d+[- ]{_MONTH}\b(?<=-...)|{_MONTH}-\d+|\d+月\d+日")
_NUMBER = r"\d+(?:\.\d+)?"
_REMAINDER = re.compile(
    rf"(?i)\D{{0,4}}(\d+)\D{{0,20}}?(?:余数?|餘數?|剩|[…⋯·]+|(?<![a-z])(?:r|rem|remainder(?: of)?)\.?)"
    rf"[\s是:：下]*({_NUMBER})\D*"
)
_LEFT_OVER = re.compile(r"(?i)(\d+)\D{1,30}(\d+) \D{0,15}(?:left over|leftover|left|remaining|spare)\.?")
_MARGIN = re.compile(rf"\(? ?(?:±|\+ ?/? ?-|\\pm|plus or minus) ?\$?({_NUMBER}) ?(%?)\)?")
_SCIENTIFIC = re.compile(r"(?i)-?\d+(?:\.\d+)?e[-+]?\d{1,2}")
_EQUATION = re.compile(r"(?i)\A ?[a-z] ?=[^=]+\Z|(?:\d ?\*? ?[xy]|[xy] ?[-+*/])[^=]*=[^=]+\Z")
_ALTERNATIVES = re.compile(r"\d ?(?:-|~|或者?|至|\bor\b|\bto\b) ?\$?\d")
_SUM = re.compile(r"(?=.*[+*(])[-+*/().%\d ]+")  # 3-4 alone is a range
_NOT_PLAIN = in_either_language("keys", "not_plain")
_PART_LABEL = re.compile(r"(?:\A|(?<=[\s;；，,。]))(?:\([1-9a-h]\)|[1-9a-h]\))(?= ?[^\s/*+)=])|[①-⑨]")
_UNIT = re.compile(r" ?[(\[]? ?个?([万亿]?)([^\s\d)\]，,；;。、(][^\d)\]，,；;。、(]{0,24}(?:(?<=m)[23](?!\d))?)?")
_HALF_OF_DAY = in_either_language("keys", "half_of_day")


@dataclass(frozen=True)
class Key:
    """One number of a key."""

    value: Fraction
    step: Fraction = Fraction(0)  # the worth of its last decimal, to which it may be rounded
    margin: Fraction = Fraction(0)  # after a ±
    remainder: Fraction = Fraction(0)
    scale: int = 1  # of a 万 or 亿 after it
    unit: str = ""  # the words after it, or `$` or `%`
    period: int = 0  # for a time of day, the minutes after which it means the same: 720 with no a.m. or p.m.

    @property
    def values(self) -> tuple[Fraction, ...]:
        """What it may mean, likeliest first: 3万 answers 多少万 with 3, and 多少 with 30,000."""
        return (self.value,) if self.scale == 1 else (self.value, self.value * self.scale)

    def matches(self, answer: Fraction) -> bool:
        """By its number alone. `banks.checking` also compares the unit, the scale and the divisor."""
        if self.period:
            return (answer - self.value) % self.period == 0
        if self.remainder:  # 7 r 2 is 7 + 2/n, for some whole divisor n
            rest = answer - self.value
            return 0 < rest < 1 and (self.remainder / rest).denominator == 1
        return self._is_near(answer) or self._is_near(answer / self.scale)

    def _is_near(self, answer: Fraction) -> bool:
        gap = abs(answer - self.value)
        if gap <= self.margin or gap < TOLERANCE * min(Fraction(1), abs(answer)) or 2 * gap <= self.step:
            return True
        # 2/3 may be rounded to 0.67, or cut to 0.66.
        return gap < self.step and abs(self.value) < abs(answer) and decimal_places(answer) is None


def read_key(text: str, mark: Mark = ".") -> Key:
    """`12元`, `9 (apples)`, `x = 3.33`, `1 1/2`, `twelve` or `7余2`. Raises TextError with the cause."""
    keys = read_keys(text, mark)
    if len(keys) > 1 or (keys[0].period and re.fullmatch(r"[\d\s:：]+", text)):  # 3:20 may be a ratio
        raise TextError(Reason("key_several_numbers"))
    return keys[0]


def read_keys(text: str, mark: Mark = ".", is_list: bool = False) -> list[Key]:
    """The numbers of a key's conclusion; or, for a list of answers, of all its conclusions."""
    text = text.strip().lstrip("'")
    if not text:
        raise TextError(Reason("no_key"))
    if re.fullmatch(r"#[A-Z/0]+[!?]?", text):
        raise TextError(Reason("key_is_error"))
    if len(text) > MAX_CHARACTERS:
        raise TextError(Reason("key_too_long"))
    if _DATE.match(text) and "=" not in text:
        raise TextError(Reason("key_is_date"))
    if len(text) <= _MAX_LENGTH and _EQUATION.search(text) and re.search(r"[\d)a-z] ?[-+*/] ?[\d(]", text):
        with suppress(ExpressionError):
            return [Key(read_answer(text))]
    results = conclusions(_PART_LABEL.sub(" ", text) if is_list else text)
    keys = [key for result in results[0 if is_list else -1 :] for key in _read_result(result, mark, is_list)]
    if not is_list:
        keys = [
            key
            for at, key in enumerate(keys)
            if all(key.value != other.value or key.unit != other.unit for other in keys[:at])
        ]
    return keys


def _read_result(result: str, mark: Mark, is_list: bool) -> list[Key]:
    if len(result) > _MAX_LENGTH:
        raise TextError(Reason("key_too_long"))
    # Typography would take the start of "(12)" or "- 4" for the number of an exercise.
    result = typography.plain(Traced.of("= " + with_plain_numerals(result.strip(), mark, is_list))).text[2:]
    if division := _REMAINDER.fullmatch(result) or _LEFT_OVER.fullmatch(result):
        return [Key(Fraction(division[1]), remainder=Fraction(division[2]))]
    if margin := _MARGIN.search(result):
        key, *others = _numbers(result[: margin.start()] + result[margin.end() :])
        share = Fraction(1, 100) * (1 if key.unit == "%" else abs(key.value)) if margin[2] else 1
        return [replace(key, margin=Fraction(margin[1]) * share), *others]
    if _SCIENTIFIC.fullmatch(result):
        return [Key(Fraction(result))]
    if _NOT_PLAIN.search(result):
        raise TextError(Reason("key_not_plain"))
    if _ALTERNATIVES.search(result) and not _SUM.fullmatch(result):
        raise TextError(Reason("key_several_numbers"))
    if ":" not in result and not is_list:
        with suppress(ExpressionError):
            return [Key(read_answer(result), _step(result), unit="%" * result.endswith("%"))]
    return _numbers(result)


def _numbers(result: str) -> list[Key]:
    """As the reader of problems finds them."""
    is_chinese = bool(re.search("[\u4e00-\u9fff]", result))
    if is_chinese:  # in a problem 八 counts only before a measure word, and 一 seldom
        result = re.sub(r"\A一(?![十百千万点又半共])", "1", result)
        result = re.sub(r"(?<=[二两三四五六七八九十零])(?<!成.)(?=[。.]?\Z)", "个", result)
    sentence = f"现在是{result}" if is_chinese else f"It is {result}"
    reading = read_typed(sentence, "zh" if is_chinese else "en")
    found = sorted((*reading.problem.quantities, *reading.problem.times), key=lambda one: reading.spans[one.word])
    if not found:
        raise TextError(Reason("key_no_number"))
    return [_key(one, reading, sentence) for one in found]


def _key(quantity: Quantity, reading: Reading, sentence: str) -> Key:
    words, (start, end) = reading.problem.words, reading.spans[quantity.word]
    if quantity.implied:
        is_marked = _HALF_OF_DAY.search(sentence) or not 60 <= quantity.value < 780
        return Key(quantity.value, period=1440 if is_marked else 720)
    typed = sentence[start:end]
    after = _UNIT.match(
        ("" if reading.language == "zh" else " ").join(words[quantity.word + 1 : -1] + words[-1:] * words[-1].isalnum())
    )
    assert after
    unit = "%" if quantity.kind == "percent" else "$" if words[quantity.word - 1] == "$" else (after[2] or "").strip()
    if scaled := re.search(r"(?i)dozen|illion|thousand|[万亿]", typed if not after[1] else ""):
        unit = unit or scaled[0]
    return Key(quantity.value, _step(typed), scale=SCALES.get(after[1], 1), unit=unit)


def _step(typed: str) -> Fraction:
    decimals = re.search(r"\.(\d*[1-9]\d*)", typed)
    return Fraction(1, 10 ** (len(decimals[1]) + 2 * ("%" in typed))) if decimals else Fraction(0)
