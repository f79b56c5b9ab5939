"""Answers that need no model: a bare sum, a conversion, a rounding, a blank or one unknown in an equation."""

import math
import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from hms_dgl.errors import ExpressionError, TextError
from hms_dgl.expressions.equations import read_answer, read_equation
from hms_dgl.expressions.tree import Expression, Number, Operation, evaluate, to_infix
from hms_dgl.solving.display import Style, with_capital_litres
from hms_dgl.solving.solution import FoundQuantity, Solution, as_number, joined
from hms_dgl.solving.steps import steps_of
from hms_dgl.text.numerals import decimal_places
from hms_dgl.text.phrases import phrases
from hms_dgl.text.reasons import Reason
from hms_dgl.text.sums import FIRST_NUMBER, FIRST_WORD, Numeral, Sum, read_sum
from hms_dgl.text.units import Unit, factor, units_spelled

if TYPE_CHECKING:
    from hms_dgl.solving.explanation import Explanation

_N, _UNIT = "[\ue000-\ue7ff]", "[\ue800-\uf8ff]"
_LETTER = r"(?<![a-z])[a-z](?![a-z])"
_MEASURE = re.compile(rf"({_N}|1|\(1/2\))({_UNIT})")
_SCALAR = rf"(?:{_N}|\(1/2\))"
# Amounts may be added, and multiplied or divided by plain numbers. Anything else changes the unit.
_TERM = rf"(?:{_SCALAR}\*)?(?:{_MEASURE.pattern})+(?:[*/]{_N}|\*\(1[-+]{_N}\))*"
_AMOUNTS = re.compile(rf"{_TERM}(?:[-+]{_TERM})*")
_CAUSES = {
    "division by zero": "division_by_zero",
    "unbalanced bracket": "unbalanced_bracket",
    "not linear": "not_linear",
    "cancels out": "no_single_solution",
}


class _StoryError(Exception):
    """The signs turn out to need a reader of stories."""


@dataclass
class _Working:
    expression: Expression
    form: str = ""
    unit: str | None = None
    conversions: dict[Expression, tuple[Unit, Unit]] = field(default_factory=dict)


def solve_exactly(text: str) -> Solution | None:
    """None unless the whole text is such a sum. One that cannot be worked out is refused."""
    found = None
    try:
        if not (found := read_sum(text)):
            return None
        solutions = [_solution(text, found, one) for signs in found.signs.split(";") for one in _work(signs, found)]
    except _StoryError:
        return None
    except (TextError, ExpressionError) as error:
        return Solution.refusal(text, _reason(error), found.language if found else None)
    return joined(text, solutions)


def _reason(error: Exception) -> Reason:
    if code := next((code for cause, code in _CAUSES.items() if cause in str(error)), None):
        return Reason(code)
    if isinstance(error, TextError):
        return Reason.of(error)
    return Reason("not_computable", cause=str(error).removeprefix("not arithmetic: "))


def _work(signs: str, found: Sum) -> list[_Working]:
    """One working for each blank."""
    if re.search(r"[:,;](?![^()]*\))", signs) or re.search(rf"{_LETTER} +{_LETTER}(?<!x)(?<!x .)", signs):
        raise _StoryError  # a time of day, a list
    if "≈" in signs and not found.rounds:
        raise TextError(Reason("no_place"))
    signs = re.sub(r"\s", "", re.sub(rf"(?<={_N})\s+(?={_N})", "¦", signs)).replace("≈", "=")
    signs = re.sub(r"=\Z", "=?", re.sub(r"\A=|=\?(?==|\Z)(?=.*=\?\Z)", "", signs))
    # An x between two operands multiplies, unless it is all that could be asked for.
    if "=" not in signs or "?" in signs or re.search(r"(?<![a-wyz])[a-wyz](?![a-wyz])", signs):
        signs = re.sub(rf"(?:(?<={_N}|{_UNIT})|(?<=[)?%]))x(?={_N}|[(?a-wyz])|(?<=\b[a-wyz])x(?={_N})", "*", signs)
    if found.units:
        return _converted(signs, found)
    is_sum = re.search(r"(?<!\A)[-+*/^∸,]|=.*[?a-z]|[?a-z].*=|[!<>|π√]", signs) or "/" in found.numerals[0].written
    if not (is_sum or found.rounds or found.notation):
        raise _StoryError
    if len(letters := set(re.findall(_LETTER, signs))) + ("?" in signs) > 1:
        raise TextError(Reason("several_unknowns"))
    if letters and "=" not in signs:
        raise TextError(Reason("no_equation"))
    sides = re.sub(_LETTER, "?", signs).split("=")
    asked, known = [side for side in sides if "?" in side], [side for side in sides if "?" not in side]
    if not asked and len(sides) > 1:
        raise TextError(Reason("nothing_asked"))
    if not letters and (not known or any(side.count("?") > 1 for side in sides)):
        raise TextError(Reason("several_unknowns"))
    if len({evaluate(_read(side, found)) for side in known}) > 1:
        raise TextError(Reason("no_single_solution"))
    if not asked:
        return [_Working(_read(signs, found))]
    pairs = [(known[0], side) for side in asked] if known and not letters else [tuple(sides)]
    return [_solved(pair, found) for pair in pairs]


def _read(signs: str, found: Sum) -> Expression:
    if "∸" in signs:  # the difference between two numbers, in either order
        larger, smaller = sorted((_read(side, found) for side in signs.split("∸")), key=evaluate, reverse=True)
        return Operation("-", larger, smaller)
    expression = read_equation(_equation(signs, found))
    if "^" in signs and evaluate(expression).denominator.bit_length() > 40 and _has_root(expression):
        raise TextError(Reason("irrational"))
    return expression


def _has_root(node: Expression) -> bool:
    if isinstance(node, Number):
        return False
    return (node.operator == "^" and evaluate(node.right).denominator > 1) or any(
        map(_has_root, (node.left, node.right))
    )


def _equation(signs: str, found: Sum, unknown: str = "x") -> str:
    """As `read_equation` takes it."""
    signs = re.sub(rf"({_N})\?(?!\^)", r"(\1*?)", signs).replace("?%", "(?/100)")
    signs = re.sub(rf"(?:(?<={_N})|(?<=[)?]))(?=[(?])|(?<=\))(?={_N})", "*", signs)
    signs = re.sub(_N, lambda match: f" {found.numerals[ord(match[0]) - FIRST_NUMBER].written} ", signs)
    return re.sub(r"\( (\d+/\d+) \)", r"(\1)", signs).replace("?", unknown).replace("¦", "")


def _solved(sides: tuple[str, ...], found: Sum) -> _Working:
    if "?%" in sides:
        return _Working(_read(sides[sides[0] == "?%"], found), "percent", "%")
    if "?" in sides and len(sides) == 2 and "".join(sides).count("?") == 1:
        return _Working(_read(sides[sides[0] == "?"], found))
    if len(sides) > 2:
        raise TextError(Reason("no_single_solution"))
    is_percent = any("?%" in side for side in sides)
    sides = tuple(side.replace("?%", "?") for side in sides)
    try:
        expression = _read("=".join(sides), found)
        # Undoing 0 ÷ x = 5 gives an x that is no solution.
        value = f"({to_infix(Number(evaluate(expression)))})"
        if len({read_answer(_equation(side, found, value)) for side in sides}) == 1:
            return _Working(expression, *(("percent", "%") if is_percent else ()))
    except ExpressionError as error:
        if "division by zero" not in str(error):
            raise
    raise TextError(Reason("no_single_solution"))


def _converted(signs: str, found: Sum) -> list[_Working]:
    """Amounts on one side, and on the other one blank or two with their units."""
    given, _, asked = signs.partition("=")
    if "?" in given:
        given, asked = asked, given
    if "=" in asked:  # 1元 = ( )角 = ( )分
        return [working for side in asked.split("=") for working in _converted(f"{given}={side}", found)]
    scales = phrases("sums", found.language).entries.get("scales", {})
    targets = [found.units[ord(sign) - FIRST_WORD] for sign in re.findall(_UNIT, asked)]
    if len(found.units) == len(targets) == 1 and targets[0] in scales and len(asked) == 2 and "?" not in given:
        expression = _rounded(_read(given, found), found)
        found.place, found.rounds = None, False
        return [_Working(Operation("/", expression, Number(Fraction(scales[targets[0]]))), unit=targets[0])]
    if "=" in given or not _AMOUNTS.fullmatch(given) or not re.fullmatch(rf"(?:\?{_UNIT}){{1,3}}|\??", asked):
        raise _StoryError
    if not targets and len(found.units) == 1 and not re.search("[-+*/]", given) and not found.rounds:
        raise _StoryError
    names = found.units + [found.place_unit] * bool(found.place_unit)
    units = dict(zip(names, _agreeing(names), strict=True))
    if not targets and found.place_unit and (factor(units[found.place_unit], units[names[0]]) or 0) > 1:
        targets = [found.place_unit]  # 3456 g to the nearest kg is 3 kg
    targets = targets or [min(found.units, key=lambda name: factor(units[name], units[found.units[0]]) or 0)]
    smallest, conversions = units[targets[-1]], dict[Expression, tuple[Unit, Unit]]()
    if found.place_unit:
        found.place = factor(units[found.place_unit], smallest)

    def convert(match: re.Match[str]) -> str:
        unit = units[found.units[ord(match[2]) - FIRST_WORD]]
        size = factor(unit, smallest) or Fraction(1)
        if size == 1:
            return f"+{match[1]}"
        divides = size.numerator == 1 or (size < 1 and decimal_places(1 / size) is not None)
        step = f"({match[1]}{'/' if divides else '*'}{to_infix(Number(1 / size if divides else size))})"
        conversions[_read(step, found)] = unit, smallest
        return f"+{step}"

    added = re.sub(rf"(?:{_MEASURE.pattern})+", lambda run: f"({_MEASURE.sub(convert, run[0])[1:]})", given)
    rest, workings = _read(added, found), []
    for name in targets[:-1]:  # 135 min = 2 h 15 min
        size = Number(factor(units[name], smallest) or Fraction(1))
        if size.value <= 1:
            raise _StoryError
        workings.append(_Working(Operation("floor", rest, size), unit=name, conversions=conversions))
        rest = Operation("mod", rest, size)
    is_money = smallest.name in ("dollar", "yuan")
    name = "$" if smallest.name == "dollar" and found.language == "en" else targets[-1]
    name = re.sub("(?<=[a-z])[23]$", lambda power: "²³"[int(power[0]) - 2], with_capital_litres(name))
    return [*workings, _Working(rest, "money" if is_money else "", name, conversions)]


def _agreeing(names: list[str]) -> tuple[Unit, ...]:
    """The reading in which all convert: a ton beside kilograms is a tonne, and 分 beside 元 is money."""
    distinct = list(dict.fromkeys(names))
    if len(distinct) > 6 or not all(map(units_spelled, distinct)):
        raise _StoryError
    readings = [one for one in product(*map(units_spelled, distinct)) if all(factor(unit, one[0]) for unit in one)]
    if not readings:
        first = units_spelled(distinct[0])[0]
        other = next((name for name in distinct if not factor(units_spelled(name)[0], first)), distinct[-1])
        raise TextError(Reason("not_convertible", source=distinct[0], target=other))
    best = min(readings, key=lambda reading: len({unit.system for unit in reading}))
    if {"month", "quarter year"} & {unit.name for unit in best} and len({unit.root for unit in best}) > 1:
        raise TextError(Reason("months_differ"))
    return tuple(best[distinct.index(name)] for name in names)


def _rounded(expression: Expression, found: Sum, scale: int = 1) -> Expression:
    if not found.rounds:
        return expression
    if found.figures and (size := abs(evaluate(expression)) * scale):
        found.place = Fraction(10) ** (math.floor(math.log10(size)) + 1 - found.figures)
    if not found.place:
        raise TextError(Reason("no_place"))
    return Operation("roundto", expression, Number(found.place / scale))


def _solution(text: str, found: Sum, working: _Working) -> Solution:
    rounds_percent = found.rounds and all(one.written.endswith("%") for one in found.numerals)
    form = found.notation or working.form or ("percent" if rounds_percent else "amount")
    expression = _rounded(working.expression, found, 100 if form == "percent" else 1)
    numbers = [numeral.written.replace(" / ", " ") for numeral in found.numerals]
    if (
        form == "amount"
        and isinstance(expression, Number)
        and (terms := re.fullmatch(r"\((\d+)/(\d+)\)", expression.text))
    ):
        expression, numbers = read_equation(" / ".join(terms.groups())), []  # 10/4 alone is a division to do
    style = Style.of(text, numbers, found.language, form, "%" if form == "percent" else working.unit)
    if found.place:
        style = replace(style, places=decimal_places(found.place))
    value = evaluate(expression)
    solution = Solution(
        text,
        "solved",
        language=found.language,
        answer=as_number(value),
        exact=str(value),
        expression=to_infix(expression),
        steps=steps_of(expression, style, working.conversions),
        confidence=1.0,
        quantities=[FoundQuantity(text[slice(*one.span)], as_number(one.value), one.span) for one in found.numerals],
        unit=style.unit,
        display=style.answer(value),
    )
    if doubtful := next((one.span for one in found.numerals if _may_be_of(one, expression)), found.doubtful):
        solution = solution.doubted(Reason("doubtful_number", text=text[slice(*doubtful)]))
    return solution.explained_by(partial(_explain, text, found, expression))


def _may_be_of(numeral: Numeral, expression: Expression) -> bool:
    """Whether this is the 25% of "80 + 25%", which to many means a quarter of 80."""
    match expression:
        case Operation("+" | "-", Number(whole), Number(share)) if share == numeral.value:
            return numeral.written.endswith("%") and whole > 1 and whole.denominator == 1
    return False


def _explain(text: str, found: Sum, expression: Expression) -> "Explanation":
    from hms_dgl.solving.explanation import explain_sum

    return explain_sum(text, found.numerals, expression)
