from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import torch

from experiments.speed.reference import Reference
from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.operators import PAPER_OPERATORS
from hms_dgl.expressions.templates import fill, slot
from hms_dgl.expressions.tree import evaluate
from tests.support import FAST, batch_of, tiny_model, unparsed


def searching_model(corpus, seed=0, **changes):
    """Untrained, but about as ready to copy a number as to write an operator, so that its trees vary in shape."""
    model = tiny_model(corpus, seed, **changes).double()
    if model.decoder.gate:
        model.decoder.gate.bias.data.fill_(0.5)
    return model


def forced_scores(model, corpus, problem, templates):
    copies = corpus.select(np.full(len(templates), problem))
    examples = [replace(corpus.examples[problem], template=template) for template in templates]
    batch = batch_of(model, replace(copies, examples=examples))
    return (-model.decoder(model.encode(batch), batch.targets)).tolist()


def all_templates(leaves, operators):
    if not operators:
        return [(leaf,) for leaf in leaves]
    return [
        (operator, *left, *right)
        for on_left in range(operators)
        for operator, left, right in product(
            PAPER_OPERATORS, all_templates(leaves, on_left), all_templates(leaves, operators - 1 - on_left)
        )
    ]


def value_of(template, quantities):
    try:
        return evaluate(fill(template, quantities))
    except ExpressionError:
        return None


def greedy(model, corpus, problem, max_symbols):
    """The reference's likeliest symbol at each node, with no operator once the tree would grow too long."""
    one = corpus.select(np.array([problem]))
    reference = Reference(model, one, batch_of(model, one).features)
    symbols = [*model.generated, *map(slot, range(len(reference.quantities)))]
    embeddings, written = [*model.decoder.generated.weight, *reference.quantities], []

    def write(goal):
        context = reference.context(goal)
        probabilities = reference.probabilities(goal, context).clone()
        if 2 * sum(symbol in PAPER_OPERATORS for symbol in written) + 3 > max_symbols:
            probabilities[: len(PAPER_OPERATORS)] = 0
        column = int(probabilities.argmax())
        written.append(symbols[column])
        if column >= len(PAPER_OPERATORS):
            return embeddings[column]
        for_left, for_right = reference.gate("seeds", goal, context, embeddings[column]).chunk(2)
        left = write(reference.gate("left", for_left))
        return reference.gate("subtree", left, write(reference.gate("right", for_right, left)), embeddings[column])

    write(reference.root_goal)
    return tuple(written)


def test_a_beam_of_one_is_greedy(varied):
    lengths = []
    for seed in range(3):
        model = searching_model(varied, seed, beam=1, max_symbols=7)
        for problem, beam in enumerate(model.predict(batch_of(model, varied, targets=False))):
            expected = greedy(model, varied, problem, 7)
            if value_of(expected, varied.examples[problem].quantities) is not None:
                assert [one.template for one in beam] == [expected]
                lengths.append(len(expected))
    assert len(lengths) > 30
    assert {1, 7} <= set(lengths)


@pytest.mark.parametrize("changes", [{}, FAST, {"pointer": False}], ids=["paper", "fast", "no-pointer"])
def test_a_wide_beam_finds_what_exhaustive_search_finds(changes):
    corpus = unparsed([("Take 3 , then 0 .", "3+0")])
    model, quantities = searching_model(corpus, beam=1000, max_symbols=5, **changes), corpus.examples[0].quantities
    every = [template for operators in range(3) for template in all_templates(["#0", "#1"], operators)]
    valued = [template for template in every if value_of(template, quantities) is not None]
    assert len(valued) < len(every)
    (beam,) = model.predict(batch_of(model, corpus, targets=False))
    expected = dict(zip(valued, forced_scores(model, corpus, 0, valued), strict=True))
    assert {one.template: one.log_probability for one in beam} == pytest.approx(expected)
    if not model.roles:
        assert [one.log_probability for one in beam] == pytest.approx(sorted(expected.values(), reverse=True))


@pytest.mark.parametrize("changes", [{}, FAST, {"hierarchy": False}], ids=["paper", "fast", "no-hierarchy"])
def test_a_decoded_score_is_the_teacher_forced_one(varied, changes):
    model, longest = searching_model(varied, beam=40, max_symbols=9, **changes), 0
    for problem, beam in enumerate(model.predict(batch_of(model, varied, targets=False))):
        templates = [one.template for one in beam]
        assert [one.log_probability for one in beam] == pytest.approx(forced_scores(model, varied, problem, templates))
        assert [one.value for one in beam] == [value_of(one, varied.examples[problem].quantities) for one in templates]
        longest = max(longest, *map(len, templates))
    assert longest >= 5


def test_with_no_number_and_no_constant_there_is_no_answer():
    model = searching_model(unparsed([("add 3 to 4", "3+4")]))
    assert model.predict(batch_of(model, unparsed([("add them", "1")]), targets=False)) == [[]]


def test_values_are_exact():
    corpus = unparsed([("0.1 and 0.2", "0.1+0.2")])
    model = searching_model(corpus, beam=100, max_symbols=3)
    with torch.no_grad():
        (beam,) = model.predict(batch_of(model, corpus, targets=False))
    assert {one.template: one.value for one in beam}["+", "#0", "#1"] == Fraction(3, 10)


def test_a_margin_drops_only_trees_far_behind_and_keeps_the_others_scores(varied):
    batches = (searching_model(varied, beam=40, max_symbols=3, beam_margin=margin) for margin in (0, 1))
    whole, narrowed = (model.predict(batch_of(model, varied, targets=False)) for model in batches)
    assert sum(map(len, narrowed)) < sum(map(len, whole))
    for beam, kept in zip(whole, narrowed, strict=True):
        scores = {one.template: one.log_probability for one in beam}
        assert all(one.log_probability == pytest.approx(scores[one.template]) for one in kept if one.template in scores)
        assert bool(kept) == bool(beam)
