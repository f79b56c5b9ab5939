"""An expression's working as a pupil writes it, one step a line."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from hms_dgl.expressions.operators import OPERATORS, apply
from hms_dgl.expressions.tree import Expression, Number
from hms_dgl.solving.display import Style, with_capital_litres
from hms_dgl.text.numerals import write_value
from hms_dgl.text.units import Unit, factor

Conversions = Mapping[Expression, tuple[Unit, Unit]]  # each operation that only converts, with its two units

_POWERS = {Fraction(2): "{}²", Fraction(3): "{}³", Fraction(1, 2): "√{}"}
_OWN_FRACTION = re.compile(r"-?(?:(\d+)[ (])?\(?(\d+/\d+)\)?")


class _Worked(NamedTuple):
    value: Fraction
    written: str
    is_clock: bool = False


def steps_of(expression: Expression, style: Style, conversions: Conversions | None = None) -> list[str]:
    """The last one ends in the answer, with its unit."""
    steps: list[str] = []

    def work(node: Expression) -> _Worked:
        if isinstance(node, Number):
            return _own(node, style)
        left, right = work(node.left), work(node.right)
        value = apply(node.operator, left.value, right.value)
        is_clock = OPERATORS[node.operator].acts_as == "sum" and left.is_clock != right.is_clock
        result = _Worked(value, style.clock(value) if is_clock else style.number(value), is_clock)
        if conversions and (units := conversions.get(node)):
            steps.append(_conversion(left, right, result, units, style))
        elif node is expression or node.operator != "-" or left.value:  # 0 - 4 is only a sign
            steps.extend(_lines(node.operator, left, right, result, style, is_last=node is expression))
        return result

    work(expression)
    return list(dict.fromkeys(steps))


def _own(number: Number, style: Style) -> _Worked:
    """As the problem has it: 25% and 2/4 stay so."""
    value, text = number.value, number.text
    if ":" in text:
        return _Worked(value, style.clock(value), True)
    if text.endswith(("%", "％")) and "/" not in (hundredths := write_value(value * 100)):
        return _Worked(value, f"{hundredths}%")
    if own := _OWN_FRACTION.fullmatch(text):
        written = style.words["mixed"].format(whole=own[1], fraction=own[2]) if own[1] else own[2]
        return _Worked(value, "-" * (value < 0) + written)
    written = text if re.fullmatch(r"\d+\.\d+", text) and value > 0 else write_value(value)
    return _Worked(value, written if "." in written else style.number(value))


def _lines(symbol: str, left: _Worked, right: _Worked, result: _Worked, style: Style, is_last: bool) -> list[str]:
    operator, value = OPERATORS[symbol], result.value
    is_power = operator.acts_as == "power"
    a, b = (
        f"({one.written})" if (one.value < 0 and is_later) or (is_power and "/" in one.written) else one.written
        for one, is_later in ((left, is_power), (right, True))
    )
    if result.is_clock:
        a, b = (one.written if one.is_clock else _minutes(one, style) for one in (left, right))
    elif left.is_clock and symbol == "-":
        result = result._replace(written=_minutes(result, style))
    equals, written = "=", result.written
    if is_last:
        equals, written = "=" if style.shown(value) == value else "≈", style.answer(value, in_step=True)
    if symbol == "/" and written.startswith(f"{a}/{b}") and not written[len(a + b) + 1 :][:1].isdigit():
        return []  # 10 ÷ 3 = 10/3 says nothing
    pieces = {"a": a, "b": b, "sign": operator.sign or symbol, "equals": equals, "value": written}
    if "{division}" in operator.steps[0]:
        quotient, remainder = divmod(left.value, right.value)
        pieces |= {"quotient": style.number(Fraction(quotient)), "remainder": style.number(remainder)}
        if not remainder and operator.acts_as == "quotient":
            return [f"{a} ÷ {b} = {written}"]
        pieces["division"] = f"{a} ÷ {b} = {style.words['remainder'].format_map(pieces)}"
    lines = [line.format_map(pieces) for line in operator.steps]
    if is_power and right.value in _POWERS:
        lines = [f"{_POWERS[right.value].format(a)} {equals} {written}"]
    return lines


def _minutes(worked: _Worked, style: Style) -> str:
    return style.amount(worked.written, style.words["minutes"])


def _conversion(left: _Worked, right: _Worked, result: _Worked, units: tuple[Unit, Unit], style: Style) -> str:
    """`3 h = 180 min`. Either operand of a product may be the factor."""
    source, target = units
    amount = right if left.value == factor(source, target) != right.value else left
    return " = ".join(_measure(*pair, style) for pair in ((amount.written, source), (result.written, target)))


def _measure(number: str, unit: Unit, style: Style) -> str:
    short = (unit.spellings[style.language] or unit.spellings["en"])[0]
    if short == "$":
        return f"{style.currency}{number}"
    if unit.name == "cent" and style.currency == "£":
        return f"{number}p"
    is_spelled_out = short.isascii() and (short == unit.name or unit.name in style.words["spelled_out"])
    return style.amount(number, unit.plural if is_spelled_out or short == "¢" else with_capital_litres(short))
