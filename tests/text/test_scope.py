import pytest

from hms_dgl.errors import TextError
from hms_dgl.text.scope import check_scope
from hms_dgl.text.topics import beyond_arithmetic
from hms_dgl.text.typed import read_typed


@pytest.mark.parametrize(
    "text",
    [
        "A map shows 4 towns. Each has 3 schools. How many schools are there?",
        "The picture above the sofa cost $40 and the lamp $15. How much did they cost?",
        "Al uses the table for 3 hours on each of 5 days. How many hours is that?",
        "The table below shows the sales.\nMonday 12\nTuesday 15\nHow many were sold?",
        "小明看图片用了5分钟，剩下图书有12本，每本3元，一共多少元？",
    ],
)
def test_a_text_that_lacks_no_figure_is_taken(text):
    check_scope(read_typed(text))


@pytest.mark.parametrize(
    "text",
    [
        "The table below shows the sales of 3 shops. How many were sold?",
        "Use the graph. How many more than 5 chose red?",
        "The graph shows the pets of a class. How many are there?",
        "根据下表，求3个班的总人数。",
    ],
)
def test_a_text_that_lacks_one_is_refused(text):
    with pytest.raises(TextError, match="needs a figure"):
        check_scope(read_typed(text))


def test_a_topic_is_beyond_only_a_model_without_its_operator():
    reading = read_typed("Jo has 12 figs and 18 nuts. What is their greatest common factor?")
    assert beyond_arithmetic(reading, ["+", "lcm"]) == "greatest common factor"
    assert not beyond_arithmetic(reading, ["+", "gcd"])
