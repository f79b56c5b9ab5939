"""Numbers that name a thing, and count nothing: day 1, Class 5B, March 3, 7-Eleven, the 3rd grade."""

import re
from fractions import Fraction

from hms_dgl.text.english.amounts import MEASURES, PARTS, SCALES, WORDS, ends_phrase, next_word
from hms_dgl.text.english.context import Place, Text
from hms_dgl.text.found import Found, in_digits

_LABELS, _ORDERED, _MONTHS = WORDS.words("label"), WORDS.words("ordered"), WORDS.words("month")
_DETERMINERS, _BEFORE_YEAR = WORDS.words("determiner"), WORDS.words("before_year")
_VERBS = WORDS.words("holding", "transfer") - {"of"}
_NOT_NOUNS = WORDS.words("function", "determiner", "holding", "transfer", "opener")
_AFTER_COUNT, _PRICING = WORDS.words("after_count"), WORDS.words("pricing")
_PLACES = {"first": 1, "second": 2} | PARTS

_TAG = WORDS.pattern(r"\d{1,4}[a-z]?\b(?![.,/:]\d| ?%|-[a-z])|@cardinal\b(?!-)")
_NUMBERED = WORDS.pattern(r"\d+\b( @naming\b)?")
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d\b(?![.,]\d)")
_DATE = WORDS.pattern(r"\b@month\.? \d\d?\b|\b\d\d? @month\b")
_FULL_DATE = re.compile(r"\b\d\d?([/.-])\d\d?\1(?:19|20)\d\d\b(?! ?[-+*/=])")
_ELAPSED = WORDS.pattern(r"\b@elapsed\b")
_ORDINAL = WORDS.pattern(r"(?:(\d+)(?:st|nd|rd|th)|(?!half)(@part|first|second))\b(?=( @position\b)?)")
_PERIOD = re.compile(r"quarter of (?:the (?:year|game|match)|\d{4})")
_SENTENCE_END = re.compile(r"[.?!] \w")


def as_name(text: Text, start: int, end: int, doubtful: bool = False) -> Found:
    """Written like mp3, which is no quantity."""
    typed = text.typed[start:end]
    digits = re.sub(r"\D", "", typed)
    if not digits or (typed[0].isalpha() and typed.isalnum()):
        return Found(start, end, doubtful=doubtful)
    return Found(start, end, f" {re.sub('[^A-Za-z]', '', typed) or 'No'}{digits} ", doubtful)


def read_name(place: Place) -> Found | None:
    text, start, _, before = place
    if (date := _FULL_DATE.match(text.lower, start)) and before[-1] == "on":
        return as_name(text, start, date.end(), len(_FULL_DATE.findall(text.lower)) > 1)
    if not (tag := _TAG.match(text.lower, start)):
        return None
    if text.lower[start - 1 : start].isalpha():  # B12 and cm2, but "has5"
        letters = before[-1].lstrip("0123456789")
        is_name = (letters in MEASURES and letters != "l") or letters in _LABELS or text.has_capital(start - 1)
        return Found(start, tag.end(), doubtful=not is_name or before[-2] in _PRICING)
    following = next_word(text.lower, tag.end())
    if _YEAR.fullmatch(tag[0]) and (before[-1] in _BEFORE_YEAR or not _MONTHS.isdisjoint(before)):
        is_name = not _is_counted(following) and len(_YEAR.findall(text.lower)) == 1 and not _ELAPSED.search(text.lower)
        return as_name(text, start, tag.end()) if is_name else Found(start, tag.end())
    if not text.lower.endswith(f"{before[-1]} ", 0, start):
        return None
    if before[-1] in _MONTHS or (before[-1] == "on" and following in _MONTHS):
        return _day_of_month(place, tag, following)
    return _label(place, tag, following) if before[-1] in _LABELS or _is_numbered(place) else None


def read_ordinal(place: Place) -> Found | None:
    """It is no quantity, but for a place in a line, "every third", and "the last third of"."""
    text, start, before = place.text.lower, place.start, place.before
    if not (ordinal := _ORDINAL.match(text, start)):
        return None
    number, following = int(ordinal[1] or _PLACES[ordinal[2]]), next_word(text, ordinal.end())
    is_placed = ordinal[3] and (following != "term" or number > 2)
    climbs = following == "floor" and before[-2] in ("from", "to") and " from the " in text
    repeats = before[-1] == "every" and not ends_phrase(following)
    if ordinal[2] != "quarter" and (is_placed or climbs or repeats):
        return Found(start, ordinal.end(), f" {number} th ")
    is_share = ordinal[2] in PARTS and following == "of" and before[-1] != "the" and not _PERIOD.match(text, start)
    return Found(start, ordinal.end(), in_digits(Fraction(1, number), "fraction") if is_share else None)


def _is_counted(word: str) -> bool:
    return word in MEASURES or word in SCALES or word == "people" or (word.endswith("s") and not ends_phrase(word))


def _day_of_month(place: Place, tag: re.Match[str], following: str) -> Found | None:
    """Two dates stay quantities, as the days between them may be asked for."""
    text, start, _, before = place
    is_date = following in _MONTHS or (text.has_capital(start - len(before[-1]) - 1) and not _is_counted(following))
    if not (is_date and tag[0].isdigit()):
        return None
    if int(tag[0]) > 31 or len(_DATE.findall(text.lower)) > 1 or "days" in text.lower:
        return Found(start, tag.end()) if following.isdigit() else None
    return as_name(text, start, tag.end(), not ends_phrase(following) and not text.has_capital(tag.end() + 1))


def _is_numbered(place: Place) -> bool:
    """Whether a word with a capital takes a number as its name: "Shelf 2 holds", or "Farm 1" beside "Farm 2"."""
    text, start, _, (*_, noun) = place
    word = text.typed[start - len(noun) - 1 : start - 1]
    if not word.istitle() or noun in _NOT_NOUNS or not (numbered := _NUMBERED.match(text.lower, start)):
        return False
    return bool(numbered[1]) or all(re.search(rf"{word} {one}\b(?![.,/]?\d| \w{{3,}}s\b)", text.typed) for one in "12")


def _label(place: Place, tag: re.Match[str], following: str) -> Found | None:
    """The 1 of "on day 1", but not the 5 of "each day 5 birds come"."""
    text, start, _, (_, opener, noun) = place
    first = start - len(noun) - 1
    if opener in _DETERMINERS or opener[:1].isdigit() or opener.endswith("'s"):
        return None
    is_new = tag[0] != "1" and text.lower.count(text.lower[first : tag.end()]) == 1
    if noun in _ORDERED and is_new and not _SENTENCE_END.search(text.lower, start):  # "How many on day 10?"
        return None
    is_title = text.has_capital(first) and not text.typed[:40].isupper()
    if tag[0][0].isdigit() and tag[0][-1].isalpha():
        is_label = is_title or tag[0][-1] not in MEASURES
    else:
        has_no_noun = following.endswith("ed") or following in _VERBS or ends_phrase(following)
        stands_alone = has_no_noun and following not in _AFTER_COUNT and ends_phrase(opener)
        is_label = (is_title and following not in MEASURES) or stands_alone
    return as_name(text, first if tag[0][0].isdigit() else start, tag.end()) if is_label else None
