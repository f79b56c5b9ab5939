import json
import pickle

import pytest

from hms_dgl.commands.main import main
from hms_dgl.solving.choice import with_choice
from hms_dgl.solving.solution import Solution

APPLES = "Tom has 5 apples and buys 3 more. How many apples does he have?"


def test_each_question_is_a_part_and_the_whole_points_into_the_typed_text(solver):
    text = "小明有12本书，小红比小明多5本。（1）小红有几本？（2）两人一共有几本？"
    solution = solver.solve(text)
    assert [part.display for part in solution.parts] == ["17本", "29本"]
    assert (solution.text, solution.answer) == (text, 17)
    assert {"12", "5"} <= {text[slice(*one.span)] for one in solution.quantities}
    assert all(text[slice(*one.span)] == one.text for one in solution.quantities)
    assert all(part.explain().nodes for part in solution.parts)
    assert json.loads(json.dumps(solution.to_dict()))["parts"][1]["answer"] == 29
    assert pickle.loads(pickle.dumps(solution)) == solution  # noqa: S301


def test_the_whole_has_the_weakest_status(solver):
    solution = solver.solve("What is 6 × 7? What is 5 ÷ 0?")
    assert [part.status for part in solution.parts] == ["solved", "refused"]
    assert (solution.status, solution.reason_code, solution.answer) == ("refused", "division_by_zero", None)


def test_a_long_story_with_many_questions_is_refused_at_once(solver):
    text = "Jo has 8 figs " + "and a very old basket " * 100 + ". " + "How many figs are there? " * 10
    assert solver.solve(text).reason_code == "parts_too_long"


def test_many_exercises_keep_their_order(solver):
    texts = [f"{APPLES} How many are left if he then eats 2?", "6 × 7", "", f"{APPLES} A. 7 B. 8"]
    assert [one.readable_answer for one in solver.solve_many(texts)] == ["8 apples; 6 apples", "42", "", "8 apples (B)"]


def test_what_is_left_after_sharing_is_never_solved_as_a_difference(solver):
    solution = solver.solve("There are 24 sweets for 4 children. How many does each get? How many are left over?")
    assert solution.parts[1].answer == 0 or solution.parts[1].status == "unsure"


def test_no_option_that_fits_is_unsure(solver):
    solution = solver.solve(f"{APPLES} A. 2 B. 15")
    assert (solution.status, solution.reason_code, solution.answer, solution.choice) == ("unsure", "no_option", 8, None)
    assert solution.confidence <= 0.5


@pytest.mark.parametrize(
    ("exact", "unit", "wrong", "right"),
    [
        ("8", "apples", "two", "eight"),
        ("8", "apples", "more than 8", "8 apples"),
        ("8", "个", "无法确定", "八个"),
        ("6", "$", "6 cents", "600 cents"),
        ("200", "cm", "200 m", "2 m"),
        ("40", "cm²", "40 cm", "40 cm²"),
        ("135", "minutes", "1 h 35 min", "2 h 15 min"),
        ("3/4", None, "4/3", "6/8"),
        ("3/4", "%", "0.75%", "75"),
        ("15/2", None, "7.4", "7 r 1"),
        ("10/3", None, "3.4", "3.33"),
        ("5", None, "8 + 3", "8 - 3"),
        ("-5", None, "5", "-5"),
        ("950", None, "3:50 a.m.", "3:50 p.m."),
        ("950", None, "3:40", "3:50"),
    ],
)
def test_an_option_is_matched_by_its_value(exact, unit, wrong, right):
    solution = Solution("", "solved", exact=exact, confidence=0.95, unit=unit)
    assert with_choice(solution, {"A": wrong, "B": right}).choice == "B"


def test_a_percent_is_a_share_though_the_model_writes_times_100(solver):
    solution = solver.solve("A class has 40 pupils and 30 of them walk. What percent of the pupils walk?")
    assert (solution.answer, solution.display, solution.expression) == (0.75, "75%", "30 / 40")
    assert solution.explain().nodes


def test_the_command_says_a_reason_in_the_problems_language():
    with pytest.raises(SystemExit, match="除数不能是 0"):
        main(["solve", "--localize", "计算：5÷0"])
