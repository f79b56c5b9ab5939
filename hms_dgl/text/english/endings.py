"""What follows a numeral and changes its value: percent, below zero, 20 cents, and a half."""

import re

from hms_dgl.text.digits import Amount
from hms_dgl.text.english.amounts import MEASURES, SCALES, WORDS, ends_phrase, next_word, read_cardinal, with_fraction
from hms_dgl.text.english.context import Text
from hms_dgl.text.found import Found, as_percent, in_digits

_AFTER_BARE_SHARE = WORDS.words("after_bare_share")
_PERCENT = WORDS.pattern(r" ?(?:[%‰]|-?@percent\b)")
_CENTS = re.compile(r"( dollars?| euros?)?,?(?: and)? (?=\w)")
_BELOW_ZERO = WORDS.pattern(r"( ?(?:degrees?|°) ?(?:[cf]|celsius|fahrenheit)?)? @below_zero\b")
_AND_A_HALF = re.compile(r" ([a-z]+)(?= and a (?:half|quarter))")


def completed(whole: Text, start: int, amount: Amount, money: bool = False) -> Found:
    text, (value, end, kind, doubtful), after = whole.lower, amount, ""
    if percent := _PERCENT.match(text, end):
        return as_percent(start, amount, percent)
    if cold := _BELOW_ZERO.match(text, end):
        value, end, after = -abs(value), cold.end(), cold[1] or ""
    elif (link := _CENTS.match(text, end)) and (link[1] or money) and (cents := _cents(link)):
        value, end, after = value + cents.value / (100 if value >= 0 else -100), cents.end, link[1] or ""
    elif more := with_half_more(text, amount):
        value, end, kind, after = more.value, more.end, more.kind, next_word(text, end)
    elif abs(value) >= 1000 and whole.unit not in ("", "dozen", next_word(text, end)):
        value, after = value / SCALES[whole.unit], whole.unit
    elif kind == "fraction" and value < 1 and text[start].isalpha() and next_word(text, end) in _AFTER_BARE_SHARE:
        after = "" if text.endswith((" in ", " by "), 0, start) else "of them"  # else it reads as half an apple
    return Found(start, end, f"{in_digits(value, kind)}{after} ", doubtful)


def with_half_more(text: str, whole: Amount) -> Amount | None:
    """`2 hours and a half`, but not `2 pies and a half gallon of milk`."""
    if not (noun := _AND_A_HALF.match(text, whole.end)):
        return None
    more = with_fraction(text, whole._replace(end=noun.end()))
    following = next_word(text, more.end)
    if more.value == whole.value or following in MEASURES or following in SCALES:
        return None
    return more if noun[1] in MEASURES or (ends_phrase(following) and text.endswith("half", 0, more.end)) else None


def _cents(link: re.Match[str]) -> Amount | None:
    """Of "5 dollars and 20 cents" and "a dollar fifty"."""
    text = link.string
    cents = read_cardinal(text, link.end())
    if not cents or cents.value >= 100 or cents.kind == "fraction":
        return None
    if (word := next_word(text, cents.end)) in ("cent", "cents"):
        return cents._replace(end=text.index(word, cents.end) + len(word))
    return cents if link[0] == f"{link[1]} " and cents.value >= 10 and word in (".", ",", "each", "and") else None
