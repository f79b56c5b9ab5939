"""Templates: expressions in prefix order whose leaves point at a problem's quantities.

A symbol is an operator, a constant (`3.14`) or a slot (`#0`). A number that the text has twice is one slot with both
places, `#0,2`, since either is right.
"""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.tree import Expression, Number, Operation
from hms_dgl.text.numerals import write_value
from hms_dgl.text.problem import Quantity

Template = tuple[str, ...]
_Result = TypeVar("_Result")


def fold(
    template: Template,
    leaf: Callable[[str], _Result],
    node: Callable[[str, _Result, _Result], _Result],
    operators: Container[str] = OPERATORS,
) -> _Result:
    """The one walk over a template, from its last symbol to its first. A node gets its children's results."""
    stack: list[_Result] = []
    for symbol in reversed(template):
        stack.append(node(symbol, stack.pop(), stack.pop()) if symbol in operators else leaf(symbol))
    return stack.pop()


@dataclass(frozen=True, slots=True)
class Subtree:
    symbols: Template
    place: int  # of its root, in the whole template
    height: int = 0
    children: tuple["Subtree", ...] = ()


def subtrees_of(template: Template, operators: Container[str] = OPERATORS) -> list[Subtree]:
    """One for each symbol, in order."""
    found: list[Subtree] = []

    def add(symbol: str, *children: Subtree) -> Subtree:
        symbols = sum((child.symbols for child in children), start=(symbol,))
        height = max((child.height + 1 for child in children), default=0)
        found.append(Subtree(symbols, len(template) - len(found) - 1, height, children))
        return found[-1]

    fold(template, add, add, operators)
    return found[::-1]


def slot(*places: int) -> str:
    return "#" + ",".join(map(str, places))


def places_of(symbol: str) -> list[int]:
    """The quantities that a slot points at; none for any other symbol."""
    return [int(place) for place in symbol[1:].split(",")] if symbol[0] == "#" else []


def constants_of(template: Template) -> list[str]:
    return [symbol for symbol in template if symbol not in OPERATORS and symbol[0] != "#"]


def copying(template: Template, quantities: Sequence[Quantity], first: int) -> Template:
    """With each constant that equals one of these quantities pointing at it. Their places count from `first`."""
    places: dict[str, list[int]] = {}
    for place, quantity in enumerate(quantities, first):
        places.setdefault(write_value(quantity.value), []).append(place)
    return tuple(slot(*places[symbol]) if symbol in places else symbol for symbol in template)


def to_template(expression: Expression, quantities: Sequence[Quantity]) -> Template:
    if isinstance(expression, Number):
        return _leaf_template(expression, quantities)
    if percentage := _with_percent_sign(expression, quantities):
        return to_template(percentage, quantities)
    operator, left, right = expression.operator, expression.left, expression.right
    if operator == "/" and isinstance(left, Number) and isinstance(right, Number) and right.value:
        places = _places(left.value / right.value, quantities, "fraction")
        if places and not (_places(left.value, quantities) and _places(right.value, quantities)):
            return (slot(*places),)
    return (operator, *to_template(left, quantities), *to_template(right, quantities))


def _with_percent_sign(operation: Operation, quantities: Sequence[Quantity]) -> Expression | None:
    """Rewrite `80 * 25 * 0.01` or `80 * 25 / 100` as `80 * 25%`, if the text has 25%."""

    def scaled(product: Expression) -> Expression | None:
        if isinstance(product, Number):
            is_percent = _places(product.value / 100, quantities, "percent") and not _places(product.value, quantities)
            return Number(product.value / 100) if is_percent else None
        if product.operator in "*/" and (left := scaled(product.left)):
            return Operation(product.operator, left, product.right)
        if product.operator == "*" and (right := scaled(product.right)):
            return Operation("*", product.left, right)
        return None

    hundredth, hundred = Number(Fraction(1, 100)), Number(Fraction(100))
    if (operation.operator, operation.right) in (("*", hundredth), ("/", hundred)):
        return scaled(operation.left)
    return scaled(operation.right) if (operation.operator, operation.left) == ("*", hundredth) else None


def _leaf_template(number: Number, quantities: Sequence[Quantity]) -> Template:
    if "/" in number.text and not _places(number.value, quantities, "fraction"):
        return to_template(_as_division(number), quantities)
    if places := _places(number.value, quantities):
        return (slot(*places),)
    if places := _places(number.value / 100, quantities, "percent"):
        return ("*", slot(*places), "100")
    if places := _places(-number.value, quantities):
        return ("-", "0", slot(*places))
    return (write_value(number.value),)


def _as_division(number: Number) -> Expression:
    """(375/5) is a fraction only if the text has it."""
    digits = "".join(character if character.isdigit() else " " for character in number.text)
    *whole, numerator, denominator = (Number(Fraction(part)) for part in digits.split())
    division = Operation("/", numerator, denominator)
    size = Operation("+", whole[0], division) if whole else division
    return Operation("-", Number(Fraction(0)), size) if number.value < 0 else size


def _places(value: Fraction, quantities: Sequence[Quantity], kind: str | None = None) -> list[int]:
    return [
        place for place, quantity in enumerate(quantities) if quantity.value == value and kind in (None, quantity.kind)
    ]


def fill(template: Template, quantities: Sequence[Quantity]) -> Expression:
    """Put a problem's own numbers into a template."""

    def number(symbol: str) -> Expression:
        if places := places_of(symbol):
            return Number(quantities[places[0]].value, quantities[places[0]].text)
        return Number(Fraction(symbol))

    return fold(template, number, Operation)
