from dataclasses import replace
from fractions import Fraction

import pytest

from hms_dgl.text.implied import FAMILIES, implied_by
from hms_dgl.text.problem import Problem, Quantity
from hms_dgl.text.typed import read_typed


def implied(text, families=FAMILIES):
    reading = read_typed(text)
    found = implied_by(reading.problem, reading.language)
    return {one.text: reading.problem.words[one.word] for one in found if one.implied in families}


@pytest.mark.parametrize(
    ("text", "carriers"),
    [
        ("Mia reads 9 pages a day. How many does she read in 3 weeks?", {"7": "weeks"}),
        ("A path is 3 km long, and 450 m are paved. How much is left?", {"1000": "km"}),
        ("A nurse works 8 hours a day for 5 days. How many hours is that?", {}),
        ("How many minutes are there in 11 days?", {"24": "days", "60": "minutes"}),
        ("How many seconds are there in 5 hours?", {"3600": "hours"}),
        ("A gym costs $30 monthly. What is the annual cost?", {"12": "annual"}),
        ("A car goes at 40 mph for 45 minutes. How far does it go?", {"60": "mph"}),
        (
            "Sam has 6 dimes and 3 quarters. How many dollars has he?",
            {"10": "dimes", "25": "quarters", "100": "dollars"},
        ),
        ("How many legs have 7 hens and 5 goats?", {"2": "hens", "4": "goats"}),
        ("A giraffe is 18 feet tall, and a goat 3 feet. How much taller is it?", {}),
        ("She walks 3 miles every day in June. How far is that?", {"30": "June"}),
        ("What is the mean of 7, 13, 22, 10 and 29?", {"5": "mean"}),
        ("Ann, Bo and Cy share 27 figs equally. How many does each get?", {"3": "and"}),
        ("The side of a hexagon is 9 cm. What is its perimeter?", {"6": "hexagon"}),
        ("Posts stand 9 m apart. How far is the seventh from the first?", {"7": "seventh"}),
        ("He put 5 in each box and filled a second box with 8. How many minutes passed?", {}),
    ],
)
def test_english_words_carry_values(text, carriers):
    assert implied(text) == carriers


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("一支铅笔8角，3元钱能买几支？", {"10"}),
        ("汽车每小时行72千米，25分钟行多少千米？", {"60"}),
        ("小明每天写9个字，一周写多少个？", {"7"}),
        ("每月用水9吨，全年用水多少吨？", {"12"}),
        ("客厅有24平方米，用长30厘米、宽20厘米的砖铺，要多少块？", {"100", "10000"}),
        ("水箱长50厘米，宽40厘米，高30厘米，能装多少升水？", {"1000"}),
        ("每袋盐500克，8000袋重多少吨？", {"1000"}),
        ("笼里有鸡和兔共9只，共有26条腿，兔有几只？", {"2", "4"}),
        ("小明用了1小时，语文得了95分，数学得了90分，一共得多少分？", set()),
        ("五位评委打的分是86、92、78、89、97，平均得分是多少？", {"5"}),
        ("有一列数2、5、8，第八十三个数比第二个数大多少？", {"83"}),
        ("把47380精确到万位是多少？", {"10000"}),
    ],
)
def test_chinese_words_carry_values(text, values):
    assert set(implied(text)) == values


def test_a_coin_carries_its_value_in_the_family_of_coins():
    assert implied("Sam has 6 dimes. How many dollars has he?", ["coins"]) == {"10": "dimes"}


def test_a_word_carries_one_value():
    stated = read_typed("In a year of 9 months, 3 weeks and 4 days, how many hours pass?").problem
    quantities = stated.quantities + implied_by(stated, "en")
    assert len({quantity.word for quantity in quantities}) == len(quantities) > 5


def test_a_time_of_day_is_a_quantity_in_minutes():
    time = Quantity("2:45", Fraction(165), "integer", 1)
    stated = Problem(
        (("From", "2:45", "on", "for", "3", "hours"),), (Quantity("3", Fraction(3), "integer", 4),), (time,)
    )
    first, second = implied_by(stated, "en")
    assert (first, second.value) == (replace(time, implied="times"), 60)
