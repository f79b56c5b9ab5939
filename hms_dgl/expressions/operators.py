"""The table of operators. Each takes two operands, as the decoder needs, and a new one is one entry here."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from operator import add, mod, mul, sub, truediv
from typing import Literal

from hms_dgl.errors import ExpressionError

MAX_BITS = 1000  # of a numerator or denominator, so that every value also fits a float


@dataclass(frozen=True)
class Operator:
    symbol: str  # in templates, equations and saved models
    compute: Callable[[Fraction, Fraction], Fraction]
    acts_as: Literal["sum", "product", "quotient", "power", "first"]  # on units; the last keeps its first operand's
    rank: int = 0  # how tightly an infix sign binds; 0 for one that is written as a call, such as gcd(4, 6)
    around: str = ""  # for a call such as floor(7 / 2), the sign between its operands
    lowers: bool = False  # whether a greater second operand gives less
    commutes: bool = False
    inverse: str = ""  # what undoes it, given its second operand
    sign: str = ""  # as people write it, if not as its symbol
    # As a pupil works it. {division} is that of a by b with its remainder, and {quotient} the whole part.
    steps: tuple[str, ...] = ("{a} {sign} {b} {equals} {value}",)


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


def _of_whole_numbers(function: Callable[[int, int], int]) -> Callable[[Fraction, Fraction], Fraction]:
    def compute(left: Fraction, right: Fraction) -> Fraction:
        if left.denominator > 1 or right.denominator > 1:
            raise ExpressionError(f"{function.__name__} needs whole numbers")
        return Fraction(function(left.numerator, right.numerator))

    return compute


def _rounded(value: Fraction, unit: Fraction) -> Fraction:
    """A half goes away from zero, as at school."""
    size = math.floor(abs(value / unit) + Fraction(1, 2)) * abs(unit)
    return size if value >= 0 else -size


_CALL = ("{sign}({a}, {b}) {equals} {value}",)
OPERATORS = {
    operator.symbol: operator
    for operator in (
        Operator("+", add, "sum", rank=1, commutes=True, inverse="-"),
        Operator("-", sub, "sum", rank=1, lowers=True, inverse="+"),
        Operator("*", mul, "product", rank=2, commutes=True, inverse="/", sign="×"),
        Operator("/", truediv, "quotient", rank=2, lowers=True, inverse="*", sign="÷"),
        Operator("^", _power, "power", rank=3),
        Operator(
            "floor",
            lambda a, b: Fraction(a // b),
            "quotient",
            around="/",
            lowers=True,
            sign="⌊÷⌋",
            steps=("{division}",),
        ),
        Operator(
            "ceil",
            lambda a, b: Fraction(-(-a // b)),
            "quotient",
            around="/",
            lowers=True,
            sign="⌈÷⌉",
            steps=("{division}", "{quotient} + 1 = {value}"),
        ),
        Operator("mod", mod, "first", lowers=True, steps=("{division}",)),
        Operator("min", min, "sum", commutes=True, steps=_CALL),
        Operator("max", max, "sum", commutes=True, steps=_CALL),
        Operator("gcd", _of_whole_numbers(math.gcd), "sum", commutes=True, sign="GCD", steps=_CALL),
        Operator("lcm", _of_whole_numbers(math.lcm), "sum", commutes=True, sign="LCM", steps=_CALL),
        Operator("roundto", _rounded, "first", sign="≈", steps=("{a} ≈ {value}",)),
    )
}
PAPER_OPERATORS = ("+", "-", "*", "/", "^")


def apply(symbol: str, left: Fraction, right: Fraction) -> Fraction:
    """One exact step of arithmetic. Only an irrational root is rounded, to a float's precision."""
    if symbol not in OPERATORS:
        raise ExpressionError(f"unknown operator {symbol!r}")
    try:
        value = OPERATORS[symbol].compute(left, right)
    except ZeroDivisionError:
        raise ExpressionError("division by zero") from None
    if _bits(value) > MAX_BITS:
        raise ExpressionError("a value is too large")
    return value
