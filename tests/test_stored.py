"""Runs that a release stored must open, and answer alike, in every later one. Never remake the files in `stored/`."""

import json
import shutil

import numpy as np
import pytest

from experiments import evaluate, run
from experiments.folders.rows import read_rows
from experiments.recipes.presets import PRESETS
from experiments.word_problems.measuring import try_model
from experiments.word_problems.outcomes import Outcome
from hms_dgl import Solver
from hms_dgl.errors import StorageError
from hms_dgl.models import saving
from hms_dgl.networks.stored import FORMAT_VERSION
from tests.support import CPU, ROOT

STORED = ROOT / "tests/stored"
RUNS = sorted(STORED.glob("format-*/*"))
WORD_RUNS = [folder for folder in RUNS if "transformer" not in folder.name]


def name_of(folder):
    return f"{folder.parent.name}/{folder.name}"


def test_every_format_has_a_stored_run():
    assert {folder.parent.name for folder in RUNS} == {f"format-{one + 1}" for one in range(FORMAT_VERSION)}


@pytest.mark.parametrize("folder", WORD_RUNS, ids=name_of)
def test_a_stored_model_writes_the_same_expressions(folder, sample):
    stored = read_rows(folder / "predictions.jsonl", Outcome)
    problems = sample.select(np.flatnonzero(np.isin([one.id for one in sample.examples], [one.id for one in stored])))
    assert try_model(saving.load_model(folder)[0], folder, problems, 1, CPU) == stored


@pytest.mark.parametrize("folder", sorted({*RUNS} - {*WORD_RUNS}), ids=name_of)
def test_a_stored_transformer_gives_the_same_answers(folder):
    rows = [json.loads(line) for line in (folder / "predictions.jsonl").read_text().splitlines()]
    solutions = Solver.load(folder).solve_many(row["text"] for row in rows)
    assert [solution.exact for solution in solutions] == [row["predicted"] for row in rows]


def test_a_stored_calibration_gives_the_same_confidence():
    solution = Solver.load(STORED / "format-1/hms", parser="none").solve("Jo has 8 apples and gets 3. How many now?")
    assert (solution.expression, solution.confidence) == ("8 * 3", pytest.approx(0.223, abs=0.002))


@pytest.mark.parametrize("folder", RUNS, ids=name_of)
def test_a_stored_run_is_evaluated_and_is_taken_as_finished(folder, tmp_path, capsys):
    copy, metrics = shutil.copytree(folder, tmp_path / "run"), json.loads((folder / "metrics.json").read_text())
    evaluate.main([str(copy)])
    assert f"{metrics['test']['accuracy']:.1%}" in capsys.readouterr().out
    run.main([*metrics["command"].split()[3:], "--threads", "1", "--workers", "1", "--out", str(copy)])
    assert "trained already" in capsys.readouterr().out
    assert json.loads((copy / "metrics.json").read_text())["test"]["accuracy"] == metrics["test"]["accuracy"]


def rerun(copy):
    command = json.loads((STORED / "format-1/hms/metrics.json").read_text())["command"]
    run.main([*command.split()[3:], "--threads", "1", "--workers", "1", "--out", str(copy)])


def test_a_finished_run_keeps_the_settings_that_its_preset_has_lost(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(PRESETS["fast"], "reversal", 0)
    copy = shutil.copytree(STORED / "format-1/hms", tmp_path / "run")
    rerun(copy)
    assert "was trained with pointer True, not False; reversal 0.3, not 0.0" in capsys.readouterr().out
    assert json.loads((copy / "metrics.json").read_text())["settings"]["reversal"] == 0.3


def test_an_unfinished_run_does_not_carry_on_under_a_changed_preset(tmp_path, monkeypatch):
    monkeypatch.setitem(PRESETS["fast"], "reversal", 0)
    (tmp_path / "run").mkdir()
    shutil.copy(STORED / "format-1/hms/config.json", tmp_path / "run")
    with pytest.raises(StorageError, match=r"reversal 0\.3, not 0\.0: give another --out"):
        rerun(tmp_path / "run")
