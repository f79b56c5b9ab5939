"""Is an answer key right? A false alarm wastes a teacher's time, so any good reason for doubt withholds one."""

import math
import re
import unicodedata
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from hms_dgl.banks.key_units import Measured, as_one_measure
from hms_dgl.errors import ExpressionError, TextError
from hms_dgl.expressions.equations import read_equation
from hms_dgl.expressions.key_notation import Mark
from hms_dgl.expressions.keys import Key, read_keys
from hms_dgl.expressions.tree import Operation, evaluate
from hms_dgl.solving.solution import Solution

Verdict = Literal["agrees", "suspect", "undecided", "cannot compare"]

PLAUSIBLE = 0.001  # the least confidence of a runner-up that clears a key

_WORST_FIRST: tuple[Verdict, ...] = ("suspect", "cannot compare", "undecided", "agrees")
_ASKS_FOR_ROUNDING = re.compile(r"(?i)[约估]|保留|精确到|\b(?:about|approximately|roughly|estimate|round|nearest)\b")
_ASKS_FOR_RATIO = re.compile(r"(?i)\bratio\b|的比|之比|比是|比例尺")
_RATIO = re.compile(r"\s*(\d{1,9}) ?[:：∶比] ?([1-9]\d{0,8})\s*")
_LETTER = re.compile(
    r"(?i)\s*(?:(?:答案?是?|选|ans(?:wer)?(?: is)?|option|choice) ?:? ?)*[(\[]?([a-k])"
    r"(?:[)\].:、]+ ?(?!m\b)(.*)|(?-i:(?<=[A-K])) (.*)|。?\s*)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    reason: str | None = None


def check_key(solution: Solution, key: str, mark: Mark | None = None) -> Check:
    """`mark` is the `decimal_mark` of the key's column, if it has a plain one."""
    check = _check(solution, key, mark or ".")  # as English and Chinese write decimals
    if mark is None and check.verdict == "suspect" and _check(solution, key, ",").verdict == "agrees":
        return Check("undecided", "the key is our answer only if its comma or stop is read the other way")
    return check


def _check(solution: Solution, key: str, mark: Mark) -> Check:
    if check := _check_choices(solution, key, mark):
        return check
    if (ratio := _RATIO.fullmatch(key)) and _ASKS_FOR_RATIO.search(solution.text) and not solution.parts:
        key = f"{ratio[1]}/{ratio[2]}"
    try:
        keys = read_keys(key, mark, is_list=bool(solution.parts))
    except TextError as error:
        return Check("cannot compare", str(error))
    if solution.exact is None:
        return Check("cannot compare", solution.reason)
    if solution.parts:
        return _check_parts(solution.parts, keys)
    # A sentence may repeat the problem's numbers: "4 pens cost $6".
    given = {quantity.value for quantity in solution.quantities}
    new = [one for one in keys if float(one.value) not in given]
    if only := as_one_measure(keys) or (new[0] if len(new) == 1 and all(one.unit for one in keys) else None):
        return _check_number(solution, only)
    return Check("cannot compare", "the key has several numbers")


def _check_choices(solution: Solution, key: str, mark: Mark) -> Check | None:
    """None if the key names no option."""
    key = unicodedata.normalize("NFKC", key)
    if len(solution.parts) > 1 and len(labels := re.findall(r"\b[A-K]\b", key)) == len(solution.parts):
        return _worst([_check(part, label, mark) for part, label in zip(solution.parts, labels, strict=True)])
    if solution.choice and key.strip(" ().") == solution.choice:
        return Check("agrees")
    if not (letter := _LETTER.fullmatch(key)) or (not solution.choice and (letter[2] or letter[3])):
        return None
    if not solution.choice:
        is_open = solution.status == "unsure"
        return Check("undecided" if is_open else "cannot compare", solution.reason or "the problem has no options")
    if letter[1].lower() != solution.choice.lower():
        return _differing(solution, f"our answer is option {solution.choice}")
    check = _check(solution.changed(choice=None), rest, mark) if (rest := letter[2] or letter[3]) else None
    return check if check and check.verdict != "cannot compare" else Check("agrees")


def _check_parts(parts: list[Solution], keys: list[Key]) -> Check:
    if len(keys) == 1 and keys[0].remainder:
        keys = [Key(keys[0].value), Key(keys[0].remainder)]
    if len(keys) != len(parts):
        return Check("cannot compare", f"the problem has {len(parts)} questions, and the key has {len(keys)} numbers")
    checks = [_check_number(part, key) for part, key in zip(parts, keys, strict=True)]
    worst = _worst(checks)
    if worst.verdict == "suspect" and all(any(_agrees(part, key) for key in keys) for part in parts):
        return Check("undecided", "the key has our answers in another order")
    return worst


def _worst(checks: list[Check]) -> Check:
    place, worst = min(enumerate(checks, 1), key=lambda one: _WORST_FIRST.index(one[1].verdict))
    if worst.verdict == "agrees":
        return worst
    return Check(worst.verdict, f"part {place}: {worst.reason or 'the key differs'}")


def _agrees(solution: Solution, key: Key) -> bool:
    return _check_number(solution, key).verdict == "agrees"


def _check_number(solution: Solution, key: Key) -> Check:
    if solution.exact is None:
        return Check("cannot compare", solution.reason)
    try:
        answer = Fraction(solution.exact)
    except ValueError:  # a model that writes no expression may answer in words
        return Check("cannot compare", "our answer is no number")
    if key.remainder:
        return _check_remainder(solution, key, answer)
    if key.period:
        if not re.search(r"\d:\d\d|[时点]", solution.display or ""):
            return Check("cannot compare", "the key is a time of day, and our answer is not")
        return Check("agrees") if key.matches(answer) else _differing(solution)
    measured, plain = Measured(solution), replace(key, scale=1)
    if not key.unit and key.scale == 1 and key.matches(answer):
        return Check("agrees")
    if not (factors := measured.factors(key)):
        reason = f"the key is in {key.unit}, and our answer in {measured.unit}"
        return Check("undecided", reason) if key.matches(answer) else _differing(solution, reason)
    if any(plain.matches(answer * factor) for factor in factors):
        return Check("agrees")
    if solution.status == "solved":
        for other in solution.alternatives:
            if other.confidence >= PLAUSIBLE and any(plain.matches(Fraction(other.exact) * one) for one in factors):
                return Check("undecided", f"a runner-up reaches the key: {other.expression}")
        if _may_be_rounded(
            key.value, answer * factors[-1 if measured.unit == "%" and key.value > 1 else 0], solution.text
        ):
            return Check("undecided", "the key may be our answer, rounded")
    return _differing(solution, "the key has our number in another unit or scale" if key.matches(answer) else None)


def _check_remainder(solution: Solution, key: Key, answer: Fraction) -> Check:
    try:
        division = read_equation(solution.expression or "")
    except ExpressionError:
        division = None
    if not isinstance(division, Operation) or division.operator not in ("/", "floor", "mod", "ceil"):
        if key.matches(answer) or answer == key.value:
            return Check("undecided", "the key has a remainder, and our working has no divisor to try it by")
        return _differing(solution)
    quotient, remainder = divmod(evaluate(division.left), evaluate(division.right))
    if quotient != key.value or remainder != key.remainder:
        return _differing(solution, f"the division gives {quotient} r {remainder}")
    if division.operator == "ceil":
        return Check("undecided", "the key's division is ours, but we round it up")
    return Check("agrees")


def _differing(solution: Solution, reason: str | None = None) -> Check:
    return Check("suspect", reason) if solution.status == "solved" else Check("undecided", solution.reason)


def _may_be_rounded(value: Fraction, answer: Fraction, text: str) -> bool:
    """Buses come whole, and an estimate ends in zeros."""
    if value.denominator > 1 or not value:
        return False
    zeros = len(str(value)) - len(str(value).rstrip("0")) if _ASKS_FOR_ROUNDING.search(text) else 0
    return value in (math.floor(answer), math.ceil(answer)) or bool(zeros and abs(value - answer) <= 10**zeros / 2)
