import math
from fractions import Fraction

import pytest
import torch

from hms_dgl.expressions.roles import roles_of
from hms_dgl.models.ensemble import Ensemble
from hms_dgl.models.saving import load_model, save_model
from hms_dgl.networks.stored import Origin
from hms_dgl.search.plausibility import Plausibility
from hms_dgl.search.prediction import Prediction
from hms_dgl.search.ranking import by_answer
from tests.support import FAST, batch_of, tiny_model, unparsed


@pytest.mark.parametrize(
    ("text", "equation", "raises_and_lowers"),
    [
        ("12 5 3 8", "(12-5)*3", [(1, 0), (0, 1), (1, 0), (0, 0)]),
        ("12 5 3", "12/(5-3)", [(1, 0), (0, 1), (1, 0)]),
        ("9 4 2", "(9-4)/9+2*2*2", [(1, 1), (0, 1), (2, 0)]),
        ("5 7 5", "7-5", [(0, 1), (1, 0), (0, 1)]),
    ],
)
def test_roles(text, equation, raises_and_lowers):
    (example,) = unparsed([(text, equation)]).examples
    assert [divmod(role, 3) for role in roles_of(example.template, example.quantities)] == raises_and_lowers


def test_the_bonus_is_the_roles_log_probability():
    corpus = unparsed([("use 8 , 3 and 2", "8-3"), ("use 6 and 4", "6/4")])
    model = tiny_model(corpus, role_loss=1, role_ranking=0.5, beam=100, max_symbols=3)
    batch = batch_of(model, corpus)
    for example, beam, loss in zip(corpus.examples, model.predict(batch), model(batch).tolist(), strict=True):
        gold = next(one for one in beam if one.template == example.template)
        assert gold.log_probability + 2 * gold.bonus == pytest.approx(-loss, abs=1e-4)


def test_the_ways_to_one_answer_add_up():
    def way(name, value, probability, bonus=0):
        return Prediction((name,), Fraction(value), math.log(probability), bonus)

    beam = [way("a", 1, 0.4), way("b", 7, 0.25), way("c", 7, 0.3)]
    assert [one.template[0] for one in by_answer(beam)] == ["c", "b", "a"]
    assert by_answer([*beam, way("d", 9, 0.05, bonus=3)])[0].value == 9


def test_plausibility_is_learned_from_the_training_split(sample):
    plausibility, quantities = Plausibility.learn(sample.examples), unparsed([("3 and 8", "3")]).examples[0].quantities
    whole, negative, endless = (plausibility.of(Fraction(value), quantities) for value in (5, -5, "8/3"))
    assert whole > 0 > max(negative, endless)


def test_an_ensemble_averages_its_members_and_is_saved_whole(tmp_path):
    corpus = unparsed([("use 8 and 3", "8-3")])
    members = [tiny_model(corpus, seed, beam=100, max_symbols=3, **FAST) for seed in (0, 1)]
    save_model(tmp_path, Ensemble(members), Origin("hms", "en", "none", "1"))
    ensemble, batch = load_model(tmp_path)[0], batch_of(members[0], corpus)
    torch.testing.assert_close(ensemble(batch), (members[0](batch) + members[1](batch)) / 2)
    first, second, pooled = (
        {one.template: math.exp(one.score) for one in model.predict(batch)[0]} for model in (*members, ensemble)
    )
    assert pooled == pytest.approx({template: (first[template] + second[template]) / 2 for template in first})
