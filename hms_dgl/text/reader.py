"""Cut a text into words and clauses, and find its quantities. Chinese must come with spaces between its words."""

import re
from collections.abc import Iterator
from fractions import Fraction

from hms_dgl.errors import TextError
from hms_dgl.text.number_words import find_number_words
from hms_dgl.text.numerals import BRACKETED_FRACTION, DECIMAL, Kind, read_numeral
from hms_dgl.text.problem import Clause, Language, Problem, Quantity

CLAUSE_ENDS = frozenset("，。．；？！,.;?!")

_LETTER = r"[^\W\d_]"
_TOKEN = re.compile(
    rf"""
      (?P<ordinal> \d+(?i:st|nd|rd|th)\b )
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

_Token = tuple[str, tuple[Fraction, Kind] | None]


def read_problem(text: str, language: Language) -> Problem:
    tokens = list(_digit_tokens(text))
    if not tokens:
        raise TextError("the text is empty")
    if language == "en":
        tokens = _with_number_words(tokens)
    quantities = tuple(Quantity(word, *number, position) for position, (word, number) in enumerate(tokens) if number)
    return Problem(tuple(split_clauses([word for word, _ in tokens])), quantities)


def split_clauses(words: list[str]) -> Iterator[Clause]:
    """A clause ends at a punctuation mark, which stays as its last word."""
    start = 0
    for end, word in enumerate(words, 1):
        if word in CLAUSE_ENDS or end == len(words):
            yield tuple(words[start:end])
            start = end


def _digit_tokens(text: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text):
        try:
            yield match[0], read_numeral(match[0]) if match["numeral"] else None
        except ValueError as error:
            raise TextError(str(error)) from error


def _with_number_words(tokens: list[_Token]) -> list[_Token]:
    words = [word for word, _ in tokens]
    merged = list(tokens)
    for start, end, digits in reversed(find_number_words(words)):
        merged[start:end] = [(" ".join(words[start:end]).replace(" - ", "-"), read_numeral(digits))]
    return merged
