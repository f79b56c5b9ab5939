"""Say an expression, as people write it, in the numbers that the reader finds in its text. The value never changes.

A solution's writer has `x / 2` for half, `1.2` for 20% more and `3 * 12` for three dozen. A model that learned those
would learn to ignore the words.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, permutations
from typing import NamedTuple

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.alignment import as_division
from hms_dgl.expressions.tree import Expression, Number, Operation, evaluate
from hms_dgl.text.problem import Quantity

_ONE = Number(Fraction(1))
# What pupils know by heart, which is never taken for a number that the writer worked out.
_KNOWN = {*map(Fraction, [*range(13), 16, 24, 25, 30, 31, 52, 60, 90, 100, 180, 360, 365, 1000, 3600, 10_000, "3.14"])}
_MOST_TO_COMBINE = 12  # quantities; among more, some pair gives any number


class _Factor(NamedTuple):
    expression: Expression
    power: int  # -1 for a divisor


def restated(expression: Expression, quantities: Sequence[Quantity]) -> Expression:
    expression = _with_divisions(expression, {one.value for one in quantities if one.kind == "fraction"})
    return _Restating(expression, quantities).said(expression)


def as_share(points: Expression, quantities: Sequence[Quantity]) -> Expression | None:
    """A hundredth of an expression that counts in percentage points, with no new number: `a / b` of `a / b * 100`."""
    if isinstance(points, Number):
        share = points.value / 100
        return (
            Number(share) if share == 1 or any(q.kind == "percent" and q.value == share for q in quantities) else None
        )
    left, right = as_share(points.left, quantities), as_share(points.right, quantities)
    match points.operator:
        case "+" | "-" | "min" | "max" if left and right:
            return Operation(points.operator, left, right)
        case "*" if right:
            return points.left if right == _ONE else Operation("*", points.left, right)
        case "*" if left == _ONE:
            return points.right
        case "*" | "/" if left:
            return Operation(points.operator, left, points.right)
        case "roundto" if left:
            return Operation("roundto", left, Number(evaluate(points.right) / 100))
    return None


class _Restating:
    def __init__(self, whole: Expression, quantities: Sequence[Quantity]) -> None:
        self._quantities = quantities
        self._found = {one.value for one in quantities}
        self._stated = sorted({one.value for one in quantities if not one.implied})
        self._fractions = {one.value for one in quantities if one.kind == "fraction"}
        self._shares = self._fractions | {one.value for one in quantities if one.kind == "percent"}
        # That the writer seems not to use a number is the sign that it hides in the expression.
        coins = (one.value for one in quantities if one.implied == "coins")
        self._spare = {*self._stated, *self._shares, *coins} - set(_leaves(whole))

    def said(self, expression: Expression) -> Expression:
        if isinstance(expression, Number):
            return expression if expression.value in self._found else self._worked_out(expression)
        if expression.operator == "roundto":
            return Operation("roundto", self.said(expression.left), expression.right)
        value, is_product = evaluate(expression), expression.operator in ("*", "/")
        if (is_product or value in self._shares) and (whole := self._as_one(list(_leaves(expression)), value)):
            return whole
        if is_product:
            factors = list(_factors(expression))
            if (better := self._regrouped(factors)) != factors:
                return _product([_Factor(self.said(one), power) for one, power in better])
        return Operation(expression.operator, self.said(expression.left), self.said(expression.right))

    def _as_one(self, numbers: Sequence[Fraction], value: Fraction) -> Number | None:
        """The quantity that these numbers make together, as 3 and 12 make the 36 of three dozen."""
        missing = [number not in (self._stated if value in self._shares else self._found) for number in numbers]
        is_meant = (value in self._spare and any(missing)) or (value in self._shares and all(missing))
        is_plain = len(numbers) == 2 or all(missing)
        return Number(value) if is_meant and is_plain and value not in numbers else None

    def _regrouped(self, factors: list[_Factor]) -> list[_Factor]:
        """Until nothing changes: `/ 3 * 2` becomes 2/3, `* 20 / 100` 20%, `/ 2` a half, and `* 0.25` `/ 4`."""
        numbers = {at: one.value for at, (one, _) in enumerate(factors) if isinstance(one, Number) and one.value}
        powered = {at: value ** factors[at].power for at, value in numbers.items()}

        def changed(places: dict[int, _Factor | None]) -> list[_Factor]:
            return self._regrouped([new for at, old in enumerate(factors) if (new := places.get(at, old))])

        for first, second in combinations(numbers, 2):
            for power in (1, -1):
                value = (powered[first] * powered[second]) ** power
                is_share = value in self._shares or factors[first].power == factors[second].power
                if is_share and (joined := self._as_one([numbers[first], numbers[second]], value)):
                    return changed({first: _Factor(joined, power), second: None})
        for hundred in (at for at in numbers if powered[at] == Fraction(1, 100)):
            for at, (one, power) in enumerate(factors):
                if at != hundred and power == 1 and (share := self._in_shares(one)):
                    return changed({at: _Factor(share, 1), hundred: None})
        for at, value in numbers.items():
            is_missing, power = value not in self._stated, factors[at].power
            if value == 1 and is_missing and any(one.power == 1 for one in factors[:at] + factors[at + 1 :]):
                return changed({at: None})
            shares = self._shares if is_missing else self._fractions if power == -1 else set()
            if value > 1 and 1 / value in self._spare & shares:
                return changed({at: _Factor(Number(1 / value), -power)})
            if value not in self._found and 0 < value < 1 and 1 / value in _KNOWN and not self._derivations(value):
                return changed({at: _Factor(Number(1 / value), -power)})
        return factors

    def _in_shares(self, points: Expression) -> Expression | None:
        if isinstance(points, Number):
            share = Number(points.value / 100)
            return share if points.value not in self._found and self._complement(share.value) else None
        return as_share(points, self._quantities)

    def _complement(self, value: Fraction) -> Expression | None:
        for operator, share in (("-", 1 - value), ("+", value - 1)):
            if share in self._shares and share < 1 + (value not in _KNOWN):
                return Operation(operator, _ONE, Number(share))
        return None

    def _worked_out(self, number: Number) -> Expression:
        ways = [] if number.value in _KNOWN else self._derivations(number.value)
        return ways[0] if len(ways) == 1 else number

    def _derivations(self, value: Fraction) -> list[Expression]:
        """The ways to a number that the writer took in their head, of the simplest sort that has any."""
        if complement := self._complement(value):
            return [complement]
        for scale in (100, 10, 1000, 10**4, 10**6, 10**8):
            for operator, quantity in (("/", value * scale), ("*", value / scale)):
                if quantity in self._spare or (quantity in self._stated and scale == 100 and value.denominator > 10):
                    return [Operation(operator, Number(quantity), Number(Fraction(scale)))]
        ways: list[Expression] = []
        for left, right in permutations(self._stated if len(self._stated) <= _MOST_TO_COMBINE else (), 2):
            for operator in "+-*/" if left > right else "/":
                with suppress(ExpressionError):
                    way = Operation(operator, Number(left), Number(right))
                    if {left, right} & self._spare and evaluate(way) == value:
                        ways.append(way)
        return ways


def _with_divisions(expression: Expression, fractions: set[Fraction]) -> Expression:
    if isinstance(expression, Number):
        is_division = "/" in expression.text and expression.value not in fractions
        return as_division(expression) if is_division else Number(expression.value)
    sides = (_with_divisions(side, fractions) for side in (expression.left, expression.right))
    return Operation(expression.operator, *sides)


def _leaves(expression: Expression) -> Iterator[Fraction]:
    if isinstance(expression, Number):
        yield expression.value
    else:
        yield from _leaves(expression.left)
        yield from _leaves(expression.right)


def _factors(expression: Expression, power: int = 1) -> Iterator[_Factor]:
    if isinstance(expression, Operation) and expression.operator in ("*", "/"):
        yield from _factors(expression.left, power)
        yield from _factors(expression.right, power if expression.operator == "*" else -power)
    else:
        yield _Factor(expression, power)


def _product(factors: list[_Factor]) -> Expression:
    first = next((at for at, one in enumerate(factors) if one.power == 1), None)
    product = _ONE if first is None else factors.pop(first).expression
    for expression, power in factors:
        product = Operation("*" if power == 1 else "/", product, expression)
    return product
