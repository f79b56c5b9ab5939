"""At each place where a number may start, choose the form that it has."""

import re
from collections.abc import Iterator
from functools import partial

from hms_dgl.text.chinese.amounts import MEASURE, NUMERALS, STOP, WORDS, read_amount
from hms_dgl.text.chinese.context import Text
from hms_dgl.text.chinese.counting import counts, is_in_name
from hms_dgl.text.chinese.endings import completed
from hms_dgl.text.chinese.idioms import read_label, read_tenths, read_word
from hms_dgl.text.chinese.times import read_time
from hms_dgl.text.digits import Amount, is_plain
from hms_dgl.text.found import Found, scan

_START = WORDS.pattern(
    r"@name|@idiom|@sign|\d+|\((?=\d+[/)])|@digit|[十半翻俩仨]|[百千万](?=分之)|[几数上](?=[十百千万])"
)
# Most numbers are digits before a measure word that nothing is added to, and need no more thought.
_ORDINARY = re.compile(rf"(?<!第)(?<!星期)\d+(?:\.\d\d?)?(?={MEASURE}(?![{NUMERALS}半之]))")
_SIGN, _ROW = WORDS.pattern("@sign"), WORDS.pattern("@row")
_COMMA_IN_NUMBER = re.compile(rf"(?<!\d[，、])\d{{1,3}}，\d{{3}}{MEASURE}{STOP}")
_AFTER_LONG_NAME = re.compile("[级月日届号]|年级")
_ANOTHER_DIGIT = re.compile(f"[三四五六七八九]{MEASURE}")


def find_numbers(typed: str) -> Iterator[Found]:
    return scan(typed, _START, partial(_read, Text(typed)))


def _read(whole: Text, start: int) -> Found | None:
    text = whole.typed
    if (plain := _ORDINARY.match(text, start)) and not whole.mixes_scales:
        return Found(start, plain.end())
    in_digits = text[start].isdigit() or text[start] == "("
    found = read_label(text, start) if in_digits else read_word(whole, start)
    if found := found or read_tenths(text, start) or read_time(text, start):
        return found
    sign = _SIGN.match(text, start)
    if not (amount := read_amount(text, sign.end() if sign else start)):
        return None
    if sign:
        is_lost_game = sign[0] == "负" and "胜" in text
        return None if is_lost_game else completed(whole, start, amount._replace(value=-amount.value))
    if not in_digits:
        return _in_characters(whole, start, amount)
    doubtful = amount.doubtful or bool(_COMMA_IN_NUMBER.match(text, start))
    found = completed(whole, start, amount._replace(doubtful=doubtful))
    return found._replace(words=None) if is_plain(text, start, found.end) and not whole.mixes_scales else found


def _in_characters(whole: Text, start: int, amount: Amount) -> Found:
    text, end = whole.typed, amount.end
    found, unread = completed(whole, start, amount), Found(start, end)
    if text.endswith("第", 0, start):
        return found if amount.value > 1 and _ROW.match(text, end) else unread
    if end > start + 1:
        is_name = amount.kind == "decimal" and (
            _AFTER_LONG_NAME.match(text, end) or text.endswith(("双", "初"), 0, start)
        )
        is_range = bool(_ANOTHER_DIGIT.match(text, end))  # 二十三四个
        return unread if is_name else found._replace(doubtful=found.doubtful or is_range)
    if is_in_name(text, start):
        return unread
    if found.end > end or found.doubtful or (verdict := counts(whole, start)):
        return found
    return unread._replace(doubtful=verdict is None)
