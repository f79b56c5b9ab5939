from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from experiments.word_problems.recovery import Recovery
from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.reaching import expressions_reaching, is_sound_working, meaning_of, value_of
from hms_dgl.expressions.templates import fill
from hms_dgl.expressions.tree import to_infix
from hms_dgl.problems.corpus import NO_EQUATION
from hms_dgl.text.reader import read_problem
from tests.support import CPU, tiny_model, unparsed


def reaching(text, answer, constants=()):
    quantities = read_problem(text, "en").quantities
    return [
        to_infix(fill(one, quantities)) for one in expressions_reaching(Fraction(answer), quantities, constants, 500)
    ]


def test_the_search_puts_expressions_that_use_every_number_first():
    assert reaching("17 and 5", 12) == ["17 - 5"]
    assert reaching("240 , 35% and 11", 145, ["1"])[0] == "240 - (11 + 240 * 35%)"
    assert reaching("17 and 5", "12.345") == []


def test_the_search_finds_every_expression_of_three_operations_with_positive_steps():
    quantities = read_problem("9973 , 101 , 17 and 3", "en").quantities
    shapes = ["a b c #0 #1 #2 #3", "a b #0 #1 c #2 #3", "a #0 b c #1 #2 #3", "a #0 b #1 c #2 #3"]
    for shape, operators in product(shapes, [("+", "*", "-"), ("/", "-", "+"), ("-", "/", "*")]):
        template = tuple(dict(zip("abc", operators, strict=True)).get(symbol, symbol) for symbol in shape.split())
        found = expressions_reaching(value_of(template, quantities), quantities, (), 500)
        assert meaning_of(template, quantities) in {meaning_of(one, quantities) for one in found}


def test_expressions_mean_the_same_only_if_they_agree_on_other_numbers():
    quantities = read_problem("4 and 2", "en").quantities
    sums, others = [("+", "#0", "#1"), ("+", "#1", "#0")], [("-", "#0", "#1"), ("/", "#0", "#1")]
    assert [len({meaning_of(one, quantities) for one in pair}) for pair in (sums, others)] == [1, 2]


@pytest.mark.parametrize("beam", [1, 50])
def test_a_problem_is_recovered_ambiguous_or_unused(beam):
    corpus = unparsed([("Take 97 and 13 .", "97-13"), ("Take 3 and 1.5 .", "3*1.5"), ("Take 97 and 13 .", "0.123")])
    model = tiny_model(corpus, beam=beam, max_symbols=3, min_constant_count=5)
    for weight in model.parameters():
        weight.data *= 0.01  # so that it has no opinion between 3 * 1.5 and 3 + 1.5
    hidden = replace(corpus, examples=[replace(one, template=None, fault=NO_EQUATION) for one in corpus.examples])
    found = Recovery(hidden).attempt(model, CPU)
    assert [one.state for one in found] == ["recovered", "ambiguous", "unused"]
    assert found[0].template == ("-", "#0", "#1")


def test_the_search_ends_in_the_operators_that_it_is_given():
    def best(text, answer):
        quantities = read_problem(text, "en").quantities
        return to_infix(fill(expressions_reaching(Fraction(answer), quantities, (), 1, list(OPERATORS))[0], quantities))

    assert best("131 and 20", 7) == "ceil(131 / 20)"
    assert best("131 and 20", 11) == "mod(131, 20)"
    assert best("180 and 126", 18) == "gcd(180, 126)"
    assert best("500 , 83 and 12", 34) == "floor((500 - 83) / 12)"


@pytest.mark.parametrize(("equation", "is_sound"), [("39+45-42", True), ("39-42+45", False), ("39+42-42", False)])
def test_a_working_has_no_negative_or_idle_step(equation, is_sound):
    (example,) = unparsed([("39 , 42 and 45", equation)]).examples
    assert is_sound_working(example.template, example.quantities) == is_sound
