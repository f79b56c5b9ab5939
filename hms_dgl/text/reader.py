"""Cut a tidy text into words and clauses, and find its quantities. `typed.py` tidies text as people type it."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from hms_dgl.errors import TextError
from hms_dgl.text.number_words import find_number_words
from hms_dgl.text.numerals import BRACKETED_FRACTION, DECIMAL, Kind, read_numeral
from hms_dgl.text.problem import Clause, Language, Problem, Quantity
from hms_dgl.text.reasons import Reason

CLAUSE_ENDS = frozenset("，。．；？！,.;?!")

_LETTER = r"[^\W\d_]"
_TOKEN = re.compile(
    rf"""
      [A-Za-z]++(?=[ ,?])                              # most words, first for speed
    | (?P<ordinal> \d+(?i:st|nd|rd|th)\b )
    | (?P<numeral>
        (?: (?<![A-Za-z\d%)\]]) [-−] )?                # a sign, but not the dash of 3-5
        (?: {BRACKETED_FRACTION}
          | (?: \d+[ ] )? \d+/\d+ (?!\.\d)
          | (?! (?<=\S)(?<![$(-])\. ) {DECIMAL} (?: [ ]?[%％] )?   # the stop of "left.5 more" starts no decimal
        ) )
    | (?P<abbreviation> \b(?: (?i:mrs?|ms|dr|prof|mt|jr|vs)\. | St\. | (?:[A-Za-z]\.){{2,}} ) )
    | (?P<name> [A-Za-z]+\d+ (?![\d.]?\d) )            # mp3, and the m2 of an area
    | (?P<word> {_LETTER}+?(?=n['’]t\b) | n['’]t\b | ['’](?:s|re|ve|ll|d|m)\b | {_LETTER}+ | \S )
    """,
    re.VERBOSE,
)


class Token(NamedTuple):
    word: str
    number: tuple[Fraction, Kind] | None
    start: int


def read_problem(text: str, language: Language) -> Problem:
    """Chinese must come with spaces between its words."""
    tokens = list(digit_tokens(text))
    return problem_of(_with_number_words(tokens) if language == "en" else tokens)


def problem_of(tokens: Sequence[Token]) -> Problem:
    if not tokens:
        raise TextError(Reason("empty"))
    quantities = tuple(Quantity(word, *number, place) for place, (word, number, _) in enumerate(tokens) if number)
    return Problem(tuple(split_clauses([token.word for token in tokens])), quantities)


def split_clauses(words: list[str]) -> Iterator[Clause]:
    """A clause ends at a punctuation mark, which stays as its last word."""
    start = 0
    for end, word in enumerate(words, 1):
        if word in CLAUSE_ENDS or end == len(words):
            yield tuple(words[start:end])
            start = end


def digit_tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        try:
            yield Token(match[0], read_numeral(match[0]) if match.lastgroup == "numeral" else None, match.start())
        except ValueError as error:
            raise TextError(*error.args) from error


def _with_number_words(tokens: list[Token]) -> list[Token]:
    words = [token.word for token in tokens]
    merged = list(tokens)
    for start, end, digits in reversed(find_number_words(words)):
        word = " ".join(words[start:end]).replace(" - ", "-")
        merged[start:end] = [Token(word, read_numeral(digits), tokens[start].start)]
    return merged
