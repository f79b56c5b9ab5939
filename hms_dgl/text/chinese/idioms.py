"""Words that hold a number (八折, 三成半, 翻一番, 俩, 半), and names that only seem to (张三, 3年级)."""

import re
from fractions import Fraction

from hms_dgl.text.chinese.amounts import MEASURE, MEASURED, NUMERALS, WORDS, digit_value
from hms_dgl.text.chinese.context import Text
from hms_dgl.text.chinese.endings import DOZEN, completed
from hms_dgl.text.digits import Amount
from hms_dgl.text.found import Found

_DIGIT = "[一二三四五六七八九1-9]"
DISCOUNT = rf"(?<![{NUMERALS}])({_DIGIT})[.点]?({_DIGIT})?折(?![叠纸成合了])"
PRICE = WORDS.pattern("@price")

_IDIOMS, _WITH_MEASURE = WORDS.spellings("idiom"), WORDS.values("with_measure")
_FOLDED, _PEOPLE = WORDS.pattern("@folded"), WORDS.words("people")
_NAME = WORDS.pattern("@name")
_SHEETS = re.compile(rf"(?<=[{NUMERALS}每这])张")
_IDIOM = WORDS.pattern("(@idiom)(?:出售|销售|优惠)?")
_DOUBLINGS = re.compile("翻了?([一两二三四1-4])([番倍])")
_TENTHS = re.compile(
    rf"{DISCOUNT}|(?<![分第])({_DIGIT}|两)成(半|{_DIGIT}(?![\d.%]|{MEASURE}|共))?(?![绩本员品人年为正反比])"
)
_VAGUE = re.compile(
    r"[几数上][十百千万](?![克米瓦]|分之)"
    rf"|(?:两三|三[四五]|四五|五六|六七|七八|八九|一两)(?=[十百千万]|{MEASURE})(?!年|组)"
)
_YEAR = re.compile("[一二][零一二三四五六七八九]{3}(?=年)")
_HALF_A_MEASURE = re.compile(rf"半(?=个?小时)|(?<![上下前后大])半(?![年夜周场])(?={MEASURE})")
_ABOUT_HALF = re.compile("(?<=[过大])半(?![径圆])|半数")
_LABEL = WORDS.pattern(
    r"(?:(?<=[^排数是]第)|(?<=\A第))\d{1,3}(?![\d.，,．。]|@row)|\d(?=年级|\(\d\)班)"
    r"|\(\d\d?\)(?=班)|(?<=[初高级])\d(?=班)|(?<=星期)\d(?!\d)|\d\d?(?=月份)|(?<=双)1[12](?!\d)|\d{1,3}(?=号@numbered)"
)


def has_discount(text: str) -> bool:
    """A rope or a sheet of paper is folded with the same word."""
    return "半价" in text or ("折" in text and bool(PRICE.search(text) or not _FOLDED.search(text)))


def read_label(text: str, start: int) -> Found | None:
    """These go the other way, out of digits."""
    if not (label := _LABEL.match(text, start)):
        return None
    if (number := int(label[0].strip("()"))) < 10:
        return Found(start, label.end(), "零一二三四五六七八九"[number])
    import cn2an

    return Found(start, label.end(), str(cn2an.an2cn(number)))


def read_tenths(text: str, start: int) -> Found | None:
    """八折, 八五折, 8.5折 and 85折; 三成, 三成五 and 三成半."""
    if not (match := _TENTHS.match(text, start)):
        return None
    if match[1] and not has_discount(text):
        return None if match[2] else Found(start, start + 1, f" {digit_value(match[1])} ")
    return Found(start, match.end(), f" {10 * digit_value(match[1] or match[3]) + digit_value(match[2] or match[4])}% ")


def read_word(whole: Text, start: int) -> Found | None:
    text = whole.typed
    if name := _NAME.match(text, start):
        return Found(start, start + 1 if _SHEETS.match(text, start) else name.end())
    if idiom := _IDIOM.match(text, start):
        is_folding = idiom[0] == "对折" and not PRICE.search(text)
        return Found(start, idiom.end(), None if is_folding else _IDIOMS[idiom[1]])
    if doublings := _DOUBLINGS.match(text, start):
        count = digit_value(doublings[1])
        return Found(start, doublings.end(), f"是原来的 {2**count} 倍", doublings[2] == "倍" and count > 1)
    if vague := _VAGUE.match(text, start):
        return Found(start, vague.end(), doubtful=not vague[0].startswith(("数", "上", "几万", "几千")))
    if year := _YEAR.match(text, start):
        return Found(start, year.end(), f" {''.join(str(digit_value(digit)) for digit in year[0])} ")
    if text[start] in _WITH_MEASURE:
        words = f" {_WITH_MEASURE[text[start]]} {'' if MEASURED.match(text, start + 1) else '个'}"
        return Found(start, start + 1, None if text[start - 1 : start] in _PEOPLE else words)
    if text.startswith("一半", start) and not text.startswith("径", start + 2):
        return Found(start, start + 2, None if text.endswith(("另", "这"), 0, start) else " (1/2) ")
    return _half(whole, start) if text[start] == "半" else None


def _half(whole: Text, start: int) -> Found:
    if DOZEN.match(whole.typed, start + 1):
        return completed(whole, start, Amount(Fraction(1, 2), start + 1))
    words = " 0.5 " if _HALF_A_MEASURE.match(whole.typed, start) else None
    return Found(start, start + 1, words, bool(_ABOUT_HALF.match(whole.typed, start)))
