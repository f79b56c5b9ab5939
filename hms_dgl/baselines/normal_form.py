"""Equation normalisation (Wang et al. 2018): of the templates that say the same, always the same one.

n1 + n2 + n3 - n3  ->  n1 + n2          terms that cancel go
n3 * n1 + n2       ->  n1 * n3 + n2     a run of + or of * follows the text's order, constants first
"""

from functools import lru_cache, reduce

from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.templates import Template, places_of, subtrees_of

_INVERSES = {"+": "-", "*": "/"}
_DIRECT = {"+": "+", "-": "+", "*": "*", "/": "*"}


@lru_cache(maxsize=2**14)
def normal_form(template: Template) -> Template:
    """If the template has a value, this has the same."""
    operator = template[0]
    if operator not in OPERATORS:
        return template
    left, right = map(normal_form, _sides(template))
    template = (operator, *left, *right)
    if operator in _DIRECT and (shorter := _cancelled(template, _DIRECT[operator])):
        return normal_form(shorter)
    if operator in _INVERSES:
        return _joined(operator, sorted(_run(template, operator), key=_text_order))
    return template


def _sides(template: Template) -> tuple[Template, Template]:
    left, right = subtrees_of(template)[0].children
    return left.symbols, right.symbols


def _run(template: Template, operator: str) -> list[Template]:
    if template[0] != operator:
        return [template]
    return [operand for side in _sides(template) for operand in _run(side, operator)]


def _terms(template: Template, direct: str) -> tuple[list[Template], list[Template]]:
    """Those that are added and those subtracted, or those that multiply and those that divide."""
    if _DIRECT.get(template[0]) != direct:
        return [template], []
    left, right = (_terms(side, direct) for side in _sides(template))
    raising, lowering = right if template[0] == direct else right[::-1]
    return left[0] + raising, left[1] + lowering


def _cancelled(template: Template, direct: str) -> Template | None:
    """A number that the text has twice may mean two things, so it never cancels."""
    raising, lowering = _terms(template, direct)
    for term in raising:
        if term in lowering and len(raising) > 1 and all(len(places_of(symbol)) < 2 for symbol in term):
            raising.remove(term)
            lowering.remove(term)
            return _joined(_INVERSES[direct], [_joined(direct, raising), *lowering])
    return None


def _joined(operator: str, operands: list[Template]) -> Template:
    return reduce(lambda left, right: (operator, *left, *right), operands)


def _text_order(operand: Template) -> tuple[list[int], int, Template]:
    return sorted(places[0] for places in map(places_of, operand) if places), len(operand), operand
