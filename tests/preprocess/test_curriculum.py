import re

import pytest

from hms_dgl.errors import DataError
from hms_dgl.expressions.equations import read_answer
from preprocess.curriculum.lines import FOLDER, curriculum, problems_of


def drawn(line, count=40):
    """A line's text seeds its numbers."""
    return [next(problems_of(f"{'!' * size}{line}", "kind/batch:1", "en")) for size in range(count)]


def test_numbers_vary_under_the_conditions_that_the_written_ones_show():
    problems = drawn("A raft seats 6, and 45 of 120 scouts come. | How many rafts? => ceil(45/6) [rafts]")
    numbers = {tuple(map(int, re.findall(r"\d+", problem.text))) for problem in problems}
    assert len(numbers) > 10
    assert all(1 < seats < scouts < 120 == idle and scouts % seats for seats, scouts, idle in numbers)
    for problem in problems:
        seats, scouts, _ = map(int, re.findall(r"\d+", problem.text))
        assert (problem.equation, problem.answer) == (f"ceil({scouts} / {seats})", str(scouts // seats + 1))


def test_whole_steps_stay_whole_and_numerals_keep_their_form():
    problems = drawn("Of 1,200 seats 25% cost $3.50 each. What do they cost? => 1200*25%*3.5 [$]")
    assert len({problem.equation for problem in problems}) > 10
    for problem in problems:
        seats, share, price = re.search(r"Of ([\d,]+00) seats (\d*[05])% cost \$(\d\.\d0) ", problem.text).groups()
        assert read_answer(f"{seats}*{share}%*{price}") == read_answer(problem.answer)


def test_times_fractions_and_the_length_of_a_list_stay():
    for problem in drawn("It began at 2:45 p.m. and took 80 minutes. When did it end? => @14:45+80 [time]"):
        assert "2:45 p.m." in problem.text
        assert problem.equation.startswith("885 + ")
    for problem in drawn("In 3 tests she had 70, 82 and 91. What is 2/3 of the mean? => (70+82+91)/3*(2/3) []"):
        assert "In 3 tests" in problem.text
        assert problem.equation.endswith("/ 3 * (2/3)")


def test_stories_are_held_out_whole():
    dataset = curriculum("en")
    train, held = ({record.id.rpartition(".")[0] for record in dataset.split(name)} for name in ("train", "validation"))
    assert not train & held
    assert 0.02 < len(held) / len(train) < 0.07
    assert {record.columns["kind"] for record in dataset.records} == {path.name for path in (FOLDER / "en").iterdir()}


def test_a_faulty_line_is_named(tmp_path):
    (tmp_path / "zh/time").mkdir(parents=True)
    (tmp_path / "zh/time/a-1.txt").write_text("3加4是几？ => 3+4 []\n\n5加6是几？ => 5+ []\n", encoding="utf-8")
    with pytest.raises(DataError, match=r"a-1\.txt, line 3"):
        curriculum("zh", tmp_path)
