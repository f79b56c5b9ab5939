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
from hms_dgl.text.numerals import write_value
from hms_dgl.text.phrases import in_either_language
from hms_dgl.text.reasons import Reason

Verdict = Literal["agrees", "suspect", "undecided", "cannot compare"]

PLAUSIBLE = 0.001  # the least confidence of a runner-up that clears a key

_WORST_FIRST: tuple[Verdict, ...] = ("suspect", "cannot compare", "undecided", "agrees")
_ASKS_FOR_ROUNDING = in_either_language("keys", "asks_for_rounding")
_ASKS_FOR_RATIO = in_either_language("keys", "asks_for_ratio")
_CURRENCY = re.compile(r"[£€₹]|\$(?=\d[\d,.]*+(?![^$]*\$))")  # two dollar signs may enclose LaTeX
_RATIO = re.compile(r"\s*(\d{1,9}) ?[:：∶比] ?([1-9]\d{0,8})\s*")
_LETTER = re.compile(
    r"(?i)\s*(?:(?:答案?是?|选|ans(?:wer)?(?: is)?|option|choice) ?:? ?){0,2}[(\[]?([a-k])"
    r"(?:[)\].:、]+ ?(?!m\b)(.*)|(?-i:(?<=[A-K])) (.*)|。?\s*)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    cause: Reason | None = None

    @property
    def reason(self) -> str | None:
        return str(self.cause) if self.cause else None


def check_key(solution: Solution, key: str, mark: Mark | None = None) -> Check:
    """`mark` is the `decimal_mark` of the key's column, if it has a plain one."""
    check = _check(solution, key, mark or ".")  # as English and Chinese write decimals
    if mark is None and check.verdict == "suspect" and _check(solution, key, ",").verdict == "agrees":
        return Check("undecided", Reason("key_other_separator"))
    theirs, ours = _CURRENCY.findall(key), _CURRENCY.findall(solution.text)
    if check.verdict == "agrees" and theirs and ours and theirs[-1] not in ours:
        return Check("undecided", Reason("key_other_kind", key_unit=theirs[-1], unit=ours[0]))
    return check


def _check(solution: Solution, key: str, mark: Mark) -> Check:
    if check := _check_choices(solution, key, mark):
        return check
    if (ratio := _RATIO.fullmatch(key)) and _ASKS_FOR_RATIO.search(solution.text) and not solution.parts:
        key = f"{ratio[1]}/{ratio[2]}"
    try:
        keys = read_keys(key, mark, is_list=bool(solution.parts))
    except TextError as error:
        return Check("cannot compare", Reason.of(error))
    if solution.exact is None:
        return Check("cannot compare", _doubt(solution))
    if solution.parts:
        return _check_parts(solution.parts, keys)
    # A sentence may repeat the problem's numbers: "4 pens cost $6".
    given = {quantity.value for quantity in solution.quantities}
    new = [one for one in keys if float(one.value) not in given]
    if only := as_one_measure(keys) or (new[0] if len(new) == 1 and all(one.unit for one in keys) else None):
        return _check_number(solution, only)
    return Check("cannot compare", Reason("key_several_numbers"))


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
        return Check("undecided" if is_open else "cannot compare", _doubt(solution) or Reason("key_no_options"))
    if letter[1].lower() != solution.choice.lower():
        return _differing(solution, Reason("key_other_option", choice=solution.choice))
    check = _check(solution.changed(choice=None), rest, mark) if (rest := letter[2] or letter[3]) else None
    return check if check and check.verdict != "cannot compare" else Check("agrees")


def _check_parts(parts: list[Solution], keys: list[Key]) -> Check:
    if len(keys) == 1 and keys[0].remainder:
        keys = [Key(keys[0].value), Key(keys[0].remainder)]
    if len(keys) != len(parts):
        return Check("cannot compare", Reason("key_part_count", questions=len(parts), numbers=len(keys)))
    checks = [_check_number(part, key) for part, key in zip(parts, keys, strict=True)]
    worst = _worst(checks)
    if worst.verdict == "suspect" and all(any(_agrees(part, key) for key in keys) for part in parts):
        return Check("undecided", Reason("key_other_order"))
    return worst


def _worst(checks: list[Check]) -> Check:
    place, worst = min(enumerate(checks, 1), key=lambda one: _WORST_FIRST.index(one[1].verdict))
    return Check("suspect", Reason("key_part_differs", part=place)) if worst.verdict == "suspect" else worst


def _agrees(solution: Solution, key: Key) -> bool:
    return _check_number(solution, key).verdict == "agrees"


def _check_number(solution: Solution, key: Key) -> Check:
    if solution.exact is None:
        return Check("cannot compare", _doubt(solution))
    try:
        answer = Fraction(solution.exact)
    except ValueError:  # a model that writes no expression may answer in words
        return Check("cannot compare", Reason("key_answer_in_words"))
    if key.remainder:
        return _check_remainder(solution, key, answer)
    if key.period:
        if not re.search(r"\d:\d\d|[时点]", solution.display or ""):
            return Check("cannot compare", Reason("key_is_time"))
        return Check("agrees") if key.matches(answer) else _differing(solution)
    measured, plain = Measured(solution), replace(key, scale=1)
    if not key.unit and key.scale == 1 and key.matches(answer):
        return Check("agrees")
    if not (factors := measured.factors(key)):
        reason = Reason("key_other_kind", key_unit=key.unit, unit=measured.unit)
        return Check("undecided", reason) if key.matches(answer) else _differing(solution, reason)
    if any(plain.matches(answer * factor) for factor in factors):
        return Check("agrees")
    if solution.status == "solved":
        for other in solution.alternatives:
            if other.confidence >= PLAUSIBLE and any(plain.matches(Fraction(other.exact) * one) for one in factors):
                return Check("undecided", Reason("key_runner_up", expression=other.expression))
        if _may_be_rounded(
            key.value, answer * factors[-1 if measured.unit == "%" and key.value > 1 else 0], solution.text
        ):
            return Check("undecided", Reason("key_rounded"))
    return _differing(solution, Reason("key_other_unit") if key.matches(answer) else None)


def _check_remainder(solution: Solution, key: Key, answer: Fraction) -> Check:
    try:
        division = read_equation(solution.expression or "")
    except ExpressionError:
        division = None
    if not isinstance(division, Operation) or division.operator not in ("/", "floor", "mod", "ceil"):
        if key.matches(answer) or answer == key.value:
            return Check("undecided", Reason("key_no_divisor"))
        return _differing(solution)
    quotient, remainder = divmod(evaluate(division.left), evaluate(division.right))
    if quotient != key.value or remainder != key.remainder:
        return _differing(solution, Reason("key_other_remainder", quotient=quotient, remainder=write_value(remainder)))
    if division.operator == "ceil":
        return Check("undecided", Reason("key_rounded_up"))
    return Check("agrees")


def _doubt(solution: Solution) -> Reason | None:
    if solution.reason_code:
        return Reason(solution.reason_code, **solution.reason_parameters)
    return Reason("unreadable", cause=solution.reason) if solution.reason else None


def _differing(solution: Solution, reason: Reason | None = None) -> Check:
    return Check("suspect", reason) if solution.status == "solved" else Check("undecided", _doubt(solution))


def _may_be_rounded(value: Fraction, answer: Fraction, text: str) -> bool:
    """Buses come whole, and an estimate ends in zeros."""
    if value.denominator > 1 or not value:
        return False
    zeros = len(str(value)) - len(str(value).rstrip("0")) if _ASKS_FOR_ROUNDING.search(text) else 0
    return value in (math.floor(answer), math.ceil(answer)) or bool(zeros and abs(value - answer) <= 10**zeros / 2)
