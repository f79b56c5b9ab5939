"""Is an answer key right? A false alarm wastes a teacher's time, so any good reason for doubt withholds one."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from hms_dgl.errors import TextError
from hms_dgl.expressions.keys import Key, read_key
from hms_dgl.solving.solution import Solution

Verdict = Literal["agrees", "suspect", "undecided", "cannot compare"]

PLAUSIBLE = 0.001  # the least confidence of a runner-up that clears a key

_ASKS_FOR_PERCENT = re.compile(
    r"(?i)百分之[几多]|多少 ?[%％]|(?:what|how many) (?:is the )?per ?cent|[率比][是为=]?多少"
)
_ASKS_FOR_ROUNDING = re.compile(r"(?i)[约估]|保留|精确到|\b(?:about|approximately|roughly|estimate|round|nearest)\b")


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    reason: str | None = None


def check_key(solution: Solution, key: str) -> Check:
    try:
        stated = read_key(key)
    except TextError as error:
        return Check("cannot compare", str(error))
    if solution.exact is None:
        return Check("cannot compare", solution.reason)
    answer = Fraction(solution.exact)
    if stated.matches(answer) or (_ASKS_FOR_PERCENT.search(solution.text) and stated.matches(100 * answer)):
        return Check("agrees")
    if solution.status != "solved":
        return Check("undecided", solution.reason)
    for other in solution.alternatives:
        if other.confidence >= PLAUSIBLE and stated.matches(Fraction(other.exact)):
            return Check("undecided", f"a runner-up reaches the key: {other.expression}")
    if _may_be_rounded(stated, answer, solution.text):
        return Check("undecided", "the key may be our answer, rounded")
    return Check("suspect")


def _may_be_rounded(key: Key, answer: Fraction, text: str) -> bool:
    """Buses come whole, and an estimate ends in zeros."""
    value = key.values[0]
    if value.denominator > 1 or key.remainder:
        return False
    zeros = len(str(value)) - len(str(value).rstrip("0")) if value and _ASKS_FOR_ROUNDING.search(text) else 0
    return value in (math.floor(answer), math.ceil(answer)) or bool(zeros and abs(value - answer) <= 10**zeros / 2)
