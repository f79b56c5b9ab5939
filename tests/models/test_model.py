from dataclasses import replace

import numpy as np
import pytest
import torch

from hms_dgl.parsers.trees import ROOT, Parser, Tree
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.matches import MATCHES, echoes, matches
from hms_dgl.problems.records import Record
from hms_dgl.problems.vocabulary import NUMBER, UNKNOWN
from tests.support import FAST, batch_of, tiny_model, unparsed


@pytest.mark.parametrize("changes", [{}, FAST], ids=["paper", "fast"])
def test_a_problem_does_not_depend_on_its_batch(varied, changes):
    model = tiny_model(varied, max_symbols=7, **changes).double()
    order = np.random.default_rng(0).permutation(len(varied))
    losses, beams = model(batch_of(model, varied, order)), model.predict(batch_of(model, varied, order, False))
    for problem, loss, beam in zip(order, losses, beams, strict=True):
        torch.testing.assert_close(model(batch_of(model, varied, [problem]))[0], loss)
        (alone,) = model.predict(batch_of(model, varied, [problem], False))
        assert [one.template for one in alone] == [one.template for one in beam]
        assert [one.log_probability for one in alone] == pytest.approx([one.log_probability for one in beam])


class Fixed(Parser):
    def __init__(self, heads):
        self.heads = heads

    def _parse(self, clauses):
        return [Tree(self.heads, ("_",) * len(self.heads), ("_",) * len(self.heads))]


@pytest.mark.parametrize("dependency", [True, False])
def test_one_edge_changes_the_loss_only_with_dependencies(dependency):
    record = Record("0", "add 3 red to 4 blue", "3+4", "")
    one, other = (Corpus.build([record], "en", Fixed((ROOT, 2, 0, 0, head, 3))) for head in (5, 2))
    model = tiny_model(one, dependency=dependency)
    assert (model(batch_of(model, one)) != model(batch_of(model, other))).item() == dependency


def test_vocabulary_and_constants_come_from_the_training_split():
    training = unparsed([("Apples 2", "2*3.14")] * 5 + [("pears 2", "2*7")])
    model = tiny_model(training, min_word_count=5, min_constant_count=5)
    assert model.generated == [*"+-*/^", "3.14"]
    assert [model.obstacle(training.examples[index]) for index in (0, 5)] == ["", "needs the rare constant 7"]
    rows = batch_of(model, unparsed([("APPLES pears figs 9", "9")])).features[:, 0].tolist()
    assert rows == [model.vocabulary.features.index("apples"), UNKNOWN, UNKNOWN, NUMBER]


def test_the_loss_of_a_repeated_number_sums_both_places():
    corpus = unparsed([("5 and 5", "5")])
    model = tiny_model(corpus)

    def probability(symbol):
        changed = replace(corpus, examples=[replace(corpus.examples[0], template=(symbol,))])
        return torch.exp(-model(batch_of(model, changed)))

    assert corpus.examples[0].template == ("#0,1",)
    torch.testing.assert_close(probability("#0,1"), probability("#0") + probability("#1"))


def test_matches_stay_within_a_problem():
    corpus = unparsed([("Figs cost , limes cost , fig price", "1"), ("limes", "1")])
    found = [MATCHES[match] for match in matches(corpus.graphs)]
    assert found[:5] == ["once, asked", "again", "again", "once", "again"]
    assert found[6:] == ["asks, once", "asks, new", "asks, new"]


def test_a_word_echoes_its_nearest_uses_in_its_own_problem():
    corpus = unparsed([("figs 3 fig Ann figs", "3"), ("Ann 4 figs", "4")])
    assert echoes(corpus.graphs).tolist() == [[8, 8, 0, 8, 2, 8, 8, 8], [2, 8, 4, 8, 8, 8, 8, 8]]
