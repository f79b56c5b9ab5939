from fractions import Fraction

import pytest

from hms_dgl.expressions.equations import read_equation
from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.tree import Number, Operation
from hms_dgl.solving.display import Style
from hms_dgl.solving.exact import solve_exactly
from hms_dgl.solving.solution import readable
from hms_dgl.solving.steps import steps_of


@pytest.mark.parametrize(
    ("text", "numbers", "form", "unit", "value", "written"),
    [
        ("", [], "amount", "buses", "4", "4 buses"),
        ("", [], "amount", "buses", "1", "1 bus"),
        ("", [], "money", "$", "4.5", "$4.50"),
        ("£3", [], "money", "$", "-1250", "-£1,250"),
        ("", [], "percent", "%", "1/4", "25%"),
        ("", [], "percent", "%", "1/3", "33.33%"),
        ("", [], "fraction", None, "3/8", "3/8"),
        ("", ["1(1/2)"], "amount", "cups", "15/4", "3 3/4 cups"),
        ("", [], "amount", "kg", "15/4", "3.75 kg"),
        ("", [], "amount", None, "100000/3", "33,333.33"),
        ("", [], "amount", None, "1/700", "0.0014"),
        ("at 2:15 p.m.", ["14:15"], "time", None, "950", "3:50 p.m."),
        ("at 11:15", ["11:15"], "time", None, "785", "1:05"),
        ("at 14:15", ["14:15"], "time", None, "950", "15:50"),
    ],
)
def test_an_answer_is_written_as_a_pupil_would(text, numbers, form, unit, value, written):
    assert Style.of(text, numbers, "en", form, unit).answer(Fraction(value)) == written


def test_a_value_is_rounded_to_its_decimals_and_not_to_four_figures():
    assert readable("100000/3") == "100000/3 (about 33,333.33)"


@pytest.mark.parametrize(
    ("equation", "style", "steps"),
    [
        ("ceil(45 / 10)", Style(unit="buses"), ["45 ÷ 10 = 4 r 5", "4 + 1 = 5 buses"]),
        ("ceil(40 / 10)", Style(unit="buses"), ["40 ÷ 10 = 4 buses"]),
        ("ceil(45 / 10)", Style("zh", unit="辆"), ["45 ÷ 10 = 4……5", "4 + 1 = 5（辆）"]),
        ("floor(45 / 10) + mod(45, 10)", Style(), ["45 ÷ 10 = 4 r 5", "4 + 5 = 9"]),
        ("10 / 3 * 6", Style(), ["10/3 × 6 = 20"]),
        ("(2 + 3) * (2 + 3)", Style(), ["2 + 3 = 5", "5 × 5 = 25"]),
        ("80 * (1 - 25%)", Style(), ["1 - 25% = 0.75", "80 × 0.75 = 60"]),
        ("(2/4) + 1(1/2)", Style(has_fractions=True), ["2/4 + 1 1/2 = 2"]),
        ("1000 / 3", Style(), ["1000 ÷ 3 ≈ 333.33"]),
        ("3.14 * 2 ^ 2", Style(), ["2² = 4", "3.14 × 4 = 12.56"]),
        ("roundto(gcd(120, 180), 100)", Style(), ["GCD(120, 180) = 60", "60 ≈ 100"]),
    ],
)
def test_steps_are_written_as_a_pupil_would(equation, style, steps):
    assert steps_of(read_equation(equation), style) == steps


@pytest.mark.parametrize("symbol", OPERATORS)
def test_every_operator_has_a_step_with_its_operands(symbol):
    step = steps_of(Operation(symbol, Number(Fraction(17)), Number(Fraction(5))), Style())[0]
    assert "17" in step
    assert not set("{*/") & set(step)


def test_a_conversion_is_a_step_of_its_own():
    assert solve_exactly("3 h 20 min = __ min").steps == ["3 h = 180 min", "180 + 20 = 200 min"]


def test_times_of_day_stay_on_the_clock():
    start, end = Number(Fraction(855), "14:15"), Number(Fraction(950), "15:50")
    later = Style(form="time", marks_half_of_day=True)
    assert steps_of(Operation("+", start, Number(Fraction(95))), later) == ["2:15 p.m. + 95 min = 3:50 p.m."]
    between = Style(unit="minutes", marks_half_of_day=True)
    assert steps_of(Operation("-", end, start), between) == ["3:50 p.m. - 2:15 p.m. = 95 minutes"]
