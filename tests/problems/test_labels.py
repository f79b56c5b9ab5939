from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.restating import restated
from hms_dgl.expressions.tree import Number, Operation, evaluate
from hms_dgl.parsers.trees import NoParser
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.records import Record
from hms_dgl.text.problem import Quantity


def example(text, equation, answer="", typed=True):
    return Corpus.build([Record("1", text, equation, answer)], "en", NoParser(), typed).examples[0]


@pytest.mark.parametrize(
    ("text", "equation", "answer", "template"),
    [
        ("Of 48 clips, 1/2 are red. How many?", "48/2", "", "* #0 #1"),
        ("Of 48 clips, 1/2 are red. How many?", "48*0.5", "", "* #0 #1"),
        ("Of the clips 1/5 are red, and 8 are red. How many clips?", "8*5", "", "/ #1 #0"),
        ("Of 48 clips, 2/3 are red. How many?", "48*2/3", "", "* #0 #1"),
        ("Of 48 clips, 2/3 are red. How many?", "48/3*2", "", "* #0 #1"),
        ("Of 36 eggs 5 break. How many are left?", "3*12-5", "", "- #0 #1"),
        ("A fare of 50 rises by 20%. What is it?", "50*1.2", "", "* #0 + 1 #1"),
        ("A fare of 50 falls by 20%. What is it?", "50*0.8", "", "* #0 - 1 #1"),
        ("A fare of 50 falls by 20%. What is it?", "50*80/100", "", "* #0 - 1 #1"),
        ("A fare of 50 falls by 20%. What is it?", "50*(100-20)/100", "", "* #0 - 1 #1"),
        ("What is 20% of 50?", "20/100*50", "", "* #0 #1"),
        ("What do 6 pens cost at 45 cents each?", "6*0.45", "", "* #0 / #1 100"),
        ("There are 14 cats and 9 dogs, and each eats 3 tins. How many tins?", "23*3", "", "* + #0 #1 #2"),
        ("A square has 8 flowers and a perimeter of 36. How long is a side?", "36/4", "", "/ #1 4"),
        ("Of 60 hens 45 lay. What percent lay?", "45/60*100", "75", "/ #1 #0"),
        ("Of 60 hens 45 lay. What percent lay?", "45/60", "75%", "/ #1 #0"),
        ("If 20% are red and 30% blue, what percent are neither?", "100-20-30", "50", "- - 1 #0 #1"),
        ("How many rafts for 45 scouts, at 6 each?", "45/6", "8", "ceil #0 #1"),
        ("A rope of 45 is cut in lengths of 6, and 2 are sold. How many stay?", "45/6-2", "5", "- floor #0 #1 #2"),
        ("Share 20 among 3, to the nearest tenth.", "20/3", "6.7", "roundto / #0 #1 0.1"),
        ("Share 20 among 3.", "20/3", "6.67", "/ #0 #1"),
    ],
)
def test_a_typed_equation_is_said_from_the_quantities(text, equation, answer, template):
    assert " ".join(example(text, equation, answer).template) == template


def test_a_published_equation_stands_as_it_is():
    assert " ".join(example("A fare of 50 rises by 20% .", "50*1.2", typed=False).template) == "* #0 1.2"


def test_a_text_that_cannot_be_read_stops_no_data_set_and_is_never_right():
    unread = example(f"Add 1 to {'9' * 200}.", "1+2")
    assert unread.template is None
    assert "digits" in unread.fault
    assert not unread.is_answered_by(Fraction(3))


def test_a_label_of_75_is_75_percent_only_where_a_percent_is_asked_for():
    percent = example("Of 60 hens 45 lay. What percent lay?", "", "75")
    assert percent.is_answered_by(Fraction(3, 4))
    assert not percent.is_answered_by(Fraction(75))
    assert example("Of 300 hens 25% lay. How many lay?", "", "75").is_answered_by(Fraction(75))


numerals = "0 1 2 3 4 12 20 36 80 100 0.01 0.2 0.25 0.5 0.8 1.2 2/3"
values = st.sampled_from(numerals.split()).map(Fraction)
trees = st.recursive(values.map(Number), lambda side: st.builds(Operation, st.sampled_from("+-**//"), side, side))
quantities = st.builds(Quantity, st.just(""), values, st.sampled_from(["integer", "percent", "fraction"]), st.just(0))


@given(trees, st.lists(quantities, max_size=4))
def test_restating_keeps_the_value(tree, found):
    try:
        value = evaluate(tree)
    except ExpressionError:
        assume(False)
    assert evaluate(restated(tree, found)) == value
