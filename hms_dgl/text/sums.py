"""Turn a sum with no story into signs: "What is 25% of 80?", "3 h 20 min = __ min", "解方程：4x-3=21".

Every word must find its place. If one does not, the text is a story, and nothing is taken from it.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from importlib import import_module
from typing import NamedTuple

from hms_dgl.errors import TextError
from hms_dgl.text import typography
from hms_dgl.text.digits import Amount
from hms_dgl.text.numerals import write_value
from hms_dgl.text.phrases import HAN, Phrases, guess_language, phrases
from hms_dgl.text.problem import LANGUAGE_NAMES, Language
from hms_dgl.text.reasons import Reason
from hms_dgl.text.traced import Rule, Span, Traced, rules
from hms_dgl.text.units import spellings, words_file

FIRST_NUMBER, FIRST_WORD = 0xE000, 0xE800  # private characters, which typography takes out of a text
NOTATIONS = ("percent", "decimal", "improper", "fraction")

_LONG_WORD = re.compile(r"(?<![A-Za-z\\])[A-Za-z]{4}")
_CHINESE_MARK = re.compile("[．。？（]")
_MARKS = str.maketrans("，。．；？！：", ",..;?!:")
_MAY_START = re.compile(r"\.?\d|(?<![a-z])[a-z]|[\u4e00-\u9fff]")
_CALL = r"(?:floor|mod|gcd|lcm|min|max)(?=\()"
# In a story 5-3/4 is a mixed number, "(8)" numbers the exercise, and a raised digit seldom matters.
_AS_SUMS_MEAN_IT = rules(
    (r"(?<=\d)[-−–－](?=\d)", " - "),
    (r"\A\s*[(（\[](\d+)[)）\]](?=\s*[+＋×*÷/^=]|\s?[-−–]\s)", r"\1"),
    (
        r"(?<![A-Za-z]{2})(?<![m米])(?<![⁰¹²³⁴-⁹])⁻?[⁰¹²³⁴-⁹]++(?![/⁄][₀-₉])",
        lambda match: f"^({unicodedata.normalize('NFKC', match[0])})",
    ),
)
_RECURRING = re.compile(r"\d[\u0300-\u036f˙]")
# A dash that may be a bullet, or may join a mixed number where other signs have spaces around them.
_TWO_WAYS = re.compile(r"\A\s*[-−–]\s+\d+|\d+-\d+/\d+(?= [-+×x*÷] )|(?<= [-+×x*÷] )\d+-\d+/\d+")


class Numeral(NamedTuple):
    written: str  # as an equation has it
    value: Fraction
    span: Span


@dataclass
class Sum:
    language: Language
    signs: str = ""  # with one character for each numeral, from FIRST_NUMBER, and for each unit, from FIRST_WORD
    numerals: list[Numeral] = field(default_factory=list)
    units: list[str] = field(default_factory=list)  # as they were spelled
    notation: str = ""  # one of NOTATIONS, if the answer is to be written so
    place: Fraction | None = None  # to round to
    place_unit: str = ""  # to round to, in "the nearest cent"
    figures: int = 0  # significant ones, to round to
    rounds: bool = False
    doubtful: Span | None = None  # what has two fair readings


def read_sum(text: str) -> Sum | None:
    """None for a story. Raises TextError for a numeral that has no value."""
    language: Language = (
        "zh" if _CHINESE_MARK.search(text) and not re.search("[A-Za-z]{2}", text) else guess_language(text)
    )
    words = phrases("sums", language)
    if language == "zh":
        text = text.translate(_simplified())
    known = _vocabulary(language)
    if _RECURRING.search(text) or not all(
        found[0].lower() in known for found in (HAN if language == "zh" else _LONG_WORD).finditer(text)
    ):
        return None
    plain = typography.plain(Traced.of(text).rewritten(_AS_SUMS_MEAN_IT))
    found = Sum(language)
    bare = _undressed(plain.text.translate(_MARKS).replace("İ", "I").lower(), words, found)
    try:
        signs = _with_numerals(Traced(bare, plain.origins), words, found)
    except ValueError as error:
        raise TextError(Reason.of(error)) from error
    if two_ways := _TWO_WAYS.search(text):
        found.doubtful = two_ways.span()
    signs = re.sub(" +", " ", words.blank.sub(" ? ", signs)).strip()
    signs = _with_changes(signs, words, found.numerals)
    for pattern, replacement in _rules(language):
        signs = pattern.sub(replacement, signs)
    found.signs = _units(language).sub(lambda match: _unit(match, found), signs).strip()
    has_words = re.search(rf"[^\W\d_]{{2}}|{HAN.pattern}", re.sub(_CALL, "", found.signs))
    return found if found.numerals + found.units and not has_words else None


def _with_changes(signs: str, words: Phrases, numerals: list[Numeral]) -> str:
    """To make 80 greater by 25% is to multiply. To make it greater by 25, or 80% by 25%, is to add."""
    for pattern, replacement in words.rules("changes"):
        if match := pattern.fullmatch(signs):
            share, whole = (numerals[ord(match[name]) - FIRST_NUMBER] for name in ("share", "number"))
            is_part = match.groupdict().get("part") and share.value < 1 and "/" in share.written
            if (share.written.endswith("%") or is_part) and not whole.written.endswith("%"):
                return pattern.sub(replacement, signs)
    return signs


@cache
def _simplified() -> dict[int, str]:
    return str.maketrans(phrases("sums", "zh").entries["traditional"])


@cache
def _vocabulary(language: Language) -> str:
    """Enough to turn a story away at its first few words."""
    numerals = words_file(language) if language == "en" else {}
    return " ".join(
        map(str, [phrases("sums", language).entries, *spellings(), *map(numerals.get, ("cardinal", "part", "scale"))])
    )


@cache
def _rules(language: Language) -> list[Rule]:
    words = phrases("sums", language)
    return words.rules("rules") + words.rules("signs")


@cache
def _units(language: Language) -> re.Pattern[str]:
    """A unit follows a number or a blank."""
    names = sorted([*spellings(), *phrases("sums", language).entries.get("scales", ())], key=len, reverse=True)
    return re.compile(rf"(?<=[\ue000-\ue7ff?\d)]) *({'|'.join(map(re.escape, names))})(?![a-z\d(])\.?")


def _unit(match: re.Match[str], found: Sum) -> str:
    """In "2t + 3 = 11", with no blank, a lone letter is the unknown."""
    if re.fullmatch("[a-z]", match[1]) and "?" not in match.string and re.search(r"=\s*\S", match.string):
        return match[0]
    found.units.append(match[1])
    return chr(FIRST_WORD + len(found.units) - 1)


def _undressed(text: str, words: Phrases, found: Sum) -> str:
    """With spaces in place of the words around the sum. What they say of the answer goes into `found`."""

    def without(match: re.Match[str]) -> str:
        start, end = match.span()
        before, after = re.search(r"\(\s*\Z", text[:start]), re.match(r"[\s.]*\)", text[end:])
        if before and after:
            start, end = before.start(), end + after.end()
        return text[:start] + " " * (end - start) + text[end:]

    while match := words.rounds.search(text):
        found.rounds, text = True, without(match)
    if (match := words.place.search(text)) and _note_place(match, words, found):
        found.rounds, text = True, without(match)
    for notation in NOTATIONS:
        if match := getattr(words, f"as_{notation}").search(text):
            found.notation, text = found.notation or notation, without(match)
    lead, tail = _ends(found.language)
    while match := lead.match(text) or tail.search(text):
        text = without(match)
    return text


@cache
def _ends(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    words = phrases("sums", language)
    return words.compiled(r"\s*+(?:@lead|[:,])"), words.compiled(r"(?!\s)@tail\s*+\Z")


def _note_place(match: re.Match[str], words: Phrases, found: Sum) -> bool:
    name, places = match[match.lastgroup or 0].replace("-", " "), words.entries["places"]
    amount = _reader(found.language)(name, 0)
    number = amount.value if amount and amount.end == len(name) else None
    if match.lastgroup in ("decimals", "figures"):
        if number is None or number not in range(16):
            return False
        found.place, found.figures = (
            (None, int(number)) if match.lastgroup == "figures" else (Fraction(1, 10 ** int(number)), 0)
        )
    else:
        named = places.get(name) or places.get(name.removesuffix("位"))
        found.place = Fraction(named) if named else number
        found.place_unit = name if not found.place and name in spellings() else ""
    return bool(found.place or found.place_unit or found.figures)


def _reader(language: Language) -> Callable[[str, int], Amount | None]:
    read: Callable[[str, int], Amount | None] = import_module(
        f"hms_dgl.text.{LANGUAGE_NAMES[language].lower()}.amounts"
    ).read_amount
    return read


def _with_numerals(traced: Traced, words: Phrases, found: Sum) -> str:
    text, read, signs, done = traced.text, _reader(found.language), "", 0
    # A slash is a fraction's, but not in 2^3/4, in 1.5/3/4, or in a division with a remainder.
    divides = bool(words.remainder.search(text))
    for match in _MAY_START.finditer(text):
        start = match.start()
        if start < done or re.fullmatch("[a-z][23]", text[start - 1 : start + 1]):  # cm2
            continue
        digits = re.compile(r"\d+(?=/\d+(\^)?|\((\d+)/(\d+)\))").match(text, start)
        is_product = digits and digits[2] and int(digits[2]) >= int(digits[3])
        is_bound = divides or text[start - 1 : start] in ("^", "/")
        if digits and (is_product if digits[2] else digits[1] or is_bound):
            amount: Amount | None = Amount(Fraction(digits[0]), digits.end())
        else:
            amount = read(text, start)
        if amount:
            percent = words.percent.match(text, amount.end)
            if percent:
                amount = amount._replace(value=amount.value / 100, end=percent.end(), kind="percent")
            written = _written(amount, text[start : amount.end])
            found.numerals.append(Numeral(written, amount.value, traced.origin(start, amount.end)))
            if amount.doubtful:
                found.doubtful = found.numerals[-1].span
            signs += text[done:start] + chr(FIRST_NUMBER + len(found.numerals) - 1)
            done = amount.end
    return signs + text[done:]


def _written(amount: Amount, typed: str) -> str:
    if amount.kind == "percent" and "/" not in (hundredths := write_value(amount.value * 100)):
        return f"{hundredths}%"
    if re.fullmatch(r"\d+\.\d+", typed):
        return typed
    if fraction := re.fullmatch(r"(?:(\d+)[ (])?(\d+)/(\d+)\)?", typed):
        whole, top, bottom = fraction.groups("")
        return f"({top} / {bottom})" if amount.value.denominator == 1 and not whole else f"{whole}({top}/{bottom})"
    written = str(amount.value) if amount.kind == "fraction" else write_value(amount.value)
    return f"({written})" if "/" in written else written
