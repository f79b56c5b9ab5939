"""Expression trees: their exact value, and their infix form."""

from dataclasses import dataclass, field
from fractions import Fraction

from hms_dgl.errors import ExpressionError
from hms_dgl.text.numerals import write_value

OPERATORS = ("+", "-", "*", "/", "^")
PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}
MAX_BITS = 1000  # of a numerator or denominator, so that every value also fits a float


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


def apply(operator: str, left: Fraction, right: Fraction) -> Fraction:
    """One exact step of arithmetic. Only an irrational root is rounded, to a float's precision."""
    try:
        match operator:
            case "+":
                value = left + right
            case "-":
                value = left - right
            case "*":
                value = left * right
            case "/":
                value = left / right
            case _:
                value = _power(left, right)
    except ZeroDivisionError:
        raise ExpressionError("division by zero") from None
    if _bits(value) > MAX_BITS:
        raise ExpressionError("a value is too large")
    return value


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if abs(exponent) * (_bits(base) - 1) > MAX_BITS or abs(exponent) > MAX_BITS:
        raise ExpressionError("a power is too large")
    if exponent.denominator == 1:
        return base**exponent.numerator
    if base < 0:
        raise ExpressionError("a root of a negative number")
    if exponent.denominator <= _bits(base):
        root = Fraction(*(round(part ** (1 / exponent.denominator)) for part in base.as_integer_ratio()))
        if root**exponent.denominator == base:
            return root**exponent.numerator
    try:
        return Fraction(float(base) ** float(exponent))
    except OverflowError:
        raise ExpressionError("a power is too large") from None


def to_infix(expression: Expression) -> str:
    """Write with the fewest brackets that keep the tree. A fraction is `(3/4)`, and a division `3 / 4`."""
    if isinstance(expression, Number):
        return _write_number(expression)
    operator, left, right = expression.operator, expression.left, expression.right
    rank = PRECEDENCE[operator]
    groups_rightwards = operator == "^"
    return f"{_operand(left, rank + groups_rightwards)} {operator} {_operand(right, rank + (not groups_rightwards))}"


def steps_of(expression: Expression) -> list[str]:
    """One operation a line, such as `4 + 3 = 7`, in the order that they are worked."""
    if isinstance(expression, Number):
        return []
    sides = expression.left, expression.right
    left, right = (side if isinstance(side, Number) else Number(evaluate(side)) for side in sides)
    step = f"{to_infix(Operation(expression.operator, left, right))} = {write_value(evaluate(expression))}"
    return [*steps_of(expression.left), *steps_of(expression.right), step]


def _operand(expression: Expression, lowest_bare_rank: int) -> str:
    text = to_infix(expression)
    if isinstance(expression, Operation) and PRECEDENCE[expression.operator] < lowest_bare_rank:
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
