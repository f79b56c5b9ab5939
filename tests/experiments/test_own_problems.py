import csv
import json
from pathlib import Path

import numpy as np
import pytest
import torch

from experiments import evaluate, run
from experiments.word_problems.rounds import Rounds
from hms_dgl import Solver
from hms_dgl.errors import DataError, SettingError
from hms_dgl.expressions.equations import read_answer
from hms_dgl.models.saving import load_model
from preprocess.datasets import read_dataset
from preprocess.generator.stories import generate
from preprocess.job import load_data
from preprocess.options import DataOptions
from tests.support import FAST, TINY_RUN, batch_of, tiny_model, unparsed

CREATURES = ["zorp", "quill", "blan", "trub", "wex", "plim", "snod", "grel", "vunk", "dreb"]
OWNERS = ["Jo", "Al", "Bo", "Cy", "Di", "Ed"]


def write_bank(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("question", "equation", "answer"), *rows])
    return str(path)


def metrics(folder):
    return json.loads((folder / "metrics.json").read_text())


def test_twins_stay_in_one_split_and_unusable_rows_are_listed(tmp_path, capsys):
    rows = [
        (f"A {name} has {count} legs and loses 2. How many?", "", count - 2) for name in CREATURES for count in (5, 7)
    ]
    rows += [("No numbers?", "", 1), ("Jo has 3 and 4. How many?", "", "ask me"), ("有3个和4个，共几个？", "", 7)]
    path, options = write_bank(tmp_path / "bank.csv", rows), DataOptions(tmp_path, parser="none")
    for fold in (*read_dataset(path, options).folds, *load_data(path, options, folds=2).folds):
        splits = [set(split // 2) for split in (fold.train, fold.validation, fold.test)]
        assert all(splits)
        assert sum(map(len, splits)) == len(CREATURES)
    said = capsys.readouterr().err
    assert all(
        line in said
        for line in ("row 22: the text has no numbers", "row 23: it has no equation or", "row 24: it is in Chinese")
    )
    with pytest.raises(DataError, match="needs 10 differently worded problems, and there are 2"):
        read_dataset(write_bank(tmp_path / "few.csv", rows[:4]), options)


def test_an_extended_model_starts_where_the_old_one_was(sample):
    model = tiny_model(sample, **FAST)
    new = unparsed([("A zorp has 4 quills . How many barbs ?", "4*19")])
    extended = model.extended(model.settings, new).eval()
    assert {"zorp", "START quil"} <= set(extended.vocabulary.features) - set(model.vocabulary.features)
    assert extended.generated == [*model.generated, "19"]
    torch.testing.assert_close(
        *(one.encode(batch_of(one, new, targets=False)).encoding.words for one in (model, extended))
    )


def test_a_bundled_model_learns_a_new_kind_of_problem(tmp_path, capsys):
    chance = np.random.default_rng(0)
    rows = [
        (f"{owner} has {count} {name}s. How many barbs is that?", f"{count}*19", "")
        for name in CREATURES
        for owner, count in zip(OWNERS, chance.integers(2, 18, 6), strict=True)
    ]
    words = ["--dataset", write_bank(tmp_path / "bank.csv", rows), "--init", "bundled", "--parser", "none"]
    run.main([*words, "--set", "batch_size=8", "--epochs", "5", "--out", str(tmp_path / "run")])
    assert (metrics(tmp_path / "run")["before"]["test"]["accuracy"], metrics(tmp_path / "run")["test"]["accuracy"]) == (
        0,
        1,
    )
    assert "before training" in capsys.readouterr().out
    assert Solver.load(tmp_path / "run").solve("Jo has 3 zorps. How many barbs is that?").answer == 57
    with pytest.raises(SettingError, match="hidden belongs to the model of --init"):
        run.main([*words, "--set", "hidden=8"])
    with pytest.raises(SettingError, match="reads Chinese"):
        run.main([*words, "--init", "zh"])


@pytest.fixture
def answers_only(tmp_path):
    simple = [one for one in generate(1500) if one.id.startswith(("gain-", "loss-", "groups-"))]
    return write_bank(tmp_path / "bank.csv", [(one.text, "", f"{read_answer(one.equation)} things") for one in simple])


def test_answers_alone_are_enough_and_a_stopped_run_ends_the_same(answers_only, tmp_path, monkeypatch):
    words = [*TINY_RUN, "--dataset", answers_only, "--parser", "none", "--set", "answer_rounds=2"]
    # Enough updates to learn: what an untrained model recovers depends on its random weights.
    words += ["--set", "round_epochs=6", "--set", "batch_size=16", "--set", "warmup_steps=5"]
    run.main([*words, "--out", str(tmp_path / "whole")])
    states = metrics(tmp_path / "whole")["answers_alone"]
    assert states["recovered"] > 5 * (states["ambiguous"] + states["unused"])
    fit = Rounds._fit

    def stop_in_round_two(self, training, settings, number, *rest):
        if number == 2:
            raise KeyboardInterrupt
        return fit(self, training, settings, number, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Rounds, "_fit", stop_in_round_two)
        with pytest.raises(KeyboardInterrupt):
            run.main([*words, "--out", str(tmp_path / "stopped")])
    run.main([*words, "--out", str(tmp_path / "stopped")])
    torch.testing.assert_close(
        *(load_model(tmp_path / name)[0].state_dict() for name in ("whole", "stopped")), rtol=0, atol=0
    )
    assert not list(Path(tmp_path / "stopped").glob("resume*"))


def test_a_bundled_model_is_scored_on_a_file_of_answers(tmp_path, capsys):
    figs = "Jo has 8 figs and eats 3 of them. How many figs are left?"
    path = write_bank(tmp_path / "bank.csv", [(figs, "", "5 figs"), (figs, "", "five"), (figs, "", "6")])
    evaluate.main(["bundled", "--dataset", path, "--parser", "none", "--json"])
    solved = json.loads(capsys.readouterr().out)["all"]["solved"]
    assert (solved["share"], solved["accuracy"]) == (1, pytest.approx(2 / 3))
