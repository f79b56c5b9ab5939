"""The study, its report and the comparison of two models."""

import json
import re
import shutil

import pytest
from scipy import stats

from experiments import compare, run, study
from experiments.report import __main__ as report
from hms_dgl.errors import DataError, HmsError, SettingError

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


def test_the_whole_study_is_thirty_two_runs():
    names = [
        job.name for job in study.jobs_of(["math23k", "mawps"], list(study.TABLE_2), ["study", "paper"], [0, 1, 2])
    ]
    assert len(set(names)) == 32
    assert names[:2] == ["math23k/hms-paper", "mawps/hms-paper"]
    assert {"mawps/gts-study-seed2", "math23k/dns-hybrid-study"} <= set(names)


def test_the_other_presets_run_hms_once_on_each_data_set():
    jobs = study.jobs_of(["svamp", "gsm8k"], list(study.TABLE_2), ["fast", "best"], [0, 1, 2])
    assert [job.name for job in jobs] == ["svamp/hms-best", "gsm8k/hms-best", "svamp/hms-fast", "gsm8k/hms-fast"]
    assert not any("--set" in job.flags for job in jobs)


def test_the_studys_paper_run_has_the_authors_protocol(tmp_path):
    study.main(
        ["--datasets", "sample", "--presets", "paper", "--runs", str(tmp_path), "--results", str(tmp_path), *TINY]
    )
    metrics = json.loads((tmp_path / "sample/hms-paper.json").read_text())
    assert metrics["best_test_of_any_epoch"] == pytest.approx(metrics["test"]["accuracy"])  # there is one epoch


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


def test_the_report_tabulates_a_folder_of_runs(folder, tmp_path, capsys):
    report.main(["--results", str(folder), "--out", str(tmp_path)])
    rows = [line.split(" | ") for line in (tmp_path / "report.md").read_text().splitlines() if "| sample |" in line]
    assert [(row[1], row[4]) for row in rows] == [("gts", "0 1"), ("hms", "0 1")]
    assert rows[1][6].startswith(
        f"{sum(50 * metrics_of(folder, 'hms', seed)['test']['accuracy'] for seed in (0, 1)):.1f} ±"
    )
    report.main(["--results", str(folder / "gts/seed-1"), "--out", str(tmp_path)])
    assert f"| {100 * metrics_of(folder, 'gts', 1)['test']['accuracy']:.1f} |" in capsys.readouterr().out


def test_two_runs_side_by_side(folder, capsys):
    runs = [str(folder / model / "seed-0") for model in ("hms", "gts")]
    ours, theirs = (set(metrics_of(folder, model, 0)["test"]["right_ids"]) for model in ("hms", "gts"))
    compare.main(runs)
    printed = capsys.readouterr().out
    assert set(re.findall(r"^(\S+): ", printed, re.MULTILINE)) == ours ^ theirs != set()
    rows = {line.split()[0]: line.split()[1:] for line in printed.rpartition("only B\n")[2].splitlines() if line}
    scores = [metrics_of(folder, model, 0)["test"] for model in ("hms", "gts")]
    assert rows["test"][:3] == ["80", *(f"{one['accuracy']:.1%}" for one in scores)]
    assert rows["test"][4:] == [str(len(ours - theirs)), str(len(theirs - ours))]
    groups = [one["by_clauses"]["3"] for one in scores]
    assert rows["3"][:3] == [str(groups[0]["count"]), *(f"{one['accuracy']:.1%}" for one in groups)]
    ids = scores[0]["right_ids"] + scores[0]["wrong_ids"]
    known = stats.ttest_rel(*([float(one in right) for one in ids] for right in (ours, theirs)))
    low, high = known.confidence_interval()
    assert f"{50 * (low + high):+.1f} ± {50 * (high - low):.1f} points" in printed
    with pytest.raises(DataError, match="nowhere"):
        compare.main([*runs, "--ids", "nowhere"])
    with pytest.raises(SettingError, match="not both"):
        compare.main([*runs, "text", "--ids", "1"])


def test_two_models_on_typed_problems(folder, capsys):
    texts = ["Jo has 8 figs and eats 3. How many are left?", "Hello"]
    compare.main(["bundled", str(folder / "gts/seed-0"), "--parser", "none", *texts])
    lines = capsys.readouterr().out.splitlines()
    assert "8 - 3 = 5" in lines[1]
    assert "gates" not in lines[2]
    assert all("refused" in line for line in lines[4:6])
    compare.main([str(folder / "hms/seed-0"), "bundled", "--parser", "none", texts[0]])
    assert re.search(r"gates: .*[83] \[0\.\d\d]", capsys.readouterr().out.splitlines()[1])
