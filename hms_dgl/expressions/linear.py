"""Solve an equation for its unknown, as an expression over the equation's own numbers."""

from dataclasses import dataclass
from fractions import Fraction

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.tree import Expression, Number, Operation, evaluate

_ZERO, _ONE = Number(Fraction(0)), Number(Fraction(1))


@dataclass(frozen=True)
class Unknown:
    """The x."""


@dataclass(frozen=True)
class OpenOperation:
    """An operation with the unknown somewhere under it."""

    operator: str
    left: "Side"
    right: "Side"


Side = Expression | Unknown | OpenOperation


def combine(operator: str, left: Side, right: Side) -> Side:
    if isinstance(left, Expression) and isinstance(right, Expression):
        return Operation(operator, left, right)
    return OpenOperation(operator, left, right)


def solve(left: Side, right: Side) -> Expression:
    if isinstance(left, Expression):
        left, right = right, left
    # While the unknown is in one place, undo the operation around it, as a pupil would.
    while isinstance(right, Expression) and isinstance(left, OpenOperation) and OPERATORS[left.operator].inverse:
        operator, first, second = left.operator, left.left, left.right
        if isinstance(second, Expression):
            left, right = first, Operation(OPERATORS[operator].inverse, right, second)
        elif not isinstance(first, Expression):
            break
        elif OPERATORS[operator].commutes:
            left, right = second, Operation(OPERATORS[operator].inverse, right, first)
        else:
            left, right = second, Operation(operator, first, right)
    if isinstance(left, Unknown) and isinstance(right, Expression):
        return right
    (left_slope, left_offset), (right_slope, right_offset) = _line(left), _line(right)
    slope = _simplified("-", left_slope, right_slope)
    if evaluate(slope) == 0:
        raise ExpressionError("the unknown cancels out")
    return _simplified("/", _simplified("-", right_offset, left_offset), slope)


def _line(side: Side) -> tuple[Expression, Expression]:
    """The a and b of a side that equals a x + b."""
    if isinstance(side, Expression):
        return _ZERO, side
    if isinstance(side, Unknown):
        return _ONE, _ZERO
    operator, left, right = side.operator, side.left, side.right
    if operator in "+-":
        (a, b), (c, d) = _line(left), _line(right)
        return _simplified(operator, a, c), _simplified(operator, b, d)
    if operator == "*" and isinstance(left, Expression):
        left, right = right, left
    if operator in "*/" and isinstance(right, Expression):
        a, b = _line(left)
        return _simplified(operator, a, right), _simplified(operator, b, right)
    raise ExpressionError("not linear in its unknown")


def _simplified(operator: str, left: Expression, right: Expression) -> Expression:
    """Leave out the zeros and ones that `_line` brought in, but never one that the equation had."""
    if right is (_ZERO if operator in "+-" else _ONE):
        return left
    if left is _ZERO and operator != "-":
        return right if operator == "+" else _ZERO
    if left is _ONE and operator == "*":
        return right
    return Operation(operator, left, right)
