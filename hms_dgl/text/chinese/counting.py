"""Does a numeral of one character count? It is as often an article, or a part of a word or a name."""

import re

from hms_dgl.text.chinese.amounts import MEASURED, NUMERALS, STOP, WORDS
from hms_dgl.text.chinese.context import Text
from hms_dgl.text.chinese.idioms import PRICE
from hms_dgl.text.chinese.segmenting import segment

_CHANGES, _VERBS, _POINTING = WORDS.words("change"), WORDS.words("change", "having"), WORDS.words("pointing")
_WEAK_MEASURES, _KINDS = WORDS.words("weak_measure"), WORDS.words("kind")
_DIGIT = "[一二三四五六七八九]"
_SOME = r"[\d二两三四五六七八九十]"

_IN_NAME = WORDS.pattern(rf"(?<![{NUMERALS}每])@before_name\Z|(?:、|{_DIGIT})\Z")
_AFTER_NAME = WORDS.pattern(rf"@after_name|[、,，至到和~-]?{_DIGIT}|\(\d+\)|\d+班|[)”\"]")
_OFFER = re.compile("买[^，]{0,4}[送赠]")
_COMPOUND = WORDS.pattern(rf"一@larger_unit零?(?:{_SOME}|百)+@smaller_unit(?![钱之])")
# A term of a sum, with no measure word: 三比五, 余数是八.
_TERM = WORDS.pattern(
    rf"(?<=[加减乘以于比])[一零](?={STOP}|@operation)|一(?=[比加减乘](?:{_SOME}|一))"
    rf"|(?:\A|(?<=[有是加减乘以于剩比了为，和与]))[二三四五六七八九十](?!、|[和与]{_DIGIT}[年班])(?={STOP}|@operation|[的比和与])"
)


def is_in_name(text: str, at: int) -> bool:
    """星期三, 初二, and the 二 of 一、二."""
    is_school_year = text.endswith(("高", "大"), 0, at) and (
        text[at + 1 :][:1] == "年" or not MEASURED.match(text, at + 1)
    )
    return is_school_year or bool(_IN_NAME.search(text, max(0, at - 2), at))


def counts(whole: Text, at: int) -> bool | None:
    """None where it may or may not."""
    text = whole.typed
    offer = _OFFER.search(text, max(0, at - 6), at + 2)
    if offer and at in (offer.start() + 1, offer.end()):  # 买三送一
        return True
    if measure := MEASURED.match(text, at + 1):
        return _counts_measure(whole, at, measure)
    if _TERM.match(text, at):
        return True
    if text[at] in "一两零" or _AFTER_NAME.match(text, at + 1):
        return False
    is_loose = text[at - 1 : at] in (*_CHANGES, "有") or text[at] in segment(text[max(0, at - 3) : at + 4])
    return None if is_loose else False


def _counts_measure(whole: Text, at: int, measure: re.Match[str]) -> bool:
    text = whole.typed
    numeral, before, word = text[at], text[at - 1 : at], text[at : measure.end()]
    if measure[0] == "倍" or (measure[0] in ("毛", "角") and PRICE.search(text)):
        return True
    if numeral in "一零":
        return numeral == "一" and _one_counts(whole, at, measure)
    if word in ("十分", "四周"):  # also "very" and "all around"
        return before in _CHANGES and bool(re.match(f"{STOP}|的?时间", text[measure.end() : measure.end() + 3]))
    if numeral not in "两二":
        return measure[0] not in _WEAK_MEASURES or before in _VERBS or measure[0] in "周分度头里"
    if measure[0] in _WEAK_MEASURES or measure[0] == "人" or word == "二组":
        return before in _VERBS and (measure[0] not in _KINDS or whole.asked[1] == measure[0])
    return numeral == "二" or before not in _POINTING


def _one_counts(whole: Text, at: int, measure: re.Match[str]) -> bool:
    """It does if the thing comes or goes, or is in a list, and the question counts such things."""
    text, before = whole.typed, whole.typed[at - 1 : at]
    thing = re.split(STOP, text[measure.end() : measure.end() + 20])[0]
    if _COMPOUND.match(text, at):
        return True
    if before in ("上", "下"):  # 上一个 is the last one
        return False
    if before in _CHANGES and not thing:
        return measure[0] not in (*_KINDS, "次", "遍", "步", "对")
    is_brought_in = before in (*_CHANGES, "有", "和", "、") or "给" in text[max(0, at - 4) : at]
    if whole.asked[1] != measure[0] or not is_brought_in or re.search(r"\d元|[用要需]", thing):
        return False
    if before in ("和", "、") or re.search(f"[和与]{_SOME}", thing):
        return "共" not in thing and bool(re.search(_SOME + measure[0], text[max(0, at - 10) : at + 12]))
    if re.search(r"\d|多少|几", thing):  # 一本书有240页
        return False
    return not thing or bool(re.search(f"(?:{_SOME}|[少几]){measure[0]}{re.escape(thing[:2])}", text))
