import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from experiments import bundle, run
from hms_dgl import Solver
from hms_dgl.errors import ParserError, SettingError, StorageError, TextError
from hms_dgl.expressions.equations import read_answer
from hms_dgl.solving.defaults import BUNDLED
from tests.support import TINY_RUN

SHOP = "Ines has $50. She buys four notebooks for $3.25 each. How much money does she have left?"
ROAD = "一条路长1200米，第一天修了全长的四分之一，第二天修了350米，还剩多少米没有修？"
FIGS = "Jo has 8 figs and eats 3 of them. How many figs are left?"


def test_a_solution_shows_its_working(solver):
    solution = solver.solve(SHOP)
    assert (solution.status, solution.reason, solution.language) == ("solved", None, "en")
    assert (solution.answer, solution.exact) == (37, "37")
    assert solution.steps[-1] == "50 - 13 = $37"
    assert (solution.unit, solution.display) == ("$", "$37")
    assert [(one.text, one.value) for one in solution.quantities] == [("50", 50), ("four", 4), ("3.25", 3.25)]
    assert [SHOP[slice(*one.span)] for one in solution.quantities] == ["50", "four", "3.25"]
    assert json.loads(json.dumps(solution.to_dict()))["expression"] == solution.expression


@pytest.mark.parametrize("text", [SHOP, ROAD, "Seven friends share 3 pizzas equally. How much does each friend get?"])
def test_every_figure_of_a_solution_adds_up(solver, text):
    solution = solver.solve(text)
    for way in (solution, *solution.alternatives):
        assert read_answer(way.expression) == Fraction(way.exact)
        assert way.answer == pytest.approx(float(Fraction(way.exact)))
    for step in solution.steps[:-1]:
        assert read_answer(step.partition(" = ")[0]) == read_answer(step.partition(" = ")[2])
    assert len({way.exact for way in (solution, *solution.alternatives)}) == 1 + len(solution.alternatives)
    assert solution.confidence + sum(way.confidence for way in solution.alternatives) <= 1.003


def test_many_texts_keep_their_order_and_one_refusal_stops_nothing(solver):
    solutions = solver.solve_many(iter([ROAD, "", FIGS, "What is the capital of Peru?", SHOP]))
    assert [one.answer for one in solutions] == [550, None, 5, None, 37]
    assert [one.reason for one in solutions[1::2]] == ["the text is empty", "the text has no numbers"]
    with pytest.raises(TypeError, match="use solve"):
        solver.solve_many(FIGS)


@pytest.mark.parametrize(
    "text",
    [
        "Jo has 8 figs and eats 3 of them.",
        "I was born in 1985 and my phone has 2 cameras. What is my name?",
        "Blorf 7 zindle quax, 3 frambly wug. How many snerks plim the vonk?",
        "left are has 8 many eats of Jo figs them 3 and how much",
        "A ship carries 26 sheep and 10 goats. How old is the captain?",
        "Find the value of the integral of sin x from 0 to 3 with respect to x.",
        "今天是2024年，我有3个朋友，他们都很好。",
        "船上有26只绵羊和10只山羊，厨师的鞋是多少码？",
        "量子纠缠态的熵为3，哈密顿量的秩为5，求拓扑不变量。",
    ],
)
def test_what_is_no_word_problem_is_never_solved(text):
    solution = Solver.load(parser="none", threshold=0).solve(text)
    assert solution.status != "solved"
    assert solution.reason


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("小明每分钟走70米，2小时走多少米？", {(8400, "米")}),
        ("Jo has $3 and spends 40 cents. How much does she have left?", {(2.6, "$"), (260, "cents")}),
    ],
)
def test_mixed_units_are_converted_or_doubted(solver, text, amounts):
    solution = solver.solve(text)
    assert solution.status == "unsure" or (solution.answer, solution.unit) in amounts


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("What is the sum of the square root of 16 and 9?", "square root"),
        ("What is the value of log 100 + 3?", "log"),
        ("A rug is √16 m long and 3 m wide. What is its area?", "√"),
        ("10到30之间有多少个质数？", "多少个质数"),
        ("12、18和7這三個數的中位數是多少？", "中位数"),
    ],
)
def test_what_is_beyond_arithmetic_is_never_solved(solver, text, term):
    solution = solver.solve(text)
    assert solution.status == "unsure"
    assert f"'{term}'" in solution.reason


@pytest.mark.parametrize(
    "text",
    [
        "The hikers log 12 miles and then 5 miles. How many miles do they log in all?",
        "Jo has 12 tan hats and sells 3. How many tan hats are left?",
        "小明有30积分，答对数学题又得了5积分，现在有多少积分？",
    ],
)
def test_everyday_words_are_not_taken_for_mathematics(solver, text):
    assert "arithmetic" not in (solver.solve(text).reason or "")


def test_the_threshold_decides_what_is_unsure():
    solution = Solver.load("en", parser="none", threshold=1).solve("Jo has 8 figs. Al has 3. How many more has Jo?")
    assert (solution.status, solution.reason) == ("unsure", "the confidence is under 100%")
    assert solution.answer is not None


def test_threads_share_a_solver(solver):
    texts = [FIGS.replace("8", str(count)) for count in range(10, 22)] + [ROAD] * 4
    with ThreadPoolExecutor(8) as threads:
        together = list(threads.map(Solver.load(parser="none").solve, texts))
    assert together == [solver.solve(text) for text in texts]


@pytest.mark.parametrize("text", [SHOP, ROAD])
def test_an_explanation_ties_each_node_to_the_words(solver, text):
    solution = solver.solve(text)
    explanation = solution.explain()
    in_order = sorted(explanation.nodes, key=lambda node: node.column)
    assert "".join(node.symbol for node in in_order).translate(BARE) == solution.expression.translate(BARE)
    for node in explanation.nodes:
        assert sum(node.attention.words) == pytest.approx(1)
        assert len(node.attention.words) == len(explanation.words)
        if node.copied_from is not None:
            assert read_answer(explanation.words[node.copied_from].text) == read_answer(node.value)
        assert node.attention.gate is None  # the bundled models have one softmax


BARE = str.maketrans("", "", "() ")


def test_a_solution_can_be_drawn_and_pickled(solver):
    solution = solver.solve(SHOP)
    figure = solution.plot()
    assert {"notebooks", "$", "3.25", "-"} <= {text.get_text() for axes in figure.axes for text in axes.texts}
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert pickle.loads(pickle.dumps(solution)) == solution  # noqa: S301
    with pytest.raises(TextError, match="empty"):
        solver.solve("").plot()


def test_a_run_is_a_model_for_the_solver_and_can_be_bundled(tmp_path):
    run.main([*TINY_RUN, "--out", str(tmp_path / "run")])
    bundle.main([str(tmp_path / "run"), "--out", str(tmp_path / "small")])
    solver, small = (Solver.load(tmp_path / name, parser="none") for name in ("run", "small"))
    assert small.solve(FIGS).confidence == pytest.approx(solver.solve(FIGS).confidence, abs=0.02)
    assert solver.solve(FIGS).status == "unsure"  # after one epoch
    assert solver.solve(ROAD).reason == "the language is Chinese, and this model reads English"


def test_a_missing_or_damaged_calibration_is_told(tmp_path):
    folder = shutil.copytree(BUNDLED / "en", tmp_path / "model")
    path = folder / "calibration.safetensors"
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(StorageError, match="damaged"):
        Solver.load(folder)
    path.unlink()
    assert "no calibration" in Solver.load(folder, parser="none").solve(FIGS).reason


def test_what_is_named_and_missing_fails(tmp_path):
    with pytest.raises(StorageError, match="not the folder of a model"):
        Solver.load(tmp_path)
    with pytest.raises(ParserError, match="Stanza has no en models"):
        Solver.load("en", parser="stanza")
    with pytest.raises(SettingError, match="threshold"):
        Solver.load(threshold=85)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_bundled_model_is_small(language):
    assert 1e6 < sum(path.stat().st_size for path in (BUNDLED / language).iterdir()) <= 25e6


def test_batches_on_several_threads_keep_their_order(solver):
    texts = [
        f"Jo has {count} figs{', all ripe,' * (count % 4)} and eats 3. How many are left?" for count in range(9, 99)
    ]
    texts[::7] = ["小雨有8个苹果，吃了3个，还剩多少个？"] * len(texts[::7])
    solutions = solver.solve_many(texts)
    assert [one.text for one in solutions] == texts
    assert [one.expression for one in solutions] == [solver.solve(text).expression for text in texts]
