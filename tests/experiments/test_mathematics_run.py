"""A run on the Mathematics Dataset, and all that can be done with its folder."""

import json

import pytest

from experiments import benchmark, evaluate, run
from experiments.mathematics import attention, roles
from experiments.mathematics.scores import Attempt, is_near_miss, score
from hms_dgl import Solver
from hms_dgl.commands.main import main as hms
from hms_dgl.errors import SettingError, TextError
from tests.support import write_release

TINY = ["--epochs", "2", "--threads", "1"]
for setting in (
    "hidden=16",
    "heads=2",
    "feed_forward=16",
    "layers=2",
    "epoch_steps=25",
    "warmup_steps=0",
    "learning_rate=0.02",
):
    TINY += ["--set", setting]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    release = write_release(tmp_path_factory.mktemp("mathematics"))
    return ["--dataset", "mathematics", "--modules", "arithmetic__mixed", "--released", str(release)]


@pytest.fixture(scope="module")
def folder(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    run.main([*data, *TINY, "--no-test", "--out", str(folder)])
    assert not (folder / "predictions.jsonl").exists()
    run.main([*data, *TINY, "--out", str(folder)])
    return folder


def test_the_metrics_and_their_command(folder, tmp_path):
    metrics = json.loads((folder / "metrics.json").read_text())
    rows = [json.loads(line) for line in (folder / "predictions.jsonl").read_text().splitlines()]
    assert metrics["model"] == "tp-transformer"
    assert metrics["test"]["by_module"]["arithmetic__mixed"]["count"] == 8
    assert list(metrics["extrapolation"]["by_module"]) == ["arithmetic__mixed_longer"]
    assert metrics["test"]["accuracy"] == sum(row["predicted"] == row["gold"] for row in rows[:8]) / 8
    run.main([*metrics["command"].split()[3:], "--threads", "1", "--out", str(tmp_path / "again")])
    assert (tmp_path / "again/model.safetensors").read_bytes() == (folder / "model.safetensors").read_bytes()


def test_scores_by_module_and_by_operand():
    rows = [("a", "12 + 3.4567?", "15.4567", "15.4557"), ("a", "1 + 2?", "3", "3"), ("b", "1234567890?", "1", "1")]
    scores = score([Attempt("interpolate", *row, row[2] == row[3]) for row in rows])
    assert (scores["modules_above_95"], scores["easiest_first"]) == (1, ["b", "a"])
    assert [group["accuracy"] for group in scores["by_operand_length"]["a"].values()] == [1, 0, None, None, None]
    assert (scores["near_misses"]["count"], scores["verdicts"]) == (1, {"a": "01", "b": "1"})
    assert [is_near_miss("1234", other) for other in ("124", "12334", "1243", "1234")] == [True, True, False, False]


def test_evaluation(folder, capsys):
    evaluate.main([str(folder)])
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("extrapolation", "Hardest: arithmetic__mixed", "digits of"))
    evaluate.main([str(folder), "--errors", "--json"])
    assert not any(json.loads(line)["right"] for line in capsys.readouterr().out.splitlines())
    with pytest.raises(SettingError, match="for word problems"):
        evaluate.main([str(folder), "--dataset", "sample"])


@pytest.mark.parametrize("analysis", [roles, attention])
def test_an_analysis_draws_its_figure(folder, tmp_path, analysis):
    figures = [tmp_path / f"{head}.png" for head in "12"]
    for path in figures:
        analysis.main([str(folder), "--head", path.stem, "--out", str(path), "What is 6/(3/1)?"])
    assert figures[0].read_bytes().startswith(b"\x89PNG")
    assert figures[0].read_bytes() != figures[1].read_bytes()
    with pytest.raises(SettingError, match="the model has 2"):
        analysis.main([str(folder), "--layer", "3"])
    with pytest.raises(TextError, match="÷"):
        analysis.main([str(folder), "6 ÷ 3"])


def test_the_baseline_has_no_roles_to_cluster(data, tmp_path):
    run.main([*data, *TINY, "--model", "transformer", "--out", str(tmp_path / "run")])
    with pytest.raises(SettingError, match="no roles"):
        roles.main([str(tmp_path / "run")])


def test_the_solver_answers_as_the_run_did(folder, capsys):
    row = json.loads((folder / "predictions.jsonl").read_text().splitlines()[0])
    hms(["solve", "--model", str(folder), "--json", row["text"]])
    solution = json.loads(capsys.readouterr().out)
    assert (solution["exact"], solution["answer"]) == (row["predicted"], int(row["predicted"]))
    hms(["solve", "--model", str(folder), row["text"]])
    assert capsys.readouterr().out.startswith(f"Answer      {row['predicted']}\nConfidence")


def test_the_solver_refuses_with_the_cause(folder):
    solutions = Solver.load(folder).solve_many(["What is 5%?", "What is 2/1?", "1" * 161, " "])
    assert [solution.status == "refused" for solution in solutions] == [True, False, True, True]
    assert "'%'" in solutions[0].reason
    assert "the limit is 160" in solutions[2].reason
    with pytest.raises(SystemExit, match="needs a model of word problems"):
        hms(["serve", "--port", "0", "--model", str(folder)])


@pytest.mark.parametrize(
    "words",
    [
        "--dataset mathematics --model hms",
        "--dataset sample --model transformer",
        "--dataset sample --modules comparison__pair",
        "--dataset mathematics --folds 3",
        "--dataset mathematics --set members=2",
        "--dataset mathematics --preset study",
    ],
)
def test_flags_of_the_other_task_are_refused(words, tmp_path):
    with pytest.raises(SettingError):
        run.main([*words.split(), "--out", str(tmp_path / "run")])
    assert not any(tmp_path.iterdir())


def test_the_benchmark_counts_more_work_with_roles(data, capsys):
    benchmark.main([*data, "--quick", "--json", "--precision", "float32", "--threads", "1"])
    with_roles, without = (
        part["gflop_per_problem"]["median"] for part in json.loads(capsys.readouterr().out)["parts"].values()
    )
    assert with_roles > without > 0
