import math
import random
from fractions import Fraction

import numpy as np
import pytest
import torch

from experiments.word_problems.calibrating import fit
from experiments.word_problems.coverage import calibration_error, coverage
from hms_dgl.parsers.trees import NoParser
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.records import Record
from hms_dgl.search.prediction import Prediction
from hms_dgl.solving.confidence import Calibration
from hms_dgl.solving.familiarity import Familiarity
from hms_dgl.solving.solution import Solution
from tests.support import FAST, ROOT, batch_of, tiny_model, unparsed


def beam(share):
    return [Prediction(("#0",), Fraction(1), math.log(share)), Prediction(("#1",), Fraction(2), math.log(1 - share))]


def test_calibration_undoes_a_model_s_overconfidence(sample, tmp_path):
    """This model is right as often as if its odds were their own square root."""
    chance, problems = random.Random(0), sample.select(np.arange(4000) % len(sample))
    shares = [1 / (1 + math.exp(-chance.uniform(0, 7))) for _ in range(len(problems))]
    right = [chance.random() < 1 / (1 + math.sqrt((1 - share) / share)) for share in shares]
    fit(Familiarity.learn(sample.graphs), problems, list(map(beam, shares)), right).save(tmp_path)
    for odds in (1.5, 9, 100):
        confidence, _ = Calibration.load(tmp_path).judge(problems, 0, beam(odds / (odds + 1)))
        assert confidence == pytest.approx(1 / (1 + odds**-0.5), abs=0.06)


@pytest.mark.parametrize(("count", "stated", "is_kept"), [(30, 0.1, True), (600, 0.1, False), (600, 0.8, True)])
def test_an_earlier_calibration_stands_unless_the_rows_improve_on_it(sample, count, stated, is_kept):
    familiarity, problems = Familiarity.learn(sample.graphs), sample.select(np.arange(count) % len(sample))
    earlier, chance = Calibration(familiarity, {}, math.log(stated / (1 - stated)), {}), random.Random(0)
    right = [chance.random() < 0.8 for _ in range(count)]
    confidence, _ = fit(familiarity, problems, [beam(0.9)] * count, right, earlier).judge(problems, 0, beam(0.9))
    assert confidence == (pytest.approx(stated) if is_kept else pytest.approx(0.8, abs=0.1))


def test_strange_words_orders_and_questions_are_noticed(sample):
    usual = sample.examples[0].text
    texts = [usual, "Blorf 7 zindle quax wug", " ".join(reversed(usual.split())), "There are 5 figs . Is Zork old ?"]
    familiarity, graphs = Familiarity.learn(sample.graphs), unparsed([(text, "") for text in texts]).graphs
    plain, gibberish, backwards, adrift = (familiarity.strangeness(graphs, place) for place in range(4))
    assert (plain.unknown_pairs, plain.adrift) == (0, False)
    assert gibberish.unknown_words == 0.8
    assert backwards.unknown_pairs > 0.7
    assert adrift.adrift


def test_a_word_is_rare_until_five_different_clauses_have_it(tmp_path):
    texts = [f"{name} gets 3 ." for name in "ABCDE"] + [f"{name} snags 3 ." for name in "ABCD"]
    texts += [f"A snags 3 . Has {name} any ?" for name in "ABCDE"]
    Calibration(Familiarity.learn(unparsed([(text, "") for text in texts]).graphs), {}, 0, {}).save(tmp_path)
    assert Calibration.load(tmp_path).familiarity.rare(["gets", "snags", "NUM", "figs"], {"figs"}) == ["snags"]


def test_an_earlier_format_takes_no_word_for_rare_even_after_more_training(sample):
    earlier = Calibration.load(ROOT / "tests/stored/format-2/hms").familiarity
    learnt = Familiarity.learn(sample.graphs)
    assert [one.rare(["snags"], ()) for one in (learnt, earlier, learnt | earlier)] == [["snags"], [], []]


def test_coverage_counts_a_refusal_as_wrong():
    solutions = [Solution("", "solved", confidence=0.95)] * 2 + [
        Solution("", "unsure", confidence=0.65),
        Solution("", "refused"),
    ]
    scores = coverage(solutions, [True, False, True, False])
    assert (scores["accuracy"], scores["solved"]["share"], scores["solved"]["accuracy"]) == (0.5, 0.5, 0.5)
    assert scores["by_threshold"]["0.6"]["count"] == 3
    assert scores["calibration_error"] == pytest.approx((0.9 + 0.35) / 4)
    assert calibration_error(np.full(10, 0.7), np.arange(10) < 7) == 0


def test_the_gates_shown_are_those_that_the_loss_used(sample):
    model = tiny_model(sample, **FAST)
    problem = sample.select(np.array([max(range(len(sample)), key=lambda at: len(sample.examples[at].template))]))
    used = []
    hook = model.decoder.gate.register_forward_hook(lambda *call: used.extend(call[2].sigmoid().flatten().tolist()))
    with torch.no_grad():
        model(batch_of(model, problem))
    hook.remove()
    shown = [glance.gate for glance in model.glances(problem, problem.examples[0].template)]
    assert sorted(shown) == pytest.approx(sorted(used), abs=1e-5)


def test_dropping_parses_gives_what_no_parser_gives(sample):
    few = sample.select(np.arange(4))
    flat = Corpus.build([Record("", one.text, "", "") for one in few.examples], "en", NoParser())
    mixed = few.graphs.without_parses(np.array([True, False, True, False]))
    for problem, source in enumerate([flat.graphs, few.graphs] * 2):
        ours, theirs = (graphs.select(np.array([problem])) for graphs in (mixed, source))
        for name in ("head", "height"):
            assert ours.words[name].tolist() == theirs.words[name].tolist()
        assert [ours.strings[at] for at in ours.words["relation"]] == [
            theirs.strings[at] for at in theirs.words["relation"]
        ]
