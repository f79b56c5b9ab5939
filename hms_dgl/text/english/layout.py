"""Tidy typed English before its numbers are read: currencies, blanks, abbreviations and missing punctuation."""

import re

from hms_dgl.text.english.amounts import WORDS
from hms_dgl.text.traced import Traced, rules

_LAYOUT = rules(
    (r"(?<![\d.,])(\d+)€(\d\d)\b", r"\1.\2 euros"),
    (WORDS.expand(r"(?<![a-z])(?=\S{1,4} ?-?\d)(?:@currency\.? ?(?=-?\d)|\$ (?=\d))"), "$"),
    (r"(\$\d+\.\d\d)p\b", r"\1"),  # £2.50p
    (r"(?<=\d) ?€", " euros"),
    (r"(?<=\d) ?¢", " cents"),
    (r"\bno\. ?(?=\d)|#(?=\d)", "No "),
    (r"_{2,}|\( *\)|\[ *\]|□", " how many "),
    (WORDS.expand(r"\b(?=[a-z]{2,6}\.)(@abbreviation)\.(?= (?-i:[a-z\d]))"), r"\1"),
    flags=re.I,
)
_UNPUNCTUATED = rules(
    (r"\n", " . "),
    (r"(?i)(?<=\w) (?=how (?:many|much|long|far|old|tall|fast)\b|what (?:is|was|are|will)\b)", " . "),
)
_PUNCTUATED = re.compile(r"(?<![ap]\.m)(?<!\b[ap])[,.;?!](?!\d|\Z)|\.m\. [A-Z]")


def laid_out(traced: Traced) -> Traced:
    traced = traced.rewritten(_LAYOUT)
    return traced if _PUNCTUATED.search(traced.text) else traced.rewritten(_UNPUNCTUATED)
