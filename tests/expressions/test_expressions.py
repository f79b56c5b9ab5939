from fractions import Fraction as F

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.alignment import in_text_order, to_template
from hms_dgl.expressions.equations import read_answer, read_equation
from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.templates import fill
from hms_dgl.expressions.tree import Number, Operation, evaluate, to_infix
from hms_dgl.text.reader import read_problem

VALUES = {
    "x=7*6": 42,
    "7*6=x": 42,
    "7*6=42": 42,
    "10/3=3.33": F(10, 3),
    "X = ( 7.0 * 6.0 )": 42,
    "（9＋3）×2÷8": 3,
    "x=[(9+1)*3]/4": F(15, 2),
    "x=50*30%": 15,
    "x=2**5": 32,
    "x=2^2^3": 256,
    "x=-2^2": -4,
    "x=(4/9)^0.5": F(2, 3),
    "x=3-(-(1/4))": F(13, 4),
    "x=1(2/3)*3": 5,
    "2¼*4": 9,
    "x=2,500+1": 2501,
    "0.1+0.2": F(3, 10),
    "x-5=6": 11,
    "9=2+x": 7,
    "12/x=4": 3,
    "3x+2=x+10": 4,
}

REFUSED = {
    "x=(3+4": "unbalanced bracket",
    "x=[3+4)": "unbalanced bracket",
    "x=1/(2-2)": "division by zero",
    "x=8^8^8^8": "too large",
    "x*x=4": "not linear",
    "x+y=3": "more than one unknown",
    "x=x": "cancels",
    "2*3=7": "sides differ",
    "x=max(3)": "not arithmetic",
    "__import__('os')": "not arithmetic",
    "": "not arithmetic",
    "(" * 5000: "too long",
    " " * 30_000 + "1": "too long",
}


@pytest.mark.parametrize("equation", VALUES)
def test_values_are_exact(equation):
    assert evaluate(read_equation(equation)) == VALUES[equation]


@pytest.mark.parametrize("equation", REFUSED, ids=lambda text: text[:20])
def test_refusals_name_the_cause(equation):
    with pytest.raises(ExpressionError, match=REFUSED[equation]):
        read_equation(equation)


def test_answers_compare_by_value():
    assert {read_answer(text) for text in ("0.25", "1/4", "((1)/(4))", "25%")} == {F(1, 4)}


@pytest.mark.parametrize(
    "text", ["9 - (4 - 1)", "9 - 4 - 1", "8 / (4 * 2)", "(2 ^ 3) ^ 2", "2 ^ 3 ^ 2", "(-2) ^ 2 + 5%"]
)
def test_infix_has_only_the_brackets_that_it_needs(text):
    assert to_infix(read_equation(text)) == text


def test_a_percent_with_no_decimal_form_prints_as_a_fraction():
    assert to_infix(Number(F(1, 3), "33⅓%")) == "(1/3)"


trees = st.recursive(
    st.fractions(-20, 20, max_denominator=12).map(Number),
    lambda children: st.builds(Operation, st.sampled_from(list(OPERATORS)), children, children),
    max_leaves=8,
)


@given(trees)
def test_infix_reads_back_as_the_same_tree(tree):
    try:
        evaluate(tree)
    except ExpressionError:
        assume(False)
    assert read_equation(to_infix(tree)) == tree


@pytest.mark.parametrize(
    ("text", "equation", "template"),
    [
        ("3 and 4", "4-3", "- #1 #0"),
        ("5 and 2 and 5", "5*2", "* #0,2 #1"),
        ("radius 2", "3.14*2", "* 3.14 #0"),
        ("(3/4) of 8", "8*(3/4)", "* #1 #0"),
        ("3 among 4", "(3/4)", "/ #0 #1"),
        ("25% of 80", "80*25*0.01", "* #1 #0"),
        ("lost 3 of 9", "-3+9", "+ - 0 #0 #1"),
    ],
)
def test_templates_point_at_the_text_and_keep_the_value(text, equation, template):
    quantities, expression = read_problem(text, "en").quantities, read_equation(equation)
    found = to_template(expression, quantities)
    assert " ".join(found) == template
    assert evaluate(fill(found, quantities)) == evaluate(expression)


@pytest.mark.parametrize(
    ("equation", "template"), [("5+8+5", "+ + #0 #1 #2"), ("8*(5+5)", "* #1 + #0,2 #0,2"), ("5+8", "+ #0,2 #1")]
)
def test_a_number_stated_twice_takes_its_places_in_turn_only_in_the_text_s_order(equation, template):
    quantities = read_problem("5 , 8 and 5", "en").quantities
    assert " ".join(in_text_order(to_template(read_equation(equation), quantities))) == template
