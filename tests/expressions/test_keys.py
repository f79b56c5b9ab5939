from fractions import Fraction

import pytest

from hms_dgl.errors import TextError
from hms_dgl.expressions.key_notation import decimal_mark
from hms_dgl.expressions.keys import read_key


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
        ("1250", ["1,250", "1.250,00", "1 250", "1.25E+03"]),
        ("30000", ["3万元"]),
        ("3", ["3万元"]),
        ("-4", ["-4", "−4℃", "-$4", "minus 4", "负四", "零下4度"]),
        (
            "62",
            ["He has 34 + 28 = <<34+28=62>>62 cards.\n#### 62", r"so it is \boxed{62}.", "34 + 28 = 62, so 62 cards"],
        ),
        (
            "12",
            [
                "20-8=12（米）答：还剩12米。",
                "2+3=5\n5+7=12",
                "The answer is 12.",
                "x=20-8",
                "120/(25-15)",
                "3x-6=30",
                "(12)",
            ],
        ),
        ("10/3", [r"3.\overline{3}", "3.(3)", r"3.\dot{3}", "3.3\u0307", "3.333...", "3.3 recurring"]),
        ("1/7", [r"0.\dot{1}4285\dot{7}", "0.(142857)"]),
        ("-1/6", ["-0.1(6)", "-0.16", "-0.17"]),
        ("3.58", ["3.5 ± 0.1", "3.5 +- 0.1", "3.5 kg (+/- 0.1)", "3.5 ± 3%"]),
        ("950", ["3:50 p.m.", "下午3时50分", "ten to four pm"]),
    ],
)
def test_keys_are_read_as_people_write_them(answer, keys):
    assert [key for key in keys if not read_key(key).matches(Fraction(answer))] == []
    assert [key for key in keys if read_key(key).matches(Fraction(answer) + 1)] == []


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("3.34", "10/3"),
        ("3", "10/3"),
        ("7余2", "7"),
        ("7余2", "7.3"),
        ("2.4", "2.5"),
        ("12.0", "12.04"),
        ("0", "0.00006"),
        ("3.(3)", "3.33"),
        ("3.5 ± 0.1", "3.61"),
        ("1.250", "1250"),
        ("3:50 a.m.", "950"),
    ],
)
def test_a_near_miss_is_no_match(key, answer):
    assert not read_key(key).matches(Fraction(answer))


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        *[(date, "date") for date in ("2026-03-04", "4-Mar", "Mar-04", "3/4/2026", "3月4日")],
        *[(pair, "several numbers") for pair in ("3 or 4", "3-4", "3:4", "3:20", "3小时20分")],
        ("#DIV/0!", "error"),
        ("see teacher", "no number"),
        (" ", "no key"),
    ],
)
def test_a_key_that_cannot_be_read_says_why(key, cause):
    with pytest.raises(TextError, match=cause):
        read_key(key)


@pytest.mark.parametrize(
    ("column", "mark"),
    [
        (["1.250", "2,5", "0,125", "7"], ","),
        (["1,250", "2.5", "1,000,000"], "."),
        (["1.250", "1,250", "7"], None),
        (["2.5", "2,5"], None),
    ],
)
def test_a_column_shows_its_decimal_mark(column, mark):
    assert decimal_mark(column) == mark
