from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from hms_dgl.baselines.normal_form import normal_form
from hms_dgl.baselines.notations import from_bracketed, from_postfix, to_bracketed, to_postfix
from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.templates import fill
from hms_dgl.expressions.tree import evaluate
from hms_dgl.text.problem import Quantity


def joined(children):
    return st.builds(lambda sign, left, right: (sign, *left, *right), st.sampled_from("++--**//^"), children, children)


templates = st.recursive(st.sampled_from(["#0", "#1", "#2", "1", "3.14"]).map(lambda one: (one,)), joined, max_leaves=9)


@given(templates, st.lists(st.integers(-4, 9), min_size=3, max_size=3))
def test_normalisation_keeps_the_value(template, values):
    quantities = [Quantity(str(value), Fraction(value), "integer", 0) for value in values]
    try:
        value = evaluate(fill(template, quantities))
    except ExpressionError:
        assume(False)
    normal = normal_form(template)
    assert evaluate(fill(normal, quantities)) == value
    assert len(normal) <= len(template)
    assert normal_form(normal) == normal


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("#1 * #0 + #2", "#0 * #1 + #2"),
        ("#2 * #1 / #0", "#1 * #2 / #0"),
        ("#3 + #2 - #1", "#2 + #3 - #1"),
        ("3.14 * #2 * #1 * #0", "3.14 * #0 * #1 * #2"),
        ("#0 + ( #1 + #0 )", "#0 + #0 + #1"),
        ("#0 + #1 + #2 - #2", "#0 + #1"),
        ("#1 * #0 / ( #1 / #2 )", "#0 * #2"),
        ("#0 - #0", "#0 - #0"),
        ("#0 + #1,2 - #1,2", "#0 + #1,2 - #1,2"),
    ],
)
def test_normal_forms(written, normal):
    assert " ".join(to_bracketed(normal_form(from_bracketed(written.split())))) == normal


@given(templates)
def test_both_notations_keep_the_tree(template):
    assert from_postfix(to_postfix(template)) == from_bracketed(to_bracketed(template)) == template


@pytest.mark.parametrize("symbols", ["", "+", "#0 +", "#0 #1", "#0 #1 + +"])
def test_postfix_that_is_no_tree(symbols):
    assert from_postfix(symbols.split()) is None
