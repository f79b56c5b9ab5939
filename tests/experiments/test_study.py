"""The study, its report and the comparison of two models."""

import json
import re
import shutil

import pytest
from scipy import stats

from experiments import compare, run, study
from experiments.report import __main__ as report
from experiments.report import presets
from experiments.report.markdown import filled
from experiments.report.pairing import Difference, holm
from experiments.report.results import Results
from hms_dgl.errors import DataError, HmsError, SettingError
from tests.support import ROOT

TINY = ["--epochs", "1", "--threads", "1", "--set", "hidden=16", "--set", "max_symbols=5"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With runs of HMS and GTS on the sample, two seeds each."""
    folder = tmp_path_factory.mktemp("study")
    for model in ("hms", "gts"):
        words = ["--dataset", "sample", "--model", model, "--preset", "study", "--seeds", "2", *TINY]
        run.main([*words, "--cache-dir", str(folder / "cache"), "--out", str(folder / model)])
    return folder


def metrics_of(folder, model, seed):
    return json.loads((folder / model / f"seed-{seed}" / "metrics.json").read_text())


def test_the_whole_study_is_thirty_runs():
    names = [
        job.name for job in study.jobs_of(["math23k", "mawps"], list(study.TABLE_2), ["study", "paper"], [0, 1, 2])
    ]
    assert len(set(names)) == 32
    assert names[:2] == ["math23k/hms-paper", "mawps/hms-paper"]
    assert {"mawps/gts-study-seed2", "math23k/dns-hybrid-study"} <= set(names)


def test_the_study_skips_what_is_finished_and_outlives_a_failure(tmp_path, capsys):
    words = ["--datasets", "sample", "--presets", "study", "--runs", str(tmp_path / "runs"), *TINY]
    words += ["--results", str(tmp_path / "results"), "--models", "dns"]
    with pytest.raises(HmsError, match="1 runs did not finish"):
        study.main([*words, "dsn"])
    assert "unknown model 'dsn'" in capsys.readouterr().out
    assert json.loads((tmp_path / "results/sample/dns-study.json").read_text())["test"]["count"] == 80
    shutil.rmtree(tmp_path / "runs")
    study.main(words)
    assert "1 of 1 runs have a result" in capsys.readouterr().out
    assert not (tmp_path / "runs").exists()


def test_seeds_give_a_mean_and_a_deviation(folder, capsys):
    run.main(["--dataset", "sample", "--preset", "study", "--seeds", "0,1", *TINY, "--out", str(folder / "hms")])
    one, other = (metrics_of(folder, "hms", seed)["test"]["accuracy"] for seed in (0, 1))
    expected = f"mean {(one + other) / 2:.1%}, standard deviation {100 * abs(one - other) / 2**0.5:.1f} points"
    assert expected in capsys.readouterr().out


def test_the_report_needs_only_results(folder, tmp_path, capsys):
    (tmp_path / "math23k").mkdir()
    for model in ("hms", "gts"):
        for seed, ending in enumerate(("", "-seed1")):
            shutil.copy(folder / model / f"seed-{seed}/metrics.json", tmp_path / f"math23k/{model}-study{ending}.json")
    report.main(["--results", str(tmp_path), "--out", str(tmp_path / "report")])
    printed = capsys.readouterr().out
    hms, gts = (
        sum(50 * metrics_of(folder, model, seed)["test"]["accuracy"] for seed in (0, 1)) for model in ("hms", "gts")
    )
    assert re.search(rf"\| HMS \| \S+M \| {hms:.1f} ± \S+ \| 76.1 \|", printed)
    assert float(re.search(r"\| GTS \| ([-+]\S+) ±", printed)[1]) == pytest.approx(hms - gts, abs=0.051)
    assert "| Math23K | 400 (23,162) |" in printed
    assert len(list((tmp_path / "report").glob("*.png"))) == 3
    with pytest.raises(DataError, match="holds no results"):
        report.main(["--results", str(tmp_path / "report")])


def write_result(path, right, wrong, seconds=600, split="validation"):
    scores = {"accuracy": len(right) / len(right + wrong), "right_ids": list(right), "wrong_ids": list(wrong)}
    scores["interval"] = [0.3, 0.95]
    hardware = {"device": "cuda", "processor": "any", "threads": 1, "precision": "float32"}
    metrics = {
        "format_version": 1,
        "train_seconds": seconds,
        split: scores,
        "hardware": hardware,
        "best_epochs": [7, 9],
    }
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(metrics))


def test_recipes_are_compared_only_where_both_have_run(tmp_path):
    write_result(tmp_path / "recipes-mawps/full.json", "abc", "d")
    write_result(tmp_path / "recipes-mawps/lean.json", "a", "bcd", 420)
    write_result(tmp_path / "recipes-svamp/lean.json", "a", "b")
    rows = report.tables_of(Results(tmp_path))["recipes"].splitlines()[2:]
    assert rows == ["| MAWPS, 4 | 75.0 | 25.0 | +50.0 ± 91.9 | 10 min, cuda, float32 | 7 min, cuda, float32 |"]


def test_an_ingredients_gain_is_paired_on_validation_problems(tmp_path):
    write_result(tmp_path / "ingredients-mawps/all.json", "abc", "d")
    write_result(tmp_path / "ingredients-mawps/reversal.json", "a", "bcd", 420)
    rows = report.tables_of(Results(tmp_path))["ingredients"].splitlines()[2:]
    assert rows == [
        "| MAWPS | nothing | 75.0 |  | 10 min, cuda, float32 |",
        "| MAWPS | `reversal` | 25.0 | +50.0 ± 91.9 | 7 min, cuda, float32 |",
    ]


def test_the_paper_preset_is_paired_with_the_study_runs_that_exist(tmp_path):
    write_result(tmp_path / "mawps/hms-paper.json", "abc", "d", split="test")
    write_result(tmp_path / "mawps/gts-study.json", "a", "bcd", split="test")
    write_result(tmp_path / "math23k/hms-paper.json", "a", "b")
    rows = presets.paper_against_study(Results(tmp_path)).splitlines()[2:]
    assert rows == ["| MAWPS | 30.0 - 95.0 |  | +50.0 ± 91.9 | 7, 9 | 10 min, cuda, float32 |"]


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


def test_two_runs_side_by_side(folder, capsys):
    runs = [str(folder / model / "seed-0") for model in ("hms", "gts")]
    ours, theirs = (set(metrics_of(folder, model, 0)["test"]["right_ids"]) for model in ("hms", "gts"))
    compare.main(runs)
    assert set(re.findall(r"^(\S+): ", capsys.readouterr().out, re.MULTILINE)) == ours ^ theirs != set()
    with pytest.raises(DataError, match="nowhere"):
        compare.main([*runs, "--ids", "nowhere"])
    with pytest.raises(SettingError, match="not both"):
        compare.main([*runs, "text", "--ids", "1"])


def test_two_models_on_typed_problems(folder, capsys):
    texts = ["Jo has 8 figs and eats 3. How many are left?", "Hello"]
    compare.main(["bundled", str(folder / "gts/seed-0"), "--parser", "none", *texts])
    lines = capsys.readouterr().out.splitlines()
    assert re.search(r"8 - 3 = 5 +gates: 8 \[0\.\d+] +- \[(0\.[5-9]|1)", lines[1])
    assert "gates" not in lines[2]
    assert all("refused" in line for line in lines[4:6])
