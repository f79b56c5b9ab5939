"""Rewrite typed English so that each quantity is in digits, and nothing else is."""

import re

from hms_dgl.text.number_words import find_number_words
from hms_dgl.text.numerals import DECIMAL, read_numeral, write_value
from hms_dgl.text.traced import Traced, rules

_ORDINALS = ["third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth"]
_PARTS = {"half": 2, "halve": 2, "quarter": 4, "hundredth": 100} | {name: at for at, name in enumerate(_ORDINALS, 3)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALE = "|".join(_SCALES)
_MEASURE = r"(?:hour|day|week|year|mile|cup|pound|inch|foot|gallon|ton|acre|lit|met|kilo|teaspoon|tablespoon)"
_WORD = re.compile(r"[A-Za-z]+|\S")
_BEFORE_PRONOUN = re.compile(r"\b(?:each|every|no|any|some|the|this|that|which|other|another|new|old|last) \Z", re.I)
_AFTER_PRONOUN = re.compile(r" (?:day|morning|afternoon|evening|night|weekend|summer|winter|another)\b", re.I)
_SENTENCE_START = re.compile(r"(?:\A|[.!?] ?)\Z")


def _fraction(match: re.Match[str]) -> str:
    """Three quarters are coins, and two fifth graders are children, unless a whole or a measure follows."""
    whole, count, part, plural = match["whole"], match["count"], match["part"].lower(), match["plural"]
    numerator = int(count) if count.isdigit() else 1
    follows = re.match(rf"(?i) (?:of\b|as\b|the\b|{_MEASURE})", match.string[match.end() :])
    is_clear = whole or (
        (match["dash"] == "-" or (count == "1" and part != "quarter"))
        and not re.match(r"(?i)[ -]grade", match.string[match.end() :])
    )
    if (follows or is_clear or (plural and part != "quarter")) and (plural or numerator == 1 or is_clear):
        return f"{whole or ''}({numerator}/{_PARTS[part]})"
    return match[0]


def _is_unit(word: str, text: str) -> bool:
    """Millions or dozens stay a unit where the problem counts in them."""
    return word.lower() in _SCALES and bool(re.search(rf"(?i)\b(?:how many|in|per|each) {word}s?\b", text))


def _scaled(match: re.Match[str]) -> str:
    if _is_unit(match[2], match.string):
        return match[0]
    return write_value(read_numeral(match[1])[0] * _SCALES[match[2].lower()])


_BEFORE_DIGITS = rules(
    (r"\b(?:half an? |an? half[ -])(?=dozen|hundred|million)", "0.5 "),
    (r"(?<=\d) ?(?:an?) (?=dozen)", " per "),
    (r"\ban?(?= (?:hundred|thousand|million|billion|dozen)\b)", "one"),
    (r"\b(thousand|million),(?= [a-z-]+ (?:hundred|thousand)\b)", r"\1"),
    (r"(?<=\d)k\b", " thousand"),
    (r"\b(?:rs|usd|eur|gbp|rmb|us\$)\.? ?(?=\d)|[£€¥₹]", "$"),
    (r"(?<=\d) ?¢", " cents"),
    flags=re.I,
)
_AFTER_WORDS = rules(
    (
        rf"(?:(?P<whole>\d+) and )?\b(?P<count>\d+|an?)(?P<dash>[ -])(?P<part>{'|'.join(_PARTS)})(?P<plural>s)?\b",
        _fraction,
    ),
    (
        rf"(?<!first )(?<!second )(?<!other )(?<!in )\b(?:an? )?half"
        rf"(?= (?:of|as|the|an?|his|her|their|that)\b|[ -]{_MEASURE})",
        "(1/2)",
    ),
    (r"(?<![\d.])(\d+) and \(?(\d+/\d+)\)?(?! of)", r"\1(\2)"),
    (rf"(\d*\(\d+/\d+\)|{DECIMAL}) ?({_SCALE})\b", _scaled),
    (r"(?<=[\d)]) ?-?(?:per ?cent|pct)\b", "%"),
    (r"\b(?:twice|double(?= (?:the|that|his|her)\b))", "2 times"),
    (r"\b(?:thrice|triple(?= (?:the|that|his|her)\b))", "3 times"),
    (r"\bnegative (?=\d)", "-"),
    (r"(\d+) dollars? and (\d\d?) cents?", lambda match: f"{match[1]}.{match[2]:0>2} dollars"),
    # A label is written as a name, like mp3, which is no quantity.
    (
        r"\b((?-i:Grade|Room|Chapter|Route|Platform)|(?<=\bin )(?:grade|room|chapter)) (?=\d+(?![\d.]?\d))"
        r"|\bno\. ?(?=\d)|#(?=\d)",
        lambda match: match[1] or "No",
    ),
    (r"\b\d\d?(?::\d\d)? ?(?:[ap]\.m\.|[ap]m\b|o'clock)", "noon"),
    (r"_{2,}|\( *\)|\[ *\]|□", " how many "),
    (r"\b(oz|lbs?|ft|yds?|hrs?|mins?|secs?|sq|cu|in|mi|gal|approx|etc|doz|pkg|tsp|tbsp)\.(?= (?-i:[a-z\d]))", r"\1"),
    flags=re.I,
)
_UNPUNCTUATED = rules(
    (r"\n", " . "),
    (r"(?i)(?<=\w) (?=how (?:many|much|long|far|old|tall|fast)\b|what (?:is|was|are|will)\b)", " . "),
)


def rewrite(traced: Traced) -> Traced:
    traced = _with_digits(traced.rewritten(_BEFORE_DIGITS)).rewritten(_AFTER_WORDS)
    return traced if re.search(r"[,.;?!](?!\d|\Z)", traced.text) else traced.rewritten(_UNPUNCTUATED)


def _with_digits(traced: Traced) -> Traced:
    words, text = list(_WORD.finditer(traced.text)), traced.text
    # text2num would take "two thirds" for an ordinal.
    shown = [
        "_" if word.removesuffix("s") in _PARTS or _is_unit(word, text) else word
        for word in (match[0].lower() for match in words)
    ]
    edits = []
    for first, last, digits in find_number_words(shown):
        start, end = words[first].start(), words[last - 1].end()
        if shown[first] not in _SCALES and (digits != "1" or _counts(text[:start], text[end:])):
            edits.append((start, end, digits))
    return traced.edited(edits)


def _counts(before: str, after: str) -> bool:
    """Whether a "one" is a number, and not that of "each one" or "One day, ..."."""
    return not (_BEFORE_PRONOUN.search(before) or (_SENTENCE_START.search(before) and _AFTER_PRONOUN.match(after)))
