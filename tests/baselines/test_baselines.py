"""What every baseline must do, and what is peculiar to each."""

import json
import math
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

from experiments import run
from experiments.recipes.presets import resolve
from experiments.training.trainer import Trainer
from experiments.training.world import World
from experiments.word_problems.task import WordProblems, new_model, predict
from hms_dgl import Solver
from hms_dgl.baselines.group_att import KINDS, head_masks
from hms_dgl.baselines.retrieval import Retrieval
from hms_dgl.baselines.sequence_decoder import END
from hms_dgl.parsers.trees import NoParser
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.records import Record
from hms_dgl.search.prediction import is_right
from tests.support import BASELINES, CPU, TINY_RUN, batch_of, tiny_model, unparsed


@pytest.mark.parametrize("name", BASELINES)
def test_it_learns_a_small_set(sample, name, tmp_path):
    few, still = sample.select(np.arange(24)), {"dropout": 0, "encoder_dropout": 0, "word_dropout": 0}
    sizes = {"hidden": 32, "embedding": 32, "layers": 1, "min_word_count": 1, "min_constant_count": 1}
    steps = {"epochs": 1, "epoch_steps": 90, "warmup_steps": 5}
    model_settings, settings = resolve(name, "study", sizes | still | steps)
    model = new_model(name, model_settings, few, 0, tmp_path)
    task = WordProblems(model, few, few, settings)
    assert task.validate(CPU, World()) < 0.3
    assert Trainer(model, task, settings, 0, CPU, World()).fit(tmp_path / "resume")[-1].validation > 0.9


@pytest.mark.parametrize("name", BASELINES)
def test_a_problem_does_not_depend_on_its_batch(varied, name):
    model = tiny_model(varied, name=name, max_symbols=3, layers=2, beam=200).double()
    losses, beams = model(batch_of(model, varied)), model.predict(batch_of(model, varied, targets=False))
    assert any(beams)
    for problem, (loss, beam) in enumerate(zip(losses, beams, strict=True)):
        torch.testing.assert_close(model(batch_of(model, varied, [problem]))[0], loss)
        (alone,) = model.predict(batch_of(model, varied, [problem], False))
        assert {one.template: one.score for one in alone} == pytest.approx({one.template: one.score for one in beam})


@pytest.mark.parametrize("name", ["dns", "math-en"])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])  # torch fuses only the first
def test_an_encoder_reads_a_padded_table_as_it_does_a_packed_one(varied, name, dtype):
    model = tiny_model(varied, name=name, layers=2).to(dtype)
    encoder, text = model.encoder, batch_of(model, varied).text
    assert not text.grid.real.all()
    words = torch.randn(*text.grid.real.shape, model.settings.embedding, dtype=dtype, requires_grad=True)
    found = []
    for way in (encoder.by_layer, encoder.packed):
        outputs, ends = way(text, words)
        values = torch.cat([part.flatten() for part in (outputs, *ends)])
        loss = values @ torch.randn(len(values), generator=torch.Generator().manual_seed(1), dtype=dtype)
        found.append([values, *torch.autograd.grad(loss, [words, *encoder.parameters()])])
    torch.testing.assert_close(*found, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("name", BASELINES)
def test_a_run_serves_the_solver(name, tmp_path):
    steps = ["--set", "epoch_steps=40", "--set", "batch_size=16", "--set", "warmup_steps=0", "--set", "layers=1"]
    run.main([*TINY_RUN, *steps, "--model", name, "--preset", "study", "--out", str(tmp_path / "run")])
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    rows = [json.loads(line) for line in (tmp_path / "run/predictions.jsonl").read_text().splitlines()]
    assert metrics["weights"] > 1000
    assert ("significance_right" in metrics["test"]["parts"]) == (name != "gts")
    # The solver reads a text as typed and weighs the units, so it may differ from the run on some.
    solved = Solver.load(tmp_path / "run", parser="none").solve_many(row["text"] for row in rows[:20])
    pairs = [(one, row["predicted_value"]) for one, row in zip(solved, rows, strict=False) if row["predicted"]]
    agreeing = [one for one, value in pairs if one.answer == pytest.approx(value)]
    assert len(agreeing) >= 10
    assert all(one.expression for one in agreeing)


@pytest.mark.parametrize("name", ["gts", "dns", "math-en"])
def test_the_search_scores_an_expression_as_the_loss_does(name):
    corpus = unparsed([("Take 5 and 3 .", "5+3")])
    model = tiny_model(corpus, name=name, max_symbols=3, beam=5000, **{} if name == "gts" else {"significance": 0})
    scores = {one.template: one.score for one in model.predict(batch_of(model, corpus, targets=False))[0]}

    def loss(*template):
        return model(batch_of(model, replace(corpus, examples=[replace(corpus.examples[0], template=template)]))).item()

    # A difference, since the loss on significance is in both.
    one, other = ("+", "#0", "#1"), ("/", "#1", "#0")
    assert scores[one] - scores[other] == pytest.approx(loss(*other) - loss(*one), abs=1e-4)


def test_gts_has_no_clause_level_and_no_gate(varied):
    names = " ".join(tiny_model(varied, name="gts").state_dict())
    assert "decomposition" in names
    assert not [part for part in ("clause", "problem_level", "decoder.gate", "copy_score") if part in names]


@pytest.mark.parametrize(
    ("written", "legal"),
    [
        ("", "( n"),
        ("( (", "( n"),
        ("n", "END + - * / ^"),
        ("n +", "( n"),
        ("( ( n + n )", "+ - * / ^ )"),
        ("( ( n + n ) )", "END + - * / ^"),
    ],
)
def test_the_rules_of_dns(written, legal):
    model = tiny_model(unparsed([("5", "5")]), name="dns")
    symbols = [*model.generated, "n"]
    allowed = model.rules(torch.tensor([[END, *map(symbols.index, written.split())]]), len(symbols))[0, -1]
    assert [symbol for symbol, is_legal in zip(symbols, allowed, strict=True) if is_legal] == legal.split()


def test_untrained_dns_writes_only_expressions(varied):
    model = tiny_model(varied, name="dns")
    context, start, _ = model.encode(batch_of(model, varied).text)
    lines = [line for beam in model.decoder.search(context, start, model.rules, 300, 7) for line, _ in beam]
    symbols = [*model.generated, *["#0"] * 9]
    assert any(symbols.index("(") in line for line in lines)
    assert all(model.read([symbols[column] for column in line]) for line in lines)


def test_an_insignificant_number_gets_no_slot(monkeypatch):
    corpus = unparsed([("Class 7 has 5 and 3 .", "5+3")])
    model = tiny_model(corpus, name="dns")
    batch, first = batch_of(model, corpus), len(model.generated)
    assert batch.targets.significant.tolist() == [[False, True, True]]
    monkeypatch.setattr(model.significance, "forward", lambda *_: torch.tensor([[-9.0, 9, 9]]))
    context = model.encode(batch.text)[0]
    assert context.offered[0, first:].tolist() == [False, True, True]
    assert context.rows[0, -2:].tolist() == [first, first + 1]
    assert model.observe(batch)["significance_right"] == [True] * 3


def test_retrieval_is_by_jaccard_among_problems_with_as_many_numbers():
    retrieval = Retrieval([("a b NUM", ("one",)), ("a c NUM", ("other",)), ("a b b NUM NUM", ("longer",))])
    rare = 1 + math.log(4 / 3)  # the weight of b; a and NUM are everywhere, and weigh 1
    shared = 2 + 2 * rare**2
    assert retrieval.nearest(["a b b NUM"]) == [(("one",), pytest.approx(shared / (4 + 5 * rare**2 - shared)))]
    assert retrieval.nearest(["a NUM NUM NUM"])[0][1] == 0


def test_the_hybrid_borrows_only_where_validation_says_that_it_helps():
    training = unparsed([("cut 8 by 2 now", "8/2*8"), ("join 4 with 3", "4*3+4")])
    model = tiny_model(training, name="dns-hybrid", max_symbols=1)
    validation = unparsed([("cut 9 by 3 now", "9/3*9"), ("join 7 by 7 now", "7")])
    assert list(map(is_right, predict(model, validation, CPU), validation.examples)) == [False, True]
    model.settle(validation, partial(predict, model, hardware=CPU))
    restored = type(model).restore(json.loads(json.dumps(model.describe())))
    restored.load_state_dict(model.state_dict())
    assert restored.threshold == 1
    assert list(map(is_right, predict(restored, validation, CPU), validation.examples)) == [True, True]


def test_t_rnn_writes_blanks_and_its_stages_share_no_weight(varied):
    model = tiny_model(varied, name="t-rnn")
    assert model.write(("*", "#2", "+", "#1", "#0")) == ["#0", "#1", "?", "#2", "?"]
    batch = batch_of(model, varied)
    model.filler(batch.text, batch.own)[:, 0].sum().backward()
    assert all((weight.grad is not None) == name.startswith("filler") for name, weight in model.named_parameters())


def test_t_rnn_fills_a_node_from_its_own_subtree_alone():
    corpus = unparsed([("2 3 4", "(2+3)*4"), ("2 3 4", "2-3")])
    model = tiny_model(corpus, name="t-rnn")
    batch = batch_of(model, corpus)
    scores = dict(zip(batch.own.places, model.filler(batch.text, batch.own), strict=True))
    torch.testing.assert_close(scores[0, 1], scores[1, 0])
    assert not torch.allclose(scores[0, 0], scores[0, 1])


def test_the_four_kinds_of_heads():
    corpus = Corpus.build([Record(text, text, "1", "") for text in ("a , b , c ?", "d 1")], "en", NoParser())
    masks = head_masks(batch_of(tiny_model(corpus, name="group-att"), corpus).text).int()

    def seen(problem, word):
        return {kind: "".join(map(str, row)) for kind, row in zip(KINDS, masks[problem, :, word].tolist(), strict=True)}

    assert list(seen(0, 0).values()) == ["111111", "110000", "001100", "000011"]
    assert list(seen(0, 4).values()) == ["111111", "000011", "111100", "111100"]
    assert list(seen(1, 0).values()) == ["110000", "110000", "000000", "000000"]
