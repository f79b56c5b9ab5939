import json
from dataclasses import replace
from fractions import Fraction

import pytest
from scipy.stats import binomtest

from experiments import run
from experiments.evaluate import main
from experiments.scoring.scores import score, wilson_interval
from experiments.word_problems.outcomes import fingerprints, judge
from hms_dgl.errors import HmsError
from hms_dgl.search.prediction import Prediction
from tests.support import TINY_RUN, unparsed


@pytest.fixture
def folder(tmp_path, capsys):
    run.main([*TINY_RUN, "--out", str(tmp_path / "run")])
    capsys.readouterr()
    return tmp_path / "run"


@pytest.mark.parametrize(("right", "count"), [(761, 1000), (0, 13), (13, 13)])
def test_the_interval_is_wilsons(right, count):
    expected = binomtest(right, count).proportion_ci(method="wilson")
    assert wilson_interval(right, count) == pytest.approx(list(expected), abs=1e-4)


def test_answers_are_judged_by_value_and_none_is_dropped():
    corpus = unparsed([("Add 2 to 2", "2+2"), ("Add 1 to 3", "1+3"), ("Halve 3 . Go", "3/2"), ("Use 5", "5+")])
    corpus = replace(corpus, examples=[*corpus.examples[:3], replace(corpus.examples[3], answer=Fraction(5))])

    def beam(*values):
        return [Prediction(("#0",), Fraction(value), 0) for value in values]

    seen = fingerprints(unparsed([("add 8 to 9", "8+9")]))
    outcomes = judge(corpus, [beam("4.00009"), beam("4.00011", 4), [], beam(5)], 1, seen)
    scores = score(outcomes)
    assert [outcome.right for outcome in outcomes] == [True, False, False, True]
    assert (scores["count"], scores["accuracy"], scores["in_beam"], scores["twin_free"]["count"]) == (4, 0.5, 0.75, 2)
    assert [scores["by_clauses"][label]["count"] for label in "123"] == [3, 1, 0]
    assert scores["by_expression_length"]["unknown"]["accuracy"] == 1


def test_tables_json_and_plots(folder, capsys):
    for plot in folder.glob("*.png"):
        plot.unlink()
    main([str(folder)])
    output = capsys.readouterr().out
    assert all(title in output for title in ("clauses", "expression length", "problem length", "95% interval"))
    assert [plot.read_bytes()[:4] for plot in folder.glob("*.png")] == [b"\x89PNG"] * 4
    recorded = json.loads((folder / "metrics.json").read_text())["test"]
    for words in ([], ["--dataset", "sample"]):
        main([str(folder), "--json", *words])
        printed = json.loads(capsys.readouterr().out)
        assert all(printed[key] == recorded[key] for key in ("accuracy", "by_clauses", "twin_free"))


def test_the_errors_view(folder, capsys):
    rows = map(json.loads, (folder / "predictions.jsonl").read_text().splitlines())
    expected = [row for row in rows if not row["right"] and row["clauses"] == 3]
    main([str(folder), "--errors", "--clauses", "3"])
    output = capsys.readouterr().out
    assert output.count("  gold ") == len(expected) > 0
    assert all(row[part] in output for row in expected for part in ("text", "gold", "predicted"))


def test_what_cannot_be_evaluated_says_why(folder):
    def refusal(*words):
        with pytest.raises(HmsError) as caught:
            main(list(map(str, words)))
        return str(caught.value)

    assert "not a run's folder" in refusal(folder.parent)
    (folder / "predictions.jsonl").write_text('{"format_version": 1}\n')
    assert "damaged" in refusal(folder)
    (folder / "predictions.jsonl").unlink()
    assert "without --no-test" in refusal(folder, "--split", "test")
    (folder / "validation_predictions.jsonl").unlink()
    assert "not finished" in refusal(folder)
