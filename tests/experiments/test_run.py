"""The run command, from the outside."""

import json
import signal
import subprocess
import sys

import pytest
from filelock import FileLock

from experiments.run import main
from hms_dgl.errors import SettingError, StorageError
from tests.support import TINY_RUN


def run(folder, *words):
    main([*TINY_RUN, "--out", str(folder), *words])
    return json.loads((folder / "metrics.json").read_text())


def test_a_run_says_what_it_is_and_leaves_its_files(tmp_path, capsys):
    folder = tmp_path / "run"
    metrics, output = run(folder), capsys.readouterr().out
    for expected in ("differs from the paper in hidden=16", "parser     conllu", "device ", "precision ", "kernels "):
        assert expected in output
    assert output.count("synthetic") == 2
    assert {"dataset", "model", "preset", "parser", "seed", "train_seconds", "hardware", "command"} <= set(metrics)
    rows = [json.loads(line) for line in (folder / "predictions.jsonl").read_text().splitlines()]
    test = metrics["test"]
    assert list(test["by_clauses"]) == [*"1234567", "8+"]
    assert test["count"] == len(rows) == sum(group["count"] for group in test["by_clauses"].values()) == 80
    assert test["accuracy"] == sum(abs(row["predicted_value"] - row["gold_value"]) < 1e-4 for row in rows) / 80
    assert test["right_ids"] == [row["id"] for row in rows if row["right"]]
    files = {path.name for path in folder.iterdir()}
    assert {"config.json", "model.json", "model.safetensors", "learning_curve.png", "accuracy_by_clauses.png"} <= files
    assert "resume.safetensors" not in files


def test_no_test_scores_nothing_of_the_test_split_and_loses_nothing(tmp_path, capsys):
    folder = tmp_path / "run"
    explored = run(folder, "--no-test")
    assert "test" not in explored
    assert explored["command"].endswith(" --no-test")
    rows = [json.loads(line) for line in (folder / "validation_predictions.jsonl").read_text().splitlines()]
    assert explored["validation"]["wrong_ids"] == [row["id"] for row in rows if not row["right"]] != []
    assert not (folder / "predictions.jsonl").exists()
    tested = run(folder)
    assert "trained already" in capsys.readouterr().out
    assert "--no-test" not in tested["command"]
    assert run(folder, "--no-test") == tested


def test_predictions_that_lost_lines_do_not_change_the_score(tmp_path):
    run(folder := tmp_path / "run")
    metrics, path = (folder / "metrics.json").read_bytes(), folder / "predictions.jsonl"
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))
    with pytest.raises(StorageError, match="cut short"):
        run(folder)
    assert (folder / "metrics.json").read_bytes() == metrics


def test_cross_validation_tests_each_problem_once(tmp_path):
    test = run(tmp_path / "run", "--folds", "3")["test"]
    assert len({*test["right_ids"], *test["wrong_ids"]}) == test["count"] == 400
    assert list(test["by_fold"]) == ["1", "2", "3"]


def test_the_recorded_command_repeats_the_run_and_another_seed_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = run(tmp_path / "first", "--seed", "1")["command"]
    run(tmp_path / "other", "--seed", "2")
    main(command.split()[3:])
    first, again, other = (
        next(tmp_path.glob(f"{folder}/model.safetensors")).read_bytes() for folder in ("first", "runs/*", "other")
    )
    assert first == again != other


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_ends_with_the_same_result(tmp_path, capsys, stop):
    words = [*TINY_RUN, "--set", "batch_size=8", "--out"]
    words[words.index("--epochs") + 1] = "3"
    main([*words, str(tmp_path / "whole")])
    with subprocess.Popen(
        [sys.executable, "-m", "experiments.run", *words, str(tmp_path / "broken")],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        next(line for line in process.stdout if line.startswith("epoch 1/"))
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    main([*words, str(tmp_path / "broken")])
    assert "Resuming after epoch" in capsys.readouterr().out

    def result(name):
        history = json.loads((tmp_path / name / "training.json").read_text())["history"]
        files = [(tmp_path / name / file).read_bytes() for file in ("model.safetensors", "predictions.jsonl")]
        return [epoch["loss"] for epoch in history], files

    assert result("broken") == result("whole")


def test_a_folder_is_never_taken_over(tmp_path):
    folder = tmp_path / "run"
    before = run(folder)
    with pytest.raises(StorageError, match="seed 0, not 5"):
        run(folder, "--seed", "5")
    with FileLock(folder / ".lock"), pytest.raises(StorageError, match="another job"):
        run(folder)
    with pytest.raises(StorageError, match="not a run's"):
        run(tmp_path)
    assert run(folder) == before


def test_the_paper_preset_runs_and_no_parser_warns(tmp_path, capsys):
    metrics = run(tmp_path / "run", "--preset", "paper", "--parser", "none")
    assert metrics["settings"]["word2vec"]
    assert capsys.readouterr().out.count("not the full HMS") == 2


def test_a_model_from_another_package(tmp_path, monkeypatch):
    (tmp_path / "their_package.py").write_text("from hms_dgl.models.hms import Hms\nclass Theirs(Hms): pass\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert run(tmp_path / "run", "--model", "their_package:Theirs")["model"] == "their_package:Theirs"


@pytest.mark.parametrize("words", [["--set", "clip"], ["--set", "epochs=9"], ["--seed", "-1"], ["--set", "beam=0"]])
def test_a_wrong_flag_fails_before_any_work(tmp_path, words):
    with pytest.raises(SettingError):
        run(tmp_path / "run", *words)
    assert not any(tmp_path.iterdir())


def test_an_error_is_one_line():
    result = subprocess.run([sys.executable, "-m", "experiments.run", "--dataset", "math23"], capture_output=True)
    assert (result.returncode, result.stderr) == (1, b"error: unknown data set 'math23': did you mean math23k?\n")
