from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hms_dgl.errors import TextError
from hms_dgl.text.numerals import read_numeral, write_value
from hms_dgl.text.reader import read_problem


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Add 12 and 0.5 and .25", "en", [(12, "integer"), (F(1, 2), "decimal"), (F(1, 4), "decimal")]),
        ("It costs $1,250.50, or 3,4 more", "en", [(F(2501, 2), "decimal"), (3, "integer"), (4, "integer")]),
        ("Take 40% or 12.5 %", "en", [(F(2, 5), "percent"), (F(1, 8), "percent")]),
        ("Use 3/4 cup and 2 1/2 more", "en", [(F(3, 4), "fraction"), (F(5, 2), "fraction")]),
        ("It was -3 on pages 4-9", "en", [(-3, "integer"), (4, "integer"), (9, "integer")]),
        ("The 3rd mp3 had 7 left.5 went", "en", [(7, "integer"), (5, "integer")]),
        ("Twenty-four and one hundred and five", "en", [(24, "integer"), (105, "integer")]),
        ("用去 (3/4) ， 剩 1(5/6) 米 和 12cm", "zh", [(F(3, 4), "fraction"), (F(11, 6), "fraction"), (12, "integer")]),
    ],
)
def test_quantities(text, language, expected):
    assert [(one.value, one.kind) for one in read_problem(text, language).quantities] == expected


@pytest.mark.parametrize(
    ("text", "language", "ends"),
    [
        ("Mr. Lee paid 1,200.50 at 9 a.m. today, then left; why? Go", "en", [",", ";", "?", "Go"]),
        ("甲 有 1.5 个 ， 乙 有 2 个 ． 共 几个 ？", "zh", ["，", "．", "？"]),
    ],
)
def test_clauses_end_at_punctuation_outside_numbers_and_abbreviations(text, language, ends):
    assert [clause[-1] for clause in read_problem(text, language).clauses] == ends


@pytest.mark.parametrize(("text", "cause"), [(" \n", "empty"), ("a 1/0 b", "zero"), ("9" * 200, "too large")])
def test_refusals(text, cause):
    with pytest.raises(TextError, match=cause):
        read_problem(text, "en")


@given(st.text("0123456789 ./,%()-ab米，?", max_size=30))
def test_no_character_is_lost_and_quantities_point_at_their_words(text):
    try:
        problem = read_problem(text, "zh")
    except TextError:
        return
    assert "".join(problem.words).replace(" ", "") == text.replace(" ", "")
    assert all(problem.words[quantity.word] == quantity.text for quantity in problem.quantities)


@given(st.fractions(-1000, 1000, max_denominator=2000))
def test_a_written_value_reads_back(value):
    assert read_numeral(write_value(value))[0] == value
