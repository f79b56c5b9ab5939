"""A share is of something: "half of them" or 20% must multiply an amount before it can be added to one."""

from typing import Literal

from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.templates import Template, fold, places_of
from hms_dgl.text.problem import Quantity
from hms_dgl.text.unit_asked import pattern
from hms_dgl.text.unit_mentions import Outline

Role = Literal["share", "amount", "constant", "unknown", "fault"]


class Shares:
    """`named` are the words of the numbers that have a unit or count a named thing."""

    def __init__(self, quantities: tuple[Quantity, ...], outline: Outline, named: set[int]) -> None:
        self._roles = [_role(quantity, outline, named) for quantity in quantities]

    def meets_an_amount(self, template: Template) -> bool:
        return "share" in self._roles and fold(template, self._leaf, _joined) == "fault"

    def _leaf(self, symbol: str) -> Role:
        roles: set[Role] = {self._roles[place] for place in places_of(symbol)} or {"constant"}
        return roles.pop() if len(roles) == 1 else "unknown"


def _role(quantity: Quantity, outline: Outline, named: set[int]) -> Role:
    if quantity.implied or quantity.value == 1:  # a model may copy any 1 as the whole
        return "constant"
    after = outline.starts[quantity.word + 1]
    if quantity.kind == "percent":
        return "share"
    if quantity.kind == "fraction" and quantity.value < 1:
        is_share = pattern(outline.language, "share").match(outline.text, after)
        return "share" if is_share else "amount" if quantity.word in named else "unknown"
    # In a story about things, the 4 of "4 to Bob" counts them too.
    is_count = (
        named and quantity.value.denominator == 1 and not pattern(outline.language, "pure").match(outline.text, after)
    )
    return "amount" if quantity.word in named or is_count else "unknown"


def _joined(symbol: str, left: Role, right: Role) -> Role:
    acts_as, sides = OPERATORS[symbol].acts_as, {left, right}
    if "fault" in sides or (acts_as == "sum" and sides == {"share", "amount"}):
        return "fault"
    if "unknown" in sides or acts_as == "power" or (acts_as == "quotient" and right != "share" and left != "share"):
        return "unknown"
    if "amount" in sides:
        return "amount" if acts_as != "quotient" or left == "amount" else "unknown"
    if sides == {"constant"}:
        return "constant"
    # A share times 100, or over another share, may be a count.
    return "share" if acts_as == "sum" or (acts_as == "product" and sides == {"share"}) else "unknown"
