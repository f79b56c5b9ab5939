"""The report's tables of the two transformers."""

import pytest

from experiments.folders.run_folder import FORMAT_VERSION
from experiments.mathematics.scores import Attempt, score
from experiments.report.mathematics import by_module, by_operand_length
from experiments.report.results import Results
from hms_dgl.errors import DataError
from hms_dgl.storage import write_json


def scores(module, verdicts):
    return score([Attempt("any", module, "What is 12345 + 6?", "1", one, one == "1") for one in verdicts])


def store(folder, model, interpolated, extrapolated, digest="same"):
    metrics = {"data_digest": digest, "validation": scores("arithmetic__mixed", "0")}
    metrics["test"] = scores("arithmetic__mixed", interpolated)
    metrics["extrapolation"] = scores("arithmetic__mixed_longer", extrapolated)
    write_json(folder / "mathematics" / f"{model}-fast.json", FORMAT_VERSION, metrics)
    return Results(folder)


def test_both_models_stand_side_by_side_with_their_paired_gap(tmp_path):
    store(tmp_path, "tp-transformer", "1111", "1000")
    results = store(tmp_path, "transformer", "1110", "1000")
    assert by_module(results).splitlines()[2:] == [
        "| `arithmetic__mixed` | 100.0 | 75.0 | 25.0 | 25.0 |",
        "| all | 100.0 | 75.0 | 25.0 | 25.0 |",
        "| the first less the second | +25.0 ± 79.6 |  | +0.0 ± 0.0 |  |",
        "| modules above 95% | 1 | 0 | 0 | 0 |",
    ]
    assert by_operand_length(results).splitlines()[2:] == ["| `arithmetic__mixed` |  | 100 (4) |  |  |  |"]


def test_one_model_alone_has_its_columns(tmp_path):
    heading, _, *rows = by_module(store(tmp_path, "transformer", "1110", "1000")).splitlines()
    assert heading == "| module | transformer, interpolation | transformer, extrapolation |"
    assert rows == ["| `arithmetic__mixed` | 75.0 | 25.0 |", "| all | 75.0 | 25.0 |", "| modules above 95% | 0 | 0 |"]


def test_runs_on_different_questions_are_not_paired(tmp_path):
    store(tmp_path, "tp-transformer", "1111", "1000")
    with pytest.raises(DataError, match="different questions"):
        by_module(store(tmp_path, "transformer", "1110", "1000", digest="other"))
