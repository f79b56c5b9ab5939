"""What the benchmarks count. No time is asserted."""

import json

import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode

from experiments import solver_speed
from experiments.benchmark import main
from experiments.report.results import Results
from experiments.report.speed import against_a_checkout, against_the_limit
from experiments.scaling import repeated
from experiments.speed.timing import useful_gflop
from hms_dgl.problems.records import Record
from tests.support import ROOT, batch_of, tiny_model, unparsed


def test_useful_work_is_no_more_than_torch_counts(sample, monkeypatch):
    monkeypatch.setattr("hms_dgl.ops.products.padded_count", int)
    monkeypatch.setattr("hms_dgl.ops.recurrence.padded_count", int)
    model = tiny_model(sample).double()
    with torch.no_grad(), FlopCounterMode(display=False) as counter:
        work = useful_gflop(model, [batch_of(model, sample, range(30))])
    assert work == pytest.approx(3 * counter.get_total_flops() / 1e9)


def test_the_benchmark_gives_its_figures(capsys, tmp_path):
    main(["--json", "--quick", "--precision", "float32"])
    figures = json.loads(printed := capsys.readouterr().out)
    (tmp_path / "speed").mkdir()
    (tmp_path / "speed/benchmark.json").write_text(printed)
    assert "float32 | fast |" in against_the_limit(Results(tmp_path))
    assert figures["dataset"] == "sample"
    assert {"train_fraction_of_limit", "search_over_forward", "peak_memory_mb"} <= set(figures)
    assert set(figures["parts"]) == {"train_paper_float32", "train_fast_float32", "search_float32", "reference"}


def test_a_checkout_is_timed_against_another(capsys, tmp_path):
    main(["--json", "--quick", "--dataset", "sample", "--threads", "1", "--against", str(ROOT)])
    (tmp_path / "speed").mkdir()
    (tmp_path / "speed/against.json").write_text(capsys.readouterr().out)
    rows = [line.split(" | ") for line in against_a_checkout(Results(tmp_path)).splitlines()[2:]]
    assert [row[1] for row in rows] == ["study", "paper"]


def test_copies_vary_their_numbers_and_keep_their_template():
    copies = list(repeated([Record("1", "20% of 50 and 1.5", "50*(1-20%)+1.5", "")], 3))
    examples = unparsed([(copy.text, copy.equation) for copy in copies]).examples
    assert len({example.answer for example in examples}) == 3
    assert len({example.template for example in examples}) == 1


def test_the_solver_is_measured_beside_another_checkout(capsys, monkeypatch):
    monkeypatch.setattr(solver_speed, "_BUSY_SECONDS", 0)
    monkeypatch.setattr(solver_speed, "_COLD_STARTS", 1)
    solver_speed.main(["--against", str(ROOT), "--rows", "5", "7", "--workbook-rows", "5"])
    report = json.loads(capsys.readouterr().out)
    assert report["gain"].keys() == report["ours"].keys() >= {"cold_start_seconds", "one_problem_ms", "csv_seconds"}
    assert report["gain"]["idle_server_mb"] == pytest.approx(1, abs=0.2)
    assert report["longer_files"]["7"]["csv_peak_mb"] > 0
    assert report["busy_server"]["peak_mb"] > 0
    assert report["workbook"]["rows"] == 5
