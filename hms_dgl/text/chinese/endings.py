"""What follows a numeral and changes its value: 半, the 5 of 3块5, 打, a percent sign."""

import re
from fractions import Fraction

from hms_dgl.text.chinese.amounts import MEASURE, MEASURED, NUMERALS, PLACES, STOP, WORDS, digit_value
from hms_dgl.text.chinese.context import Text
from hms_dgl.text.digits import Amount
from hms_dgl.text.found import Found, as_percent, in_digits

DOZEN = WORDS.pattern(r"打(?!@after_verb_da|[一二三四五六七八九\d对])")

_SMALL = r"[\d零一二两三四五六七八九]"
_PERCENT = re.compile(" ?[%‰]")
_HALF_MORE = WORDS.pattern("(?:个|(@halved))半(?![径圆价])")
_CHANGE = re.compile(
    rf"[元块]零?(?:({_SMALL})[角毛](?![形板尺巾线])(?:({_SMALL})(?:分|(?={STOP})))?|({_SMALL})分(?!钟))钱?"
)
_CENTS = re.compile(rf"[角毛]({_SMALL})分(?!钟)钱?")
_LAST_DIGITS = re.compile(
    r"([元块米毛角])(\d\d?|零?[一二三四五六七八九]{1,2}?)"
    rf"(?=(?P<clear>{STOP}|钱|[一每]{MEASURE}|[的高长买])|(?![{NUMERALS}%/(:：共a-z*+=半起角]|{MEASURE}))"
)
_COUNTS_IN_DOZENS = re.compile(r"(?:每|多少|几)打|一打[^，]{0,4}\d")
_SHORT_SCALE, _PRICE, _POWER = re.compile("[wWkK](?![a-zA-Z])"), WORDS.pattern("@price"), WORDS.pattern("@power")
_ABOUT = re.compile(rf"(?:几|[多余来](?!少))(?={MEASURE}|[万亿])")
_LOOSE_DIGIT = re.compile(rf"{MEASURE}(?<![第月行排号年])[1-9一二三四五六七八九]{STOP}")


def completed(whole: Text, start: int, amount: Amount) -> Found:
    text, (value, end, kind, doubtful), after = whole.typed, amount, ""
    is_whole, sign = value.denominator == 1 and kind == "decimal", -1 if value < 0 else 1
    if percent := _PERCENT.match(text, end):
        return as_percent(start, amount, percent)
    if is_whole and (more := _HALF_MORE.match(text, end)):
        value, end, after = value + Fraction(sign, 2), more.end(), more[1] or ""
        after = "元" if after == "块" and "元" in text else after
    elif is_whole and (change := _CHANGE.match(text, end)):
        cents = 10 * digit_value(change[1]) + digit_value(change[2] or change[3])
        value, end, after = value + Fraction(sign * cents, 100), change.end(), "元"
    elif is_whole and (change := _CENTS.match(text, end)):
        value, end, after = value / 10 + Fraction(sign * digit_value(change[1]), 100), change.end(), "元"
    elif is_whole and (last := _LAST_DIGITS.match(text, end)) and _is_ending(last):
        decimals = Fraction("0." + "".join(str(digit_value(digit)) for digit in last[2]))
        value, end, after = value + sign * decimals, last.end(), {"块": "元", "毛": "角"}.get(last[1], last[1])
        doubtful |= last["clear"] is None
    elif DOZEN.match(text, end) and not _COUNTS_IN_DOZENS.search(text):
        value, end, after = value * 12, end + 1, "个"
    elif (_ABOUT.match(text, end) and value % 10 == 0) or _LOOSE_DIGIT.match(text, end) or _is_slang(text, end):
        doubtful = True
    elif kind == "decimal":
        after = _scale(whole, start, end)
        value /= PLACES.get(after, 1)
    return Found(start, end, f"{in_digits(value, kind)}{after}", doubtful)


def _is_slang(text: str, end: int) -> bool:
    """12w and 3k, of money."""
    return bool(_SHORT_SCALE.match(text, end) and _PRICE.search(text) and not _POWER.search(text))


def _is_ending(last: re.Match[str]) -> bool:
    """The 5 of 3块5 is one. That of 96米2 is a lost superscript."""
    if last[0] in ("米2", "米3") and re.search("[面体容]积|[平立]方", last.string):
        return False
    return last["clear"] is not None or last[2][0] != "一"


def _scale(whole: Text, start: int, end: int) -> str:
    """What the numeral is counted in. 万 stays a unit, as in 万元, unless the question or the text counts in ones."""
    text, (asked, measure) = whole.typed, whole.asked
    own = next((scale for scale in ("万亿", "亿", "万", asked) if scale in text[start:end]), "")
    if whole.mixes_scales:
        is_like_asked = text.startswith(measure, end) or (own and not MEASURED.match(text, end))
        return asked if is_like_asked else ""
    return own and (asked if asked or measure else own)
