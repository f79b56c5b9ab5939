"""What the solver makes of an expression, whichever network wrote it."""

import pytest

from hms_dgl.expressions.alignment import to_template
from hms_dgl.expressions.equations import read_equation
from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.tree import evaluate
from hms_dgl.networks.stored import Origin
from hms_dgl.search.prediction import Prediction
from hms_dgl.solving.expert import Expert
from hms_dgl.text.implied import FAMILIES
from hms_dgl.text.typed import read_typed


class Dictated:
    """A network that writes the equation that it was given."""

    operators, implied = tuple(OPERATORS), FAMILIES

    def __init__(self, equation):
        self._expression = read_equation(equation)

    def beams(self, problems):
        template = to_template(self._expression, problems.examples[0].quantities)
        return [[Prediction(template, evaluate(self._expression), 0.0)]]


def solve(text, equation, folder):
    reading = read_typed(text)
    expert = Expert(Dictated(equation), Origin("hms", reading.language, "none", ""), folder, "none", 0.9)
    return expert.solve([text], [reading])[0]


@pytest.mark.parametrize(
    ("text", "equation", "steps", "display"),
    [
        (
            "A bus holds 10 pupils. How many buses do 45 pupils need?",
            "ceil(45 / 10)",
            ["45 ÷ 10 = 4 r 5", "4 + 1 = 5 buses"],
            "5 buses",
        ),
        (
            "A rope is 3 m long. Jo cuts off 45 cm. How many cm are left?",
            "3 * 100 - 45",
            ["3 m = 300 cm", "300 - 45 = 255 cm"],
            "255 cm",
        ),
        (
            "A film starts at 2:15 p.m. and lasts 2 hours. What time does it end?",
            "855 + 2 * 60",
            ["2 h = 120 min", "2:15 p.m. + 120 min = 4:15 p.m."],
            "4:15 p.m.",
        ),
        (
            "电影下午2:15开始，下午3:50结束，放映了多少分钟？",
            "950 - 855",
            ["15:50 - 14:15 = 95（分钟）"],
            "95分钟",
        ),
        (
            "小明每分钟走70米，2小时走多少米？",
            "70 * (2 * 60)",
            ["2小时 = 120分钟", "70 × 120 = 8400（米）"],
            "8400米",
        ),
    ],
)
def test_school_operations_are_worked_as_a_pupil_would(text, equation, steps, display, tmp_path):
    solution = solve(text, equation, tmp_path)
    assert (solution.steps, solution.display, solution.reason_code) == (steps, display, "uncalibrated")
    assert evaluate(read_equation(solution.expression)) == solution.answer


def test_an_implied_value_is_a_quantity_only_where_the_answer_uses_it(tmp_path):
    text = "A rope is 3 m long. Jo cuts off 45 cm. How many cm are left?"
    assert [one.value for one in solve(text, "3 * 100 - 45", tmp_path).quantities] == [3, 100, 45]
    unconverted = solve(text, "45 - 3", tmp_path)
    assert ([one.value for one in unconverted.quantities], unconverted.reason_code) == ([3, 45], "unit_mismatch")
