"""Point an expression's numbers at the quantities of its text."""

from collections.abc import Sequence
from fractions import Fraction

from hms_dgl.expressions.templates import Template, places_of, slot
from hms_dgl.expressions.tree import Expression, Number, Operation
from hms_dgl.text.numerals import write_value
from hms_dgl.text.problem import Quantity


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


def in_text_order(template: Template) -> Template:
    """Where the working follows the text, a number that is stated and used twice is each of its places in turn.

    Otherwise 5 + 8 + 5 would not show that both fives are to be added.
    """
    turns = {symbol: iter(own) for symbol in template if 1 < len(own := places_of(symbol)) == template.count(symbol)}
    taken = tuple(slot(next(turns[symbol])) if symbol in turns else symbol for symbol in template)
    order = [own[0] for own in map(places_of, taken) if len(own) == 1]
    return taken if order == sorted(order) else template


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
        return to_template(as_division(number), quantities)
    if places := _places(number.value, quantities):
        return (slot(*places),)
    if places := _places(number.value / 100, quantities, "percent"):
        return ("*", slot(*places), "100")
    if places := _places(-number.value, quantities):
        return ("-", "0", slot(*places))
    return (write_value(number.value),)


def as_division(number: Number) -> Expression:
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
