"""Expression trees: their exact value, and their infix form."""

from dataclasses import dataclass, field
from fractions import Fraction

from hms_dgl.expressions.operators import OPERATORS, apply
from hms_dgl.text.numerals import write_value


@dataclass(frozen=True, slots=True)
class Number:
    value: Fraction
    text: str = field(default="", compare=False)  # as it was written, if it was


@dataclass(frozen=True, slots=True)
class Operation:
    operator: str
    left: "Expression"
    right: "Expression"


Expression = Number | Operation


def evaluate(expression: Expression) -> Fraction:
    if isinstance(expression, Number):
        return expression.value
    return apply(expression.operator, evaluate(expression.left), evaluate(expression.right))


def to_infix(expression: Expression) -> str:
    """Write with the fewest brackets that keep the tree. A fraction is `(3/4)`, and a division `3 / 4`."""
    if isinstance(expression, Number):
        return _write_number(expression)
    operator, left, right = OPERATORS[expression.operator], expression.left, expression.right
    if operator.around:
        return f"{operator.symbol}({to_infix(Operation(operator.around, left, right))})"
    if not operator.rank:
        return f"{operator.symbol}({to_infix(left)}, {to_infix(right)})"
    rank, rightwards = operator.rank, operator.acts_as == "power"
    return f"{_operand(left, rank + rightwards)} {operator.symbol} {_operand(right, rank + (not rightwards))}"


def _operand(expression: Expression, lowest_bare_rank: int) -> str:
    text = to_infix(expression)
    if isinstance(expression, Operation) and 0 < OPERATORS[expression.operator].rank < lowest_bare_rank:
        return f"({text})"
    return text


def _write_number(number: Number) -> str:
    size = abs(number.value)
    if number.text.endswith(("%", "％")) and "/" not in (hundredths := write_value(size * 100)):
        text = f"{hundredths}%"
    elif "/" in number.text and size.denominator > 1:
        text = str(size)
    else:
        text = write_value(size)
    if "/" in text:
        text = f"({text})"
    return f"(-{text})" if number.value < 0 else text
