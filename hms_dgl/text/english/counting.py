"""Small words that count only in some places: "eats an apple", "doubled", but not "each one" or "a double bed"."""

import re
from fractions import Fraction

from hms_dgl.text.digits import Amount
from hms_dgl.text.english.amounts import MEASURES, MONEY, WORDS, ends_phrase, next_word, read_cardinal
from hms_dgl.text.english.context import Place
from hms_dgl.text.english.endings import completed, with_half_more
from hms_dgl.text.found import Found, in_digits

MULTIPLYING = WORDS.spellings("multiplying")

_TRANSFERS, _PAYING = WORDS.words("transfer"), WORDS.words("transfer", "holding", "paying")
_DESCRIBING, _DETERMINERS = WORDS.words("describing", "holding"), WORDS.words("determiner")
_BEFORE_PRONOUN, _STORY_TIMES = WORDS.words("before_pronoun"), WORDS.words("story_time")
_BEFORE_NAMED_HALF, _BEFORE_NOUN = WORDS.words("before_named_half"), WORDS.words("before_noun")
_AFTER_MULTIPLE, _MOVING = WORDS.words("after_multiple"), WORDS.words("moving")

_PHRASE = re.compile(r" ([a-z]+)(?: ([a-z]+))?")
_LISTED = re.compile(r"(?:\d|\ban?) (?:[a-z]+ )?[a-z]+(?:,|,? and) \Z")
_VERB_AND_NUMBER = re.compile(r"(?<=s) \$?\d")


def counts_nothing(place: Place) -> bool:
    """For the words of "each one", "One day, ..." and "the first half"."""
    text, _, word, (_, opener, before) = place
    if word == "one":
        opens_story = before in ("", ".", "!", "?") and next_word(text.lower, place.end) in _STORY_TIMES
        return before in _BEFORE_PRONOUN or opens_story
    return word == "half" and before in _BEFORE_NAMED_HALF and opener in _DETERMINERS


def read_multiple(place: Place) -> Found:
    text, start, word, (*_, before) = place
    following, factor = next_word(text.lower, place.end), in_digits(Fraction(MULTIPLYING[word]), "fraction")
    is_noun = (before in _BEFORE_NOUN or before.isdigit()) and not word.endswith("ed")
    if is_noun or text.lower.startswith("-", place.end):
        return Found(start, place.end)
    if word.endswith("le") and following in _AFTER_MULTIPLE:
        return Found(start, place.end, f"{factor}times ")
    if word.endswith(("ed", "ing")) or ends_phrase(following) or text.has_capital(place.end + 1):
        return Found(start, place.end, f" multiplied by{factor}")
    return Found(start, place.end, doubtful=word.endswith("s"))


def read_article(place: Place) -> Found | None:
    text, start, word, (*_, before) = place
    one, following = Amount(Fraction(1), place.end), next_word(text.lower, place.end)
    if (following in MONEY and before in _PAYING) or with_half_more(text.lower, one):
        return completed(text, start, one)
    has_no_noun = word == "another" and before in _TRANSFERS and following in (".", ",", "to", "and")
    if has_no_noun or _counts_a_thing(place):
        return Found(start, place.end, " 1 more " if word == "another" else " 1 ")
    return None


def _counts_a_thing(place: Place) -> bool:
    """It does if the thing changes hands, or is in a list, and the question counts such things."""
    text, (_, opener, before) = place.text.lower, place.before
    phrase = _PHRASE.match(text, place.end)
    if not phrase or phrase[1] in MEASURES or ends_phrase(phrase[1]):
        return False
    if phrase[2] in _MOVING and before in ("", ".", ",", "and", "then"):  # "A bird flies away"
        return _adds_to_a_count(place, phrase[1]) and not re.search(
            r"\d", re.split(r"[.,?]| and ", text[place.end :])[0]
        )
    noun = 1 if not phrase[2] or ends_phrase(phrase[2]) else 2
    if next_word(text, phrase.end(noun)) in _DESCRIBING or _VERB_AND_NUMBER.match(text, phrase.end(noun)):
        return False
    if before in _TRANSFERS or (opener in _TRANSFERS and before not in (*_DESCRIBING, "in", "to", "on")):
        is_counted = place.text.asks_for_a_class or bool(_asked_plurals(text, phrase[noun]))
    elif not ends_phrase(before) and before.endswith(("s", "ed")) and not opener.isdigit():  # any other verb
        is_counted = _adds_to_a_count(place, phrase[noun])
    else:
        is_counted = place.text.asks_for_a_class and bool(_LISTED.search(text, max(0, place.start - 40), place.start))
    return is_counted and not read_cardinal(text, place.end + 1)  # "a five dollar bill"


def _asked_plurals(text: str, noun: str) -> set[str]:
    asked = re.findall(r"how many ([a-z]+)(?: ([a-z]+))?", text)
    return {noun + "s", noun + "es", noun[:-1] + "ies"}.intersection(word for words in asked for word in words)


def _adds_to_a_count(place: Place, noun: str) -> bool:
    """Whether such things were counted earlier, and the question, which comes later, counts them again."""
    earlier, later = place.text.lower[: place.start], place.text.lower[place.end :]
    return any(re.search(rf"\d (?:[a-z]+ )?{plural}\b", earlier) for plural in _asked_plurals(later, noun))
