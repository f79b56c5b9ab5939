import pytest

from hms_dgl.banks.checking import check_key
from hms_dgl.solving.solution import Alternative, FoundQuantity, Solution


def solved(exact, unit=None, text="How many?", **fields):
    return Solution(text, "solved", exact=exact, unit=unit, confidence=0.95, **fields)


PENS = "A pen costs $1.50. How much do 4 pens cost?"
FOUR = [FoundQuantity("4", 4, (31, 32))]
CASES = [
    (
        solved("6", None, PENS, quantities=FOUR),
        {"agrees": ["6", "$6.00", "600 cents", "6 in all", "4 pens cost $6."], "suspect": ["6 cents", "-$6", "$6k"]},
    ),
    (solved("6", "$", PENS), {"agrees": ["$6 (4 × 1.50)"], "undecided": ["£6"], "suspect": ["£7"]}),
    (solved("3/2", "$"), {"agrees": ["150 cents", "150¢", "1 dollar 50 cents", "£1,50"], "suspect": ["1.5 cents"]}),
    (
        solved("12", "米"),
        {
            "agrees": ["12米", "12m", "1200厘米", "0.012 km", "20-8=12（米）答：还剩12米。"],
            "suspect": ["12厘米", "12万米", "负12", "13千克"],
            "undecided": ["12千克", "12平方米", "12 m²"],
        },
    ),
    (solved("3", "万元"), {"agrees": ["3", "3万", "3万元", "30000元"], "suspect": ["3元", "3亿元"]}),
    (solved("30000", "元"), {"agrees": ["3万元", "三万"], "suspect": ["30000万元", "3"]}),
    (solved("3", "million people"), {"agrees": ["3", "3 million", "3,000,000 people"], "suspect": ["3 billion"]}),
    (solved("5/2", "hours"), {"agrees": ["2 h 30 min", "2小时30分", "150 minutes"], "suspect": ["2 h 50 min"]}),
    (solved("60", "km/h"), {"agrees": ["60 km per hour", "1千米/分"], "suspect": ["60 km/min", "60 m/h"]}),
    (
        solved("1/4", "%"),
        {"agrees": ["25%", "25", "0.25", "1/4", "25 percent"], "suspect": ["2500%", "0.25%", "2500"]},
    ),
    (solved("1/4"), {"agrees": ["25%"], "suspect": ["25"]}),
    (solved("3/50000"), {"agrees": ["0.00006", "6e-5"], "suspect": ["0"]}),
    (
        solved("15/2", expression="15 / 2"),
        {"agrees": ["7 r 1", "7……1", "7 with 1 left over"], "suspect": ["7 r 3", "7余9", "6 r 3"]},
    ),
    (solved("15/2", expression="30 / 4"), {"agrees": ["7 r 2"], "suspect": ["7 r 1"]}),
    (solved("7", expression="floor(15 / 2)"), {"agrees": ["7 r 1", "7"], "suspect": ["7 r 2"]}),
    (solved("15/2", expression="5 + 2.5"), {"undecided": ["7 r 1"], "suspect": ["9 r 1"]}),
    (
        solved("7", parts=[solved("7", "盒"), solved("3", "个")]),
        {
            "agrees": ["7, 3", "7,3", "7 3", "7盒，3个", "(1) 7 (2) 3", "a) 7; b) 3", "7 r 3", "x=7, y=3", "7 and 3"],
            "suspect": ["7, 4", "8；3", "7余2"],
            "undecided": ["3, 7"],
            "cannot compare": ["7", "7, 3, 1"],
        },
    ),
    (
        solved("8", choice="C"),
        {"agrees": ["C", "(c)", "C. 8", "选C", "Answer: C", "Ⓒ", "8"], "suspect": ["B", "B) 8", "C. 9", "6"]},
    ),
    (solved("8", choice="3"), {"agrees": ["3", "③", "8"], "suspect": ["2"]}),
    (
        solved("8"),
        {"cannot compare": ["C", "3:50 p.m.", "4-May", "3 or 8", "<8", "not 8", "√8", "8π", "大于8", "3, 8"]},
    ),
    (
        solved("950", display="3:50 p.m."),
        {"agrees": ["3:50 pm", "15:50", "3:50", "下午3点50分"], "suspect": ["3:50 a.m.", "3:40"]},
    ),
    (solved("3/4", text="What is the ratio of boys to girls?"), {"agrees": ["3:4"], "suspect": ["4:3"]}),
    (
        solved("5/4", alternatives=[Alternative(20, "20", "5 * 4", 0.04), Alternative(9, "9", "5 + 4", 0)]),
        {"undecided": ["20", "2"], "suspect": ["9"]},
    ),
    (Solution("How many?", "unsure", exact="5"), {"agrees": ["5"], "undecided": ["9", "B"]}),
    (Solution("", "refused", "empty"), {"cannot compare": ["9"]}),
]


@pytest.mark.parametrize(("solution", "verdicts"), CASES)
def test_verdicts(solution, verdicts):
    expected = {key: verdict for verdict, keys in verdicts.items() for key in keys}
    assert {key: check_key(solution, key).verdict for key in expected} == expected


@pytest.mark.parametrize(
    ("key", "mark", "as_decimal", "as_thousands"),
    [
        ("62,000", None, "undecided", "agrees"),
        ("62.000", None, "agrees", "undecided"),
        ("62,000", ".", "suspect", "agrees"),
        ("62,000", ",", "agrees", "suspect"),
        ("62.000", ",", "suspect", "agrees"),
    ],
)
def test_a_separator_never_agrees_both_ways(key, mark, as_decimal, as_thousands):
    assert [check_key(solved(exact), key, mark).verdict for exact in ("62", "62000")] == [as_decimal, as_thousands]


def test_a_key_of_one_word_repeated_has_no_number():
    assert check_key(solved("8", choice="C"), "答答 " * 60).verdict == "cannot compare"
