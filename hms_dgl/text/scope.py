"""Which problems a model takes on: those that ask for one number, and give all that is needed in their text."""

import re

from hms_dgl.errors import TextError
from hms_dgl.text.phrases import phrases
from hms_dgl.text.reasons import Reason
from hms_dgl.text.typed import Reading

MAX_QUANTITIES = 40
MAX_CLAUSES = 60

# A table that was typed out: numbers in a list after a colon, or on lines of their own.
_ROWS = re.compile(r"[:：\n](?:[^\d.。?？]{0,40}+\d[\d.]*+){3}|\n[^\d\n]*+\d.*+\n[^\d\n]*+\d")


def check_scope(reading: Reading) -> None:
    problem, words, text = reading.problem, phrases("scope", reading.language), reading.plain_text
    pointer = words.points_to_figure.search(text)
    if pointer and not (words.table.search(pointer[0]) and _ROWS.search(text, pointer.end())):
        raise TextError(Reason("needs_figure"))
    if not problem.quantities and not problem.times:
        raise TextError(Reason("needs_figure" if mentions_figure(reading) else "no_numbers"))
    if len(problem.quantities) > MAX_QUANTITIES:
        raise TextError(Reason("too_many_quantities", count=len(problem.quantities), limit=MAX_QUANTITIES))
    if len(problem.clauses) > MAX_CLAUSES:
        raise TextError(Reason("too_many_clauses", count=len(problem.clauses), limit=MAX_CLAUSES))


def mentions_figure(reading: Reading) -> bool:
    """As "The graph shows" does, which may or may not go on to say what it shows."""
    return bool(phrases("scope", reading.language).may_mean_figure.search(reading.plain_text))


def asks_for_a_number(reading: Reading) -> bool:
    """A time of day is one, where the text has another to count from."""
    words, text = phrases("scope", reading.language), reading.tidy_text
    return bool(words.asks_for_a_number.search(text) or (reading.problem.times and words.asks_for_a_time.search(text)))


def reckons_with_times(reading: Reading) -> bool:
    """Whether its times of day are likely to be more than scenery."""
    times = reading.problem.times
    return len(times) > 1 or bool(
        times and phrases("scope", reading.language).asks_for_a_time.search(reading.tidy_text)
    )
