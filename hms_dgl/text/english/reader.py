"""At each place where a number may start, choose the form that it has."""

import re
from collections.abc import Iterator
from functools import partial

from hms_dgl.text.digits import Amount, is_plain
from hms_dgl.text.english.amounts import MEASURES, MONEY, SCALES, WORDS, ends_phrase, next_word, read_amount
from hms_dgl.text.english.context import Place, Text, words_before
from hms_dgl.text.english.counting import MULTIPLYING, counts_nothing, read_article, read_multiple
from hms_dgl.text.english.endings import completed
from hms_dgl.text.english.names import as_name, read_name, read_ordinal
from hms_dgl.text.english.times import read_time
from hms_dgl.text.found import Found, scan

_TIMES, _SHORT_SCALES = WORDS.values("times"), WORDS.values("short_scale")
_ARTICLES, _SIGNS, _BEFORE_SIGN = WORDS.words("article"), WORDS.words("negative"), WORDS.words("before_sign")
_HOLDING, _VERBS = WORDS.words("holding"), WORDS.words("holding", "transfer")
_BEFORE_COUNT = WORDS.words("holding", "transfer", "function") - {"on", "in", "by", "at", "from", "until"}
_AFTER_NUMERAL = WORDS.words("function", "scale", "part", "money", "cardinal", "month", "short_scale", "ending")
_AFTER_NUMERAL |= {f"{word}s" for word in WORDS.words("part", "scale")}

_START = WORDS.pattern(
    r"\d+|(?<![^\s$(])(?:\.\d|-\$? ?(?=\.?\d))|(?<!\d)\((?=\d+/)|(?<=\$)-|\b(?:(?:@cardinal|@part|@article|@negative"
    r"|@times|@multiplying|@vague|@scale|@named_time|@name|first|second)\b|[a-z]+ty[a-z]+|[xvi]{2,}\b)"
)
_ORDINARY = re.compile(r"(?<= )(\d{1,3}) ([a-z]{3,})\b(?! and a | below| under| ?°)")
_AFTER_ARTICLE = WORDS.pattern(r"[ -](?:@part|@scale)")
_NAME = WORDS.pattern(r"@name\b")
_VAGUE = WORDS.pattern(r"@vague\b(?! (?:place|digit|column|\$?\d))|a score of (?=[a-z]+s\b)|[xvi]{2,}(?= [a-z]{3,}s\b)")
_SIGN = WORDS.pattern(r"(?:-|@negative )(\$?)")
_GLUED = re.compile(r"[a-z]+\b| grand\b(?! [a-z]+s\b| (?:prize|total|piano))")
_CAPITALISED = re.compile(r" [A-Z][a-z]")
# A mark out of twenty, and three half-pound bags; a range, minutes with their seconds, and slang.
_AFTER_DOUBTFUL_FRACTION = WORDS.pattern(
    r" (?:marks|points|(?:on|in|for) (?:an?|the|his|her|their) (?:[a-z]+ )?@marks)\b|(?<=\d \d/\d)-[a-z]+ [a-z]+s\b"
)
_AFTER_DOUBTFUL_WHOLE = WORDS.pattern(r"-\d+ [a-z]+s\b|:\d\d (?:min|sec)| ?(?:mil|score|gross|@owing)\b| below[.,]")
# Accounts put a loss in brackets. After a noun, as in "a book ($30)", they only hold an aside.
_BRACKETED = re.compile(r"(?:(?<=\(\$)|(?<=\$\())[\d,.]+\)")
_BEFORE_LOSS = re.compile(r"\b(?:of|is|was|were|at|to|shows|reads) [($]{2}$")


def find_numbers(typed: str) -> Iterator[Found]:
    text = Text(typed)
    return scan(text.lower, _START, partial(_read, text))


def _read(text: Text, start: int) -> Found | None:
    lower, before = text.lower, words_before(text.lower, start)
    # Most numbers are a few digits between two common words, and need no more thought.
    if (plain := _ORDINARY.match(lower, start)) and before[-1] in _BEFORE_COUNT and plain[2] not in _AFTER_NUMERAL:
        return Found(start, plain.end(1))
    place = Place(text, start, word := "-" if lower[start] == "-" else next_word(lower, start), before)
    if name := _NAME.match(lower, start):
        return as_name(text, start, name.end())
    if word in _TIMES:
        return Found(start, place.end, f" {_TIMES[word]} times ")
    if word in MULTIPLYING:
        return read_multiple(place)
    if word in _SIGNS or word == "-":
        return _negative(place)
    if vague := _VAGUE.match(lower, start):
        return Found(start, vague.end(), doubtful=not (text.unit or before[-1] in ("many", "nearest")))
    if word in _ARTICLES and not _AFTER_ARTICLE.match(lower, place.end):
        return read_article(place)
    return (
        read_name(place) or read_time(lower, start, before[-1], text.typed) or read_ordinal(place) or _quantity(place)
    )


def _negative(place: Place) -> Found | None:
    text, start, word, (*_, before) = place
    sign = _SIGN.match(text.lower, start)
    subtracts = before.isdigit() if word == "-" else word == "minus" and before and before not in _BEFORE_SIGN
    if not sign or subtracts or not (amount := read_amount(text.lower, sign.end(), text.unit, bool(sign[1]))):
        return None
    found = completed(text, start, amount._replace(value=-amount.value), bool(sign[1]) or before == "$")
    return found._replace(words=f" {sign[1]}{found.words}") if found.words else None


def _quantity(place: Place) -> Found | None:
    text, start, word, (*_, before) = place
    if word in _ARTICLES and before.isdigit() and text.lower.startswith(" dozen", place.end):
        return Found(start, place.end + len(" dozen"), " per dozen ")
    if not (amount := read_amount(text.lower, start, text.unit, before == "$")):
        return _bare_scale(place)
    if (amount.end == place.end and counts_nothing(place)) or (before == "nearest" and not word.isdigit()):
        return Found(start, amount.end)
    if word.isdigit():
        if found := _with_letters(place, amount) or _exercise_number(place, amount):
            return found
        amount = amount._replace(doubtful=_reads_two_ways(place, amount))
    found = completed(text, start, amount, before == "$")
    return found._replace(words=None) if is_plain(text.lower, start, found.end) and not text.unit else found


def _bare_scale(place: Place) -> Found | None:
    """As in "the hundred pupils"."""
    text, start, word, (*_, before) = place
    if word not in SCALES or word == text.unit or before in ("nearest", "ten"):
        return None
    return Found(start, place.end, None if ends_phrase(next_word(text.lower, place.end)) else f" {SCALES[word]} ")


def _with_letters(place: Place, amount: Amount) -> Found | None:
    """$200K, a 5k, and 5B, which is a class."""
    text, start, money = place.text, place.start, place.before[-1] == "$"
    if not (letters := _GLUED.match(text.lower, amount.end)):
        return None
    suffix, is_capital = letters[0].strip(), text.has_capital(letters.start())
    following = next_word(text.lower, letters.end())
    is_clear = money or suffix == "grand" or following in (*MONEY, "people", "views")
    if suffix in _SHORT_SCALES and (is_clear or suffix in ("k", "bn", "mn") or (suffix == "m" and is_capital)):
        scaled = Amount(amount.value * _SHORT_SCALES[suffix], letters.end(), doubtful=not is_clear)
        return completed(text, start, scaled, money)
    if len(suffix) > 1 or not is_capital or suffix in MEASURES or amount.end != place.end:
        return None
    if following in _VERBS:
        return as_name(text, start, letters.end())
    return Found(start, letters.end(), doubtful=suffix not in "cfvw" and "=" not in text.lower)


def _exercise_number(place: Place, amount: Amount) -> Found | None:
    """Before the first word. A whole number there may also count it."""
    text, following = place.text, next_word(place.text.lower, amount.end)
    if place.start or not _CAPITALISED.match(text.typed, amount.end) or following in MEASURES:
        return None
    if "." in text.typed[: amount.end]:
        return Found(0, amount.end, "")
    return None if following.endswith("s") else Found(0, amount.end, doubtful=True)


def _reads_two_ways(place: Place, amount: Amount) -> bool:
    text, following = place.text.lower, next_word(place.text.lower, amount.end)
    if (_AFTER_DOUBTFUL_FRACTION if amount.kind == "fraction" else _AFTER_DOUBTFUL_WHOLE).match(text, amount.end):
        return True
    if _BRACKETED.match(text, place.start) and _BEFORE_LOSS.search(text, max(0, place.start - 9), place.start):
        return True
    if (
        amount.doubtful
        and re.fullmatch(r"\d\d? \d{3}", text[place.start : amount.end])
        and place.before[-1] in _HOLDING
    ):
        return not (ends_phrase(following) or following.endswith("s") or following == "people")  # "has 1 250 books"
    return amount.doubtful
