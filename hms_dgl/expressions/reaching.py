"""The short expressions over a problem's numbers that reach a given answer."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.templates import Template, fill, slot
from hms_dgl.expressions.tree import evaluate
from hms_dgl.text.problem import Quantity

MAX_LEAVES = 10  # distinct numbers and constants; with more, nearly any answer is reached by chance

_VARIANTS = 3  # of one meaning, such as a + b and b + a
_DIGITS = 9  # to which floats must agree; exact values decide afterwards
_Table = dict[float, list[Template]]


def expressions_reaching(
    answer: Fraction, quantities: Sequence[Quantity], constants: Sequence[str], limit: int
) -> list[Template]:
    """Of up to three operations, with no idle one. Those that use the most numbers come first, then the shortest.

    All values of up to two operations are tabled. A third is found by undoing it, and looking up what remains.
    """
    places = defaultdict(list)
    for place, quantity in enumerate(quantities):
        places[quantity.value].append(place)
    leaves = {Fraction(constant): constant for constant in constants} | {
        value: slot(*own) for value, own in places.items()
    }
    if len(leaves) > MAX_LEAVES:
        return []
    tables: list[_Table] = [{_rounded(float(value)): [(symbol,)] for value, symbol in leaves.items()}]
    tables.append(_combined([(tables[0], tables[0])]))
    tables.append(_combined([(tables[0], tables[1]), (tables[1], tables[0])]))
    target = float(answer)
    found = [template for table in tables for template in table.get(_rounded(target), ())]
    found += [*_around(target, tables[0], tables[2]), *_around(target, tables[1], tables[1])]
    ranked = sorted(set(found), key=lambda one: (-len({symbol for symbol in one if symbol[0] == "#"}), len(one), one))
    others, kept = _changed(quantities, lambda _: True), []
    by_meaning: dict[Fraction | None, list[Template]] = defaultdict(list)
    for template in ranked:
        same = by_meaning[value_of(template, others)]
        is_detour = len(same) >= _VARIANTS or (same and len(same[0]) < len(template))
        if not is_detour and value_of(template, quantities) == answer and _needs_every_number(template, quantities):
            same.append(template)
            kept.append(template)
            if len(kept) == limit:
                break
    return kept


def _rounded(value: float) -> float:
    return float(f"{value:.{_DIGITS}g}")


def _combined(pairs: list[tuple[_Table, _Table]]) -> _Table:
    """Only positive values, since a pupil's working has no others."""
    table: _Table = defaultdict(list)
    for lefts, rights in pairs:
        for (a, left), (b, right) in product(lefts.items(), rights.items()):
            for operator, value in (("+", a + b), ("-", a - b), ("*", a * b), ("/", a / b if b else 0)):
                if value > 0 and value not in (a, b):
                    table[_rounded(value)] += [(operator, *one, *other) for one in left for other in right]
    return table


def _around(target: float, few: _Table, many: _Table) -> Iterator[Template]:
    for a, knowns in few.items():
        if not a or not target:
            continue
        # The operator, what the other operand must be, and whether the known one comes first.
        undone = [("+", target - a, False), ("-", target + a, False), ("-", a - target, True)]
        undone += [("*", target / a, False), ("/", target * a, False), ("/", a / target, True)]
        for operator, wanted, is_first in undone:
            for known, other in product(knowns, many.get(_rounded(wanted), ()) if wanted != target else ()):
                yield (operator, *known, *other) if is_first else (operator, *other, *known)
                if operator in "+*":
                    yield (operator, *known, *other)


def value_of(template: Template, quantities: Sequence[Quantity]) -> Fraction | None:
    try:
        return evaluate(fill(template, quantities))
    except ExpressionError:
        return None


def meaning_of(template: Template, quantities: Sequence[Quantity]) -> Fraction | None:
    """Its value on other numbers. `a + b` and `b + a` agree there, and `2 + 2` and `2 * 2` no longer do."""
    return value_of(template, _changed(quantities, lambda _: True))


def _needs_every_number(template: Template, quantities: Sequence[Quantity]) -> bool:
    """`a + b - b` only seems to use b."""
    used = {quantities[int(symbol[1:].partition(",")[0])].value for symbol in template if symbol[0] == "#"}
    value = value_of(template, quantities)
    return all(value_of(template, _changed(quantities, own.__eq__)) != value for own in used)


def _changed(quantities: Sequence[Quantity], chosen: Callable[[Fraction], bool]) -> list[Quantity]:
    """Equal numbers stay equal."""
    return [
        replace(one, value=one.value + Fraction(1 + pow(hash(one.value) + 77, 5, 9972), 9973))
        if chosen(one.value)
        else one
        for one in quantities
    ]
