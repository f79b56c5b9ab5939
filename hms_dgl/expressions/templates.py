"""Templates: expressions in prefix order whose leaves point at a problem's quantities.

A symbol is an operator, a constant (`3.14`) or a slot (`#0`). A number that the text has twice is one slot with both
places, `#0,2`, since either is right.
"""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.tree import Expression, Number, Operation
from hms_dgl.text.numerals import write_value
from hms_dgl.text.problem import Quantity

Template = tuple[str, ...]
NO_ANSWER = "none"  # a symbol that stands alone, for a problem that cannot be answered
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


@lru_cache(maxsize=2**12)
def constant_value(symbol: str) -> Fraction:
    return Fraction(symbol)


def constants_of(template: Template) -> list[str]:
    return [symbol for symbol in template if symbol not in OPERATORS and symbol[0] != "#"]


def copying(template: Template, quantities: Sequence[Quantity], first: int) -> Template:
    """With each constant that equals one of these quantities pointing at it. Their places count from `first`."""
    places: dict[str, list[int]] = {}
    for place, quantity in enumerate(quantities, first):
        places.setdefault(write_value(quantity.value), []).append(place)
    return tuple(slot(*places[symbol]) if symbol in places else symbol for symbol in template)


def fill(template: Template, quantities: Sequence[Quantity]) -> Expression:
    """Put a problem's own numbers into a template."""

    def number(symbol: str) -> Expression:
        if places := places_of(symbol):
            return Number(quantities[places[0]].value, quantities[places[0]].text)
        return Number(constant_value(symbol))

    return fold(template, number, Operation)
