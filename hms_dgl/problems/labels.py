"""What the equation and the answer of a typed problem mean, once its question is taken into account."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from hms_dgl.errors import ExpressionError, TextError
from hms_dgl.expressions.keys import TOLERANCE, read_key
from hms_dgl.expressions.operators import apply
from hms_dgl.expressions.restating import as_share
from hms_dgl.expressions.tree import Expression, Number, Operation, evaluate
from hms_dgl.problems.records import Record
from hms_dgl.text.problem import Language, Problem
from hms_dgl.text.unit_asked import find_asked, question_span
from hms_dgl.text.unit_mentions import Outline
from hms_dgl.text.units import words_file

_PERCENT_SIGN = re.compile("[%％﹪]")
_GREATEST_SHARE = 5  # of an equation with no 100 in it, a greater value is in percentage points


def stated_answer(record: Record) -> Fraction | None:
    try:
        return read_key(record.answer).values[0]
    except TextError:
        return None


def reaching_answer(expression: Expression, record: Record) -> Expression | None:
    """The expression, with the rounding that its writer left out of it. None if the stated answer is not its value."""
    answer, value = stated_answer(record), evaluate(expression)
    if answer is None or abs(value - answer) < TOLERANCE:
        return expression
    if answer in (value * 100, value / 100) and (_PERCENT_SIGN.search(record.answer) or "percent" in record.text):
        return expression
    units = (Fraction(1, 10) ** places for places in range(-4, 5))
    unit = next((unit for unit in units if apply("roundto", value, unit) == answer), None) if answer else None
    if unit and any(re.search(words, record.text.lower()) for words in words_file("labels")["rounding"].values()):
        return Operation("roundto", expression, Number(unit))
    for whole in _with_whole_quotient(expression):
        with suppress(ExpressionError):
            if evaluate(whole) == answer:
                return whole
    if unit and unit < 1:  # only the key is rounded
        return expression
    if abs(value - answer) < 1 and answer.denominator == 1:
        return Operation("floor" if answer < value else "ceil", expression, Number(Fraction(1)))
    return None


def _with_whole_quotient(expression: Expression) -> Iterator[Expression]:
    """With each division in turn rounded down and up, the last to be worked first."""
    if isinstance(expression, Operation):
        if expression.operator == "/":
            yield from (replace(expression, operator=rounding) for rounding in ("floor", "ceil"))
        yield from (replace(expression, left=left) for left in _with_whole_quotient(expression.left))
        yield from (replace(expression, right=right) for right in _with_whole_quotient(expression.right))


def _asks_percent(problem: Problem, language: Language) -> bool:
    outline = Outline(problem, language)
    return find_asked(outline, (), question_span(outline)).form == "percent"


def meant_expression(expression: Expression, record: Record, problem: Problem, language: Language) -> Expression:
    """Where the question asks for a percent, 75 is 75%."""
    expression = reaching_answer(expression, record) or expression
    value = evaluate(expression)
    if not _asks_percent(problem, language) or (
        _PERCENT_SIGN.search(record.answer) and value / 100 != stated_answer(record)
    ):
        return expression
    if value >= 1 and (share := as_share(expression, problem.quantities)):
        return share
    return Operation("/", expression, Number(Fraction(100))) if value > _GREATEST_SHARE else expression


def meant_key(record: Record, problem: Problem, language: Language) -> str:
    """Likewise, for a problem with no equation."""
    answer = stated_answer(record)
    if answer is None or answer < 1 or _PERCENT_SIGN.search(record.answer) or not _asks_percent(problem, language):
        return record.answer
    return f"{float(answer):.12g}%"
