"""Match an answer with the options of multiple choice."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction

from hms_dgl.errors import TextError
from hms_dgl.solving.exact import solve_exactly
from hms_dgl.solving.solution import Solution
from hms_dgl.text.numerals import decimal_places
from hms_dgl.text.phrases import phrases
from hms_dgl.text.reasons import Reason
from hms_dgl.text.typed import read_typed

_HALF_DAY = 12 * 60


def with_choice(solution: Solution, options: Mapping[str, str]) -> Solution:
    """An option that is the answer rounded will do, if none is the answer itself."""
    if solution.exact is None:
        is_about_them = solution.reason_code == "no_numbers"
        return solution.because(Reason("about_options")) if is_about_them else solution
    answer = Fraction(solution.exact)
    values = {label: _values(option, solution) for label, option in options.items()}
    labels = [label for label, own in values.items() if answer in own]
    labels = labels or [label for label, own in values.items() if any(_is_rounded(answer, one) for one in own)]
    if len(labels) == 1:
        return solution.changed(choice=labels[0])
    return solution.doubted(Reason("several_options" if labels else "no_option"))


def _is_rounded(answer: Fraction, option: Fraction) -> bool:
    """Only an answer whose decimals run on has to be rounded."""
    places = decimal_places(option)
    is_long = (answer * 100).denominator > 1
    return bool(places and is_long and 2 * abs(answer - option) * 10**places <= 1)


def _values(option: str, solution: Solution) -> list[Fraction]:
    """What an option may mean, in the answer's unit."""
    language = solution.language or "en"
    if phrases("questions", language).vague.search(option):
        return []
    stated = option.rpartition("=")[2]
    for text in (f"0 {solution.unit} + {stated} = ? {solution.unit}", f"0 + {stated} = ?"):
        computed = solve_exactly(text)
        if computed and computed.reason_code == "not_convertible":
            return []
        if computed and computed.exact and not computed.parts:
            return _also_as_percent(Fraction(computed.exact), stated, solution)
    with suppress(TextError):
        problem = read_typed(f"{stated}个" if language == "zh" else f"at {stated}", language).problem
        if len(problem.times) == 1 and not problem.quantities:
            minutes = problem.times[0].value
            is_marked = phrases("questions", language).half_of_day.search(stated)
            return [minutes] if is_marked else [minutes % _HALF_DAY, minutes % _HALF_DAY + _HALF_DAY]
        if len(problem.quantities) == 1:
            return _also_as_percent(problem.quantities[0].value, stated, solution)
    return []


def _also_as_percent(value: Fraction, option: str, solution: Solution) -> list[Fraction]:
    return [value, value / 100] if solution.unit == "%" and option.replace(".", "").isdigit() else [value]
