"""The algebra of units. A text seldom fixes a number's unit, so a value has a set of readings, or None for any."""

import math
from collections.abc import Set
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.text.units import Unit

# The exponents of all the kinds in one integer, so that a product of units is a sum.
_POWERS = {"length": 1, "area": 2, "volume": 3, "mass": 1 << 8, "time": 1 << 16, "money": 1 << 24, "count": 0}
_SECONDS_IN_A_MONTH = 365 * 86400 // 12
_SLACK = 105  # a tenth, since a month is four weeks and also 31 days
_MOST_READINGS = 400

Scale = tuple[int, int]  # a unit's powers, and thousandths of its size's natural logarithm
PURE = (0, 0)


class Term(NamedTuple):
    readings: Set[Scale] | None  # empty once unlike things have been added
    bare: bool = False  # made of constants alone, so it takes the unit of what it is added to: 24 - 8, 180 - 75
    number: Fraction | None = None  # of a leaf that may be a constant


@cache
def scale_of(unit: Unit) -> Scale:
    return _POWERS[unit.kind], _logarithm(unit.size * (_SECONDS_IN_A_MONTH if unit.root == "month" else 1))


def converting(factor: Fraction | int) -> Scale:
    """To multiply by 60 is to count in a unit that is a sixtieth."""
    return 0, -_logarithm(factor)


def shared(left: Set[Scale], right: Set[Scale]) -> set[Scale]:
    """The readings under which two values may be added."""
    return {(a, b) for a, b in left for c, d in right if a == c and -_SLACK < b - d < _SLACK}


def product(left: Set[Scale], right: Set[Scale], exponent: int = 1) -> set[Scale]:
    """Of the left, and the right to that power."""
    return {(a + exponent * c, b + exponent * d) for a, b in left for c, d in right}


def joined(symbol: str, left: Term, right: Term) -> Term:
    acts_as, bare = OPERATORS[symbol].acts_as, left.bare and right.bare
    if any(side.readings is not None and not side.readings for side in (left, right)):
        return Term(set())
    if acts_as in ("sum", "first"):
        if bare:
            return Term(None, bare)
        if left.bare or (left.readings is None and acts_as == "sum"):
            return Term(right.readings if not right.bare else None)
        if right.bare or right.readings is None or left.readings is None or acts_as == "first":
            return Term(left.readings)
        return Term(shared(left.readings, right.readings))
    if left.readings is None:
        return Term(None, bare)
    if acts_as == "power":
        return Term(product({PURE}, left.readings, int(right.number or 0)) if right.number in (2, 3) else None, bare)
    if right.readings is None or len(left.readings) * len(right.readings) > _MOST_READINGS:
        return Term(None, bare)
    return Term(product(left.readings, right.readings, 1 if acts_as == "product" else -1), bare)


def _logarithm(value: Fraction | int) -> int:
    return round(1000 * math.log(value))
