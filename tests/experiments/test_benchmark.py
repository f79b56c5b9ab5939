"""What the benchmarks count. No time is asserted."""

import json

import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode

from experiments.benchmark import main
from experiments.scaling import repeated
from experiments.speed.timing import useful_gflop
from hms_dgl.problems.records import Record
from tests.support import batch_of, tiny_model, unparsed


def test_useful_work_is_no_more_than_torch_counts(sample, monkeypatch):
    monkeypatch.setattr("hms_dgl.ops.products._padded", lambda rows, _: rows)
    model = tiny_model(sample).double()
    with torch.no_grad(), FlopCounterMode(display=False) as counter:
        work = useful_gflop(model, [batch_of(model, sample, range(30))])
    assert work == pytest.approx(3 * counter.get_total_flops() / 1e9)


def test_the_benchmark_gives_its_figures(capsys):
    main(["--json", "--quick", "--precision", "float32"])
    figures = json.loads(capsys.readouterr().out)
    assert figures["dataset"] == "sample"
    assert {"train_fraction_of_limit", "search_over_forward", "peak_memory_mb"} <= set(figures)
    assert set(figures["parts"]) == {"train_paper_float32", "train_fast_float32", "search_float32", "reference"}


def test_copies_vary_their_numbers_and_keep_their_template():
    copies = list(repeated([Record("1", "20% of 50 and 1.5", "50*(1-20%)+1.5", "")], 3))
    examples = unparsed([(copy.text, copy.equation) for copy in copies]).examples
    assert len({example.answer for example in examples}) == 3
    assert len({example.template for example in examples}) == 1
