from dataclasses import replace
from fractions import Fraction

import pytest

from hms_dgl.banks.checking import check_key
from hms_dgl.errors import TextError
from hms_dgl.expressions.keys import read_key
from hms_dgl.solving.solution import Alternative, Solution


@pytest.mark.parametrize(
    ("answer", "keys"),
    [
        (
            "12",
            [
                "12",
                "12元",
                "12 (apples)",
                "$12.00",
                "x = 12",
                "3*4=12",
                "答：一共12个。",
                "twelve",
                "十二",
                "１２",
                "12.",
                "12 m²",
                "12cm2",
                "'12",
                "12 marbles",
            ],
        ),
        ("1", ["一", "一个", "one"]),
        ("8", ["八", "八只"]),
        ("1/2", ["0.5", ".5", "1/2", "((1)/(2))", "50%", "½", "0,5", "二分之一", r"$\frac{1}{2}$", "5e-1"]),
        ("9/4", ["2 1/4", "2(1/4)", "2¼", "2又1/4", "2.25 kg", "2.3"]),
        ("10/3", ["3.33", "≈3.3", "约3.333米", "3 r 1"]),
        ("2/3", ["0.67", "0.66", "66.7%"]),
        ("37/5", ["7余2", "7 R2", "7……2", "7 remainder 2", "37÷5=7(组)……2(人)", "7 rem 2"]),
        ("1250", ["1,250", "1.250", "1 250", "1.25E+03"]),
        ("30000", ["3万元"]),
        ("3", ["3万元"]),
        ("-4", ["-4", "−4℃"]),
    ],
)
def test_keys_are_read_as_people_write_them(answer, keys):
    assert [key for key in keys if not read_key(key).matches(Fraction(answer))] == []
    assert [key for key in keys if read_key(key).matches(Fraction(answer) + 1)] == []


@pytest.mark.parametrize(
    ("key", "answer"),
    [("3.34", "10/3"), ("3", "10/3"), ("7余2", "7"), ("7余2", "7.3"), ("2.4", "2.5"), ("12.0", "12.04")],
)
def test_a_near_miss_is_no_match(key, answer):
    assert not read_key(key).matches(Fraction(answer))


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        *[(date, "date") for date in ("2026-03-04", "4-Mar", "Mar-04", "3/4/2026", "3月4日")],
        *[(pair, "several numbers") for pair in ("3 or 4", "3-4", "3:4", "3小时20分")],
        ("#DIV/0!", "error"),
        ("see teacher", "no number"),
        (" ", "no key"),
    ],
)
def test_a_key_that_cannot_be_read_says_why(key, cause):
    with pytest.raises(TextError, match=cause):
        read_key(key)


def test_only_a_sure_answer_with_no_excuse_makes_a_key_suspect():
    others = [Alternative(20, "20", "5 * 4", 0.04), Alternative(9, "9", "5 + 4", 0)]
    sure = Solution("What percent?", "solved", exact="5/4", confidence=0.95, alternatives=others)
    keys = {
        "1.25": "agrees",
        "125": "agrees",
        "20": "undecided",
        "2": "undecided",
        "9": "suspect",
        "4-May": "cannot compare",
    }
    assert {key: check_key(sure, key).verdict for key in keys} == keys
    assert check_key(replace(sure, status="unsure"), "9").verdict == "undecided"
    assert check_key(Solution("", "refused", "empty"), "9").verdict == "cannot compare"
