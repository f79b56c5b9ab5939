"""What each quantity does in an expression.

A quantity's role is how often the expression uses it to raise the answer, and how often to lower it. In
`(12 - 5) * 3`, 12 and 3 raise once and 5 lowers once. Unlike a tree's symbols, roles do not depend on the order of
operands, and they speak of the quantities that are left out too.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.templates import Template, fold, places_of
from hms_dgl.text.problem import Quantity

_COUNTS = 3  # never, once, or more often
ROLE_COUNT = _COUNTS**2

_Uses = list[tuple[int, bool]]  # each use's quantity, and whether it lowers the answer


def roles_of(template: Template, quantities: Sequence[Quantity]) -> list[int]:
    """Equal numbers share their uses, since an equation does not say which of them it means."""
    values = [quantity.value.as_integer_ratio() for quantity in quantities]
    uses, most = Counter((values[place], lowers) for place, lowers in _uses(template)), _COUNTS - 1
    return [_COUNTS * min(most, uses[value, False]) + min(most, uses[value, True]) for value in values]


@lru_cache(maxsize=2**15)
def _uses(template: Template) -> _Uses:
    def joined(symbol: str, left: _Uses, right: _Uses) -> _Uses:
        return left + [(place, lowers != OPERATORS[symbol].lowers) for place, lowers in right]

    return fold(template, lambda symbol: [(place, False) for place in places_of(symbol)[:1]], joined)
