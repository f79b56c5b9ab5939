"""The short expressions over a problem's numbers that reach a given answer."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, product

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.operators import OPERATORS, PAPER_OPERATORS, apply
from hms_dgl.expressions.templates import Template, fill, places_of, slot, subtrees_of
from hms_dgl.expressions.tree import evaluate
from hms_dgl.text.problem import Quantity

MAX_LEAVES = 10  # distinct numbers and constants; with more, nearly any answer is reached by chance

_VARIANTS = 3  # of one meaning, such as a + b and b + a
_DIGITS = 9  # to which floats must agree; exact values decide afterwards
_UNDOABLE = [operator for operator in OPERATORS.values() if operator.inverse]
_Table = dict[float, list[Template]]


def expressions_reaching(
    answer: Fraction,
    quantities: Sequence[Quantity],
    constants: Sequence[str],
    limit: int,
    operators: Sequence[str] = (),
) -> list[Template]:
    """Of up to three operations, with no idle one. Those that use the most numbers come first, then the shortest.

    All values of up to two operations are tabled. A third is found by undoing it, and looking up what remains.
    Those of the `operators` that nothing undoes, such as a remainder, are tried as the last of up to two.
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
    found += _ending_in([one for one in operators if one not in PAPER_OPERATORS], answer, tables[0], tables[1])
    ranked = sorted(set(found), key=lambda one: (-len({symbol for symbol in one if symbol[0] == "#"}), len(one), one))
    others, kept = _changed(quantities, lambda _: True), []
    by_meaning: dict[Fraction | None, list[Template]] = defaultdict(list)
    for template in ranked:
        same = by_meaning[value_of(template, others)]
        is_detour = len(same) >= _VARIANTS or (same and len(same[0]) < len(template))
        if not is_detour and value_of(template, quantities) == answer and is_sound_working(template, quantities):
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
            for operator in _UNDOABLE if b else ():
                if (value := float(operator.compute(a, b))) > 0 and value not in (a, b):  # type: ignore[arg-type]
                    table[_rounded(value)] += [(operator.symbol, *one, *other) for one in left for other in right]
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


def _ending_in(operators: Sequence[str], answer: Fraction, leaves: _Table, steps: _Table) -> Iterator[Template]:
    if not operators:
        return
    few, many = ([(Fraction(str(value)), own) for value, own in table.items()] for table in (leaves, steps))
    for (a, lefts), (b, rights) in chain(product(few + many, few), product(few, many)):
        # It must do something that a plain division would not.
        for operator in operators if b > 0 and answer not in (a, b) and answer * b != a else ():
            with suppress(ExpressionError):
                if apply(operator, a, b) == answer:
                    yield from ((operator, *left, *right) for left in lefts for right in rights)


def is_sound_working(template: Template, quantities: Sequence[Quantity]) -> bool:
    """No step is negative unless the text has such a number, and no number only seems to be used."""
    steps = (value_of(subtree.symbols, quantities) for subtree in subtrees_of(template))
    has_sign = any(quantity.value < 0 for quantity in quantities) or (value_of(template, quantities) or 0) < 0
    return all(step is not None and (step >= 0 or has_sign) for step in steps) and _needs_every_number(
        template, quantities
    )


def value_of(template: Template, quantities: Sequence[Quantity]) -> Fraction | None:
    try:
        return evaluate(fill(template, quantities))
    except ExpressionError:
        return None


def meaning_of(template: Template, quantities: Sequence[Quantity]) -> Fraction | None:
    """Its value on other numbers. `a + b` and `b + a` agree there, and `2 + 2` and `2 * 2` no longer do."""
    return value_of(template, _changed(quantities, lambda _: True))


def _needs_every_number(template: Template, quantities: Sequence[Quantity]) -> bool:
    """`a + b - b` only seems to use b. A rounding or a choice may hide a change, so it is taken on trust."""
    if any(symbol in OPERATORS and symbol not in PAPER_OPERATORS for symbol in template):
        return True
    used = {quantities[places[0]].value for places in map(places_of, template) if places}
    value = value_of(template, quantities)
    return all(value_of(template, _changed(quantities, own.__eq__)) != value for own in used)


def _changed(quantities: Sequence[Quantity], chosen: Callable[[Fraction], bool]) -> list[Quantity]:
    """Equal numbers stay equal, and whole ones whole."""
    return [
        replace(one, value=one.value + 1 + pow(hash(one.value) + 77, 5, 9973)) if chosen(one.value) else one
        for one in quantities
    ]
