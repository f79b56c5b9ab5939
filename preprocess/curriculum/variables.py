"""Draw other numbers for a written problem, under the conditions that its written numbers show."""

import random
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.operators import apply
from hms_dgl.expressions.tree import Expression, Number, Operation
from hms_dgl.text.numerals import DECIMAL, decimal_places, read_numeral

_NUMERAL = re.compile(rf"{DECIMAL}%?")
# Beside these a numeral is a piece of something else: a fraction, a time, an ordinal or a number partly in words.
_PIECE_BEFORE = re.compile(r"(?:[/:：第万千百之-]|\d[元块米角])\Z")
_PIECE_AFTER = re.compile(
    r"[/:：万千百亿折成(]| \d+/|(?:st|nd|rd|th)\b|[元块米角]\d|[时点月日]|\s*(?:[ap]\.?m\b|o'clock)"
)
_FIXED = {Fraction(0), Fraction("3.14"), *(Fraction(10) ** power for power in range(-3, 9))}
_TRIES = 10
_SHORT = 3  # decimals

Values = Mapping[Fraction, Fraction]


def redrawn(
    text: str, expression: Expression, chance: random.Random, fixed: Collection[int] = ()
) -> tuple[str, Expression]:
    """Each try moves some variables, and is kept if every condition holds. With none kept, the written numbers stay."""
    numerals = [(match, read_numeral(match[0])[0]) for match in _NUMERAL.finditer(text)]
    counts, used = Counter(value for _, value in numerals), set(_operands(expression))
    variables = {
        value: match[0]
        for match, value in numerals
        if value in used - _FIXED and counts[value] == 1 and value not in fixed and not _is_piece(match)
    }
    ranked = sorted({*counts, *used, Fraction(1)})
    wanted, values = _conditions(expression, {}), {value: value for value in variables}
    for _ in range(_TRIES if variables else 0):
        moved = chance.sample(sorted(variables), chance.randint(1, min(2, len(variables))))
        tried = values | {value: _near(value, variables[value], chance) for value in moved}
        order = [tried.get(value, value) for value in ranked]
        with suppress(ExpressionError):
            if all(map(Fraction.__lt__, order, order[1:])) and _conditions(expression, tried) == wanted:
                values = tried
    for match, value in reversed(numerals):
        if values.get(value, value) != value:
            text = text[: match.start()] + _written_like(match[0], values[value]) + text[match.end() :]
    return text, _with_values(expression, values)


def _is_piece(numeral: re.Match[str]) -> bool:
    text = numeral.string
    return bool(_PIECE_BEFORE.search(text[: numeral.start()][-2:]) or _PIECE_AFTER.match(text, numeral.end()))


def _operands(expression: Expression) -> Iterator[Fraction]:
    """Less an exponent, a unit to round to and the length of a list, which the story fixes."""
    if isinstance(expression, Number):
        yield expression.value
        return
    yield from _operands(expression.left)
    is_mean = expression.operator == "/" and expression.right == Number(Fraction(_terms(expression.left)))
    if not is_mean and expression.operator not in ("^", "roundto"):
        yield from _operands(expression.right)


def _terms(expression: Expression) -> int:
    is_sum = isinstance(expression, Operation) and expression.operator == "+"
    return _terms(expression.left) + _terms(expression.right) if isinstance(expression, Operation) and is_sum else 1


def _near(value: Fraction, numeral: str, chance: random.Random) -> Fraction:
    """Within half of it, and as round as it is: 250 moves by fifties, and 3.75 by twentieths."""
    digits = re.sub(r"\D", "", numeral)
    last = value / int(digits)
    zeros = len(digits) - len(digits.rstrip("0"))
    step: Fraction = last * 10**zeros * (5 if digits.rstrip("0")[-1] == "5" and int(digits.rstrip("0")) > 5 else 1)
    reach = max(2, int(value / step / 2))
    return max(step, value + step * chance.randint(-reach, reach))


def _written_like(numeral: str, value: Fraction) -> str:
    sign = "%" * numeral.endswith("%")
    decimals = len(numeral.removesuffix("%").partition(".")[2])
    return f"{float(value * (100 if sign else 1)):{',' * (',' in numeral)}.{decimals}f}{sign}"


def _conditions(expression: Expression, values: Values) -> list[tuple[object, ...]]:
    """For each step: its sign, and whether it is whole or a short decimal; likewise a rounded step's exact quotient."""
    conditions: list[tuple[object, ...]] = []

    def work(part: Expression) -> Fraction:
        if isinstance(part, Number):
            return values.get(part.value, part.value)
        left, right = work(part.left), work(part.right)
        result = apply(part.operator, left, right)
        places = decimal_places(result)
        rounds = part.operator in ("floor", "ceil", "mod", "roundto", "gcd", "lcm")
        is_exact = rounds and (left % right == 0 or result in (1, left * right))
        conditions.append((result > 0, result < 1, places == 0, places is not None and places <= _SHORT, is_exact))
        return result

    work(expression)
    return conditions


def _with_values(expression: Expression, values: Values) -> Expression:
    if isinstance(expression, Number):
        return Number(values.get(expression.value, expression.value), expression.text)
    return Operation(expression.operator, _with_values(expression.left, values), _with_values(expression.right, values))
