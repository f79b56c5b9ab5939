"""A user's own split, and evaluation on a user's bank."""

import csv
import json
import shutil

import pytest

from experiments import evaluate, run
from hms_dgl.errors import DataError, SettingError, StorageError
from preprocess.datasets import read_dataset
from preprocess.options import DataOptions
from tests.support import ROOT, TINY_RUN

CREATURES = ["zorp", "quill", "blan", "trub", "wex", "plim", "snod", "grel", "vunk", "dreb", "flim", "gorb"]
ROWS = [(f"A {name} has 9 legs and loses 2. How many are left?", "9-2") for name in CREATURES]
SPLITS = [*["Train"] * 7, "", "dev", "valid", "测试", "test"]
STORED = ROOT / "tests/stored/format-1"


def bank(path, rows, *more):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("question", "answer" if "answer" in more else "equation", *more[-1:]), *rows])
    return str(path)


def split_bank(path, splits=SPLITS):
    return bank(path, [(*row, split) for row, split in zip(ROWS, splits, strict=True)], "split")


def evaluated(capsys, *words):
    capsys.readouterr()
    evaluate.main([*map(str, words), "--parser", "none", "--json"])
    said = capsys.readouterr()
    return json.loads(said.out), said.err


def test_a_split_column_is_honoured(tmp_path):
    def fold_of(splits):
        (fold,) = read_dataset(split_bank(tmp_path / "bank.csv", splits), DataOptions(tmp_path)).folds
        return [places.tolist() for places in vars(fold).values()]

    assert fold_of(SPLITS) == [[*range(8)], [8, 9], [10, 11]]
    train, validation, test = fold_of([*["train"] * 10, "test", "test"])
    assert (sorted(train + validation), len(validation), test) == ([*range(10)], 1, [10, 11])
    with pytest.raises(DataError, match="row 13: the split 'tset' is none of"):
        fold_of([*SPLITS[:-1], "tset"])


def test_evaluation_leaves_out_the_rows_that_were_trained_on(tmp_path, capsys):
    path, folder = split_bank(tmp_path / "bank.csv"), tmp_path / "run"
    words = [*TINY_RUN, "--dataset", path, "--parser", "none", "--out", str(folder)]
    run.main(words)
    assert json.loads((folder / "metrics.json").read_text())["test"]["count"] == 2
    scores, said = evaluated(capsys, folder, "--dataset", path, "--by", "Split")
    assert (scores["all"]["count"], scores["all"]["trained_rows_left_out"]) == (4, 8)
    assert set(scores["all"]["by"]["split"]) == {"dev", "valid", "测试", "test"}
    assert "Left out 8 of 12 rows" in said
    assert evaluated(capsys, folder, "--dataset", path, "--split", "test")[0]["test"]["count"] == 2
    twin = bank(tmp_path / "new.csv", [ROWS[0], (ROWS[0][0].replace("9", "8"), "8-2")])
    assert evaluated(capsys, folder, "--dataset", twin)[0]["all"]["count"] == 1
    split_bank(tmp_path / "bank.csv", ["test", *SPLITS[1:]])
    with pytest.raises(StorageError, match="data_digest"):
        run.main(words)


def test_separate_files_are_the_splits_and_a_run_needs_no_test_split(tmp_path):
    train, held = bank(tmp_path / "train.csv", ROWS[:9]), bank(tmp_path / "held.csv", ROWS[9:])
    for flag, counts in (("--validation", {"validation": 3}), ("--test", {"validation": 1, "test": 3})):
        run.main([*TINY_RUN, "--dataset", train, flag, held, "--parser", "none", "--out", str(tmp_path / flag)])
        metrics = json.loads((tmp_path / flag / "metrics.json").read_text())
        assert {split: metrics[split]["count"] for split in ("validation", "test") if split in metrics} == counts
        assert flag in metrics["command"]
    with pytest.raises(SettingError, match="--test is for a file of your own"):
        run.main([*TINY_RUN, "--test", held])


def test_a_bilingual_bank_is_evaluated_whole_and_a_refusal_is_wrong(tmp_path, capsys):
    rows = [
        ("Jo has 8 figs and eats 3 of them. How many figs are left?", "5", "10"),
        ("小明有8个苹果，吃了3个，还剩多少个？", "5", "2"),
        ("How many figs has Jo?", "5", "2"),
    ]
    path, export = bank(tmp_path / "bank.csv", rows, "answer", "grade"), tmp_path / "all.jsonl"
    scores = evaluated(capsys, "bundled", "--dataset", path, "--by", "grade", "--export", export)[0]["all"]
    assert [(grade, one["accuracy"]) for grade, one in scores["by"]["grade"].items()] == [("2", 0.5), ("10", 1)]
    exported = [json.loads(line) for line in export.read_text(encoding="utf-8").splitlines()]
    assert [(row["answer"], row["right"]) for row in exported] == [(5, True), (5, True), (None, False)]
    with pytest.raises(FileExistsError):
        evaluated(capsys, "bundled", "--dataset", path, "--export", export)
    with pytest.raises(SettingError, match="did you mean grade"):
        evaluated(capsys, "bundled", "--dataset", path, "--by", "grades")


def test_a_transformer_is_evaluated_on_a_file(tmp_path, capsys):
    stored = [json.loads(line) for line in (STORED / "tp-transformer/predictions.jsonl").read_text().splitlines()]
    rows = [(row["text"], row["predicted"]) for row in stored] + [("Expand 2*(x + 1).", "2*x + 2")]
    scores, _ = evaluated(capsys, STORED / "tp-transformer", "--dataset", bank(tmp_path / "q.csv", rows, "answer", ""))
    assert (scores["all"]["count"], scores["all"]["accuracy"]) == (11, 10 / 11)


def test_a_run_that_another_release_finished_stands_though_its_data_is_read_differently(tmp_path, capsys):
    folder = shutil.copytree(STORED / "t-rnn", tmp_path / "run")
    config, metrics = json.loads((folder / "config.json").read_text()), (folder / "metrics.json").read_text()
    (folder / "config.json").write_text(json.dumps(config | {"data_digest": "another"}))
    words = [*json.loads(metrics)["command"].split()[3:], "--threads", "1", "--out", str(folder)]
    run.main(words)
    assert f"{json.loads(metrics)['test']['accuracy']:.1%}" in capsys.readouterr().out
    assert (folder / "metrics.json").read_text() == metrics
    (folder / "metrics.json").unlink()
    with pytest.raises(StorageError, match="data_digest another"):
        run.main(words)
