"""The report's tables, on made-up results and on the committed ones."""

import json
import re
import shlex
from types import SimpleNamespace

import pytest
from scipy import stats

from experiments.recipes.presets import resolve
from experiments.report import __main__ as report
from experiments.report import presets, runs
from experiments.report.markdown import filled
from experiments.report.pairing import Difference, holm
from experiments.report.results import Results
from experiments.word_problems.coverage import coverage, shares
from hms_dgl.errors import DataError, SettingError, StorageError
from hms_dgl.storage import write_json
from tests.support import ROOT


def write_result(path, right, wrong, seconds=600, split="validation", **more):
    scores = {"accuracy": len(right) / len(right + wrong), "right_ids": list(right), "wrong_ids": list(wrong)}
    scores["interval"] = [0.3, 0.95]
    hardware = {"device": "cuda", "processor": "any", "threads": 1, "precision": "float32"}
    write_json(path, 1, {"train_seconds": seconds, split: scores, "hardware": hardware, "best_epochs": [7, 9]} | more)


def test_an_ingredients_gain_is_paired_on_validation_problems(tmp_path):
    write_result(tmp_path / "ingredients-mawps/all.json", "abc", "d")
    write_result(tmp_path / "ingredients-mawps/reversal.json", "a", "bcd", 420)
    rows = presets.ingredients(Results(tmp_path)).splitlines()[2:]
    assert rows == [
        "| MAWPS | nothing | 75.0 |  | 10 min, cuda, float32 |",
        "| MAWPS | `reversal` | 25.0 | +50.0 ± 91.9 | 7 min, cuda, float32 |",
    ]


def test_the_paper_preset_is_paired_with_the_study_runs_that_exist(tmp_path):
    write_result(tmp_path / "mawps/hms-paper.json", "abc", "d", split="test")
    write_result(tmp_path / "mawps/gts-study.json", "a", "bcd", split="test")
    write_result(tmp_path / "math23k/hms-paper.json", "a", "b")
    rows = presets.paper_against_study(Results(tmp_path)).splitlines()[2:]
    assert rows == ["| MAWPS | 30.0 - 95.0 | +50.0 ± 91.9 | 7, 9 | 10 min, cuda, float32 |"]
    write_result(tmp_path / "mawps/hms-paper.json", "abc", "d", split="test", best_test_of_any_epoch=0.8)
    heading, _, row = (line.split(" | ") for line in presets.paper_against_study(Results(tmp_path)).splitlines())
    assert (heading[2], row[2]) == ("the authors' protocol: best test of any epoch", "80.0")


def test_the_docs_show_the_committed_results():
    tables, pages = report.tables_of(Results(ROOT / "results")), [page.read_text() for page in ROOT.glob("docs/*.md")]
    assert sorted(re.findall(r"<!-- report: (\S+)", "".join(pages))) == sorted(name for name in tables if tables[name])
    assert [filled(page, tables) for page in pages] == pages


def test_the_paired_test_agrees_with_scipy():
    ours, theirs = dict(zip("abcde", [1, 1, 0.5, 0, 1], strict=True)), dict(zip("edcba", [0, 1, 0, 0, 1], strict=True))
    gap, known = Difference.of(ours, theirs), stats.ttest_rel(list(ours.values()), [theirs[name] for name in ours])
    assert (gap.p, gap.mean + gap.margin) == pytest.approx((known.pvalue, known.confidence_interval().high))
    assert Difference.of(ours, ours).p == 1
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])
    with pytest.raises(DataError, match="different problems"):
        Difference.of(ours, {"a": 1})


def write_run(path, right, wrong, flags="", seed=0, **more):
    command = f"python -m experiments.run --dataset 'a|b.csv' --model hms --preset fast --seed {seed} {flags}"
    names = {"dataset": "a|b.csv", "model": "hms", "preset": "fast", "seed": seed, "settings": {"flags": flags}}
    write_result(path, right, wrong, command=command, **names | more)


def test_runs_share_a_row_only_with_their_other_seeds(tmp_path):
    write_run(tmp_path / "one/metrics.json", "abc", "d", best_test_of_any_epoch=0.5)
    write_run(tmp_path / "results/copy.json", "abc", "d", best_test_of_any_epoch=0.5)
    write_run(tmp_path / "two/deeper/metrics.json", "a", "bcd", seed=4, best_test_of_any_epoch=0.5)
    write_run(tmp_path / "wide/metrics.json", "a", "b", "--set hidden=9")
    (tmp_path / "notes.json").write_text("[1]")
    heading, _, *rows = runs.every_run(Results(tmp_path)).splitlines()
    assert "| validation | the authors' protocol" in heading
    assert rows == [
        r"| a\|b.csv | hms | fast |  | 0 4 | 50.0 ± 35.4 | 50.0 ± 0.0 | 10 min, cuda, float32 | one/metrics.json |",
        r"| a\|b.csv | hms | fast | `--set hidden=9` | 0 | 50.0 |  | 10 min, cuda, float32 | wide/metrics.json |",
    ]


def test_a_folder_with_no_finished_run_fails_and_writes_nothing(tmp_path):
    write_json(tmp_path / "runs/unfinished/config.json", 2, {})
    for name in ("runs", "absent"):
        with pytest.raises(DataError, match="no finished run"):
            report.main(["--results", str(tmp_path / name), "--out", str(tmp_path / "report")])
    assert not (tmp_path / "report").exists()
    (tmp_path / "runs/unfinished/metrics.json").write_text("{")
    with pytest.raises(StorageError, match=r"metrics\.json is damaged"):
        report.main(["--results", str(tmp_path / "runs"), "--out", str(tmp_path / "report")])


def test_the_study_s_tables_read_its_runs_folders_too(tmp_path):
    write_result(tmp_path / "mawps/hms-no-pointer-study/metrics.json", "abc", "d")
    write_result(tmp_path / "mawps/hms-study/metrics.json", "a", "bcd")
    write_result(tmp_path / "mawps/hms-study-seed1/metrics.json", "a", "bcd")
    assert presets.pointer(Results(tmp_path)).endswith("| MAWPS | 75.0 | 25.0 ± 0.0 | 1 and 2 | +50.0 ± 91.9 |\n")


def test_the_three_are_compared_only_with_a_run_that_lacks_them(tmp_path):
    for dataset, other in (("mawps", "hms-fast-lean"), ("svamp", "hms-fast")):
        write_result(tmp_path / dataset / "hms-fast-gated.json", "abc", "d")
        write_result(tmp_path / dataset / f"{other}.json", "a", "bcd")
    rows = presets.recipes(Results(tmp_path)).splitlines()[2:]
    assert rows == ["| MAWPS | 75.0 | 25.0 | +50.0 |"]


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_the_flags_shown_give_a_stored_run_s_settings(preset, tmp_path):
    stored = json.loads((ROOT / "results/math23k/hms-study.json").read_text())
    write_json(tmp_path / f"math23k/hms-{preset}.json", 1, stored | {"preset": preset})
    words = shlex.split(runs.stored_settings(Results(tmp_path)).split("`")[-2])
    model, training = resolve("hms", preset, dict(word.split("=") for word in words[1::2]))
    assert stored["settings"].items() <= (model.model_dump() | training.model_dump()).items()
    assert not model.fresh_masks  # which that run's release lacked


def test_watching_the_test_split_is_no_departure_from_a_preset(tmp_path):
    model, training = resolve("hms", "paper", {"watch_test": True})
    run = {"model": "hms", "preset": "paper", "settings": model.model_dump() | training.model_dump()}
    write_json(tmp_path / "math23k/hms-paper.json", 1, run)
    assert runs.stored_settings(Results(tmp_path)) == ""


def write_bank(folder, bank, split, solved, unsure, kinds=()):
    """`solved` and `unsure` have a verdict for each problem."""
    answers = [SimpleNamespace(status="solved", confidence=0.9)] * len(solved)
    answers += [SimpleNamespace(status="unsure", confidence=0.5)] * len(unsure)
    right = [one == "1" for one in solved + unsure]
    by = {"by": {"kind": {kind: shares(answers[part], right[part]) for kind, part in kinds}}} if kinds else {}
    write_json(folder / bank / f"bundled-{split}.json", 1, {split: coverage(answers, right) | by})


def test_the_banks_tables(tmp_path):
    write_bank(tmp_path, "asdiv", "validation", "1", "0", [("Other", slice(2))])
    write_bank(tmp_path, "asdiv", "test", "1110", "1000", [("Sum", slice(4)), ("", slice(4, 8))])
    write_bank(tmp_path, "cmath", "validation", "", "10")
    tables = {name: table.splitlines()[2:] for name, table in report.tables_of(Results(tmp_path)).items()}
    assert tables["banks"][1:] == [
        "| ASDiv | test | 8 | 50.0% | 21.5 - 78.5 | 50.0% | 75.0% | 0.200 |",
        "| CMATH | validation | 2 | 50.0% | 9.4 - 90.5 | 0.0% |  | 0.000 |",
    ]
    assert tables["banks-by-kind"] == [
        "| ASDiv | test | Sum | 4 | 75.0% | 30.1 - 95.4 | 100.0% | 75.0% |",
        "| ASDiv | test | (none) | 4 | 25.0% | 4.6 - 69.9 | 0.0% |  |",
    ]
    assert not tables["banks-by-grade"]


def test_a_marker_with_no_table_is_named():
    with pytest.raises(SettingError, match="bank"):
        filled("<!-- report: bank -->\n<!-- end -->", {"banks": ""})
