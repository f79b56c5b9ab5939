from dataclasses import replace

import pytest

from hms_dgl.expressions.alignment import to_template
from hms_dgl.expressions.dimensions import Measures
from hms_dgl.expressions.equations import read_equation
from hms_dgl.expressions.tree import evaluate
from hms_dgl.text.implied import FAMILIES, implied_by
from hms_dgl.text.typed import read_typed


def worked(text, equation, families=FAMILIES):
    reading, expression = read_typed(text), read_equation(equation)
    implied = tuple(one for one in implied_by(reading.problem, reading.language) if one.implied in families)
    problem = replace(reading.problem, quantities=reading.problem.quantities + implied)
    return Measures(problem, reading.language), to_template(expression, problem.quantities), evaluate(expression)


def faults(text, equation, families=FAMILIES):
    measures, template, value = worked(text, equation, families)
    return [fault.code for fault in measures.faults(template, value)]


@pytest.mark.parametrize("families", [(), FAMILIES], ids=["constants", "implied"])
@pytest.mark.parametrize(
    ("text", "right", "wrongs"),
    [
        (
            "A trail is 4 km long. Ben walks 1500 m. How many meters are left?",
            "4*1000-1500",
            "1500-4 4*100+1500 4-1500/1000",
        ),
        ("Omar drums 30 minutes a day. How many minutes is that in 3 weeks?", "30*3*7", "30*3 30*3/7 30+3*7"),
        ("A hen lays 2 eggs a day. How many eggs does she lay in a week?", "2*7", "2"),
        ("Joe sleeps 9 hours a night. How many hours does he sleep in 2 weeks?", "9*2*7", "9*2"),
        ("A film lasts 2 hours and 15 minutes. How many minutes is that?", "2*60+15", "15 2+15 2*60"),
        ("A car goes at 48 mph. How far does it go in 30 minutes?", "48*30/60", "48*30"),
        ("A lesson takes 45 minutes. How many hours do 8 lessons take?", "45*8/60", "45*8 45*8*60"),
        ("Tia has $5 and spends 85 cents. How much money has she left?", "5-85/100", "85-5"),
        ("Jo has 7 dimes and 4 nickels. How many cents has she?", "7*10+4*5", "7+4"),
        ("Jo has 17 dimes and 8 nickels. She gets 9 nickels. How many nickels has she?", "8+9", ""),
        ("A baker has 96 eggs. How many dozen is that?", "96/12", "96"),
        ("A rectangle is 4 cm long and 2 cm wide. What is its area?", "4*2", "4+2"),
        ("A rug is 8 feet long and 5 feet wide. What is its perimeter?", "(8+5)*2", "8*5"),
        ("A mill makes 5 parts per hour. How many parts does it make in 3 days?", "5*3*24", "5*3"),
        ("She earns $12 an hour, 8 hours a day. How much does she earn in 5 days?", "12*8*5", "12+8"),
        ("小明有5元钱，买铅笔用去8角，还剩多少钱？", "5-8/10", "8-5"),
        ("大米每千克6元，买了2吨，要付多少钱？", "6*2*1000", "6*2"),
        ("一场球赛用了1小时35分钟，合多少分钟？", "1*60+35", "35/1 35*1 35+1"),
        ("苹果每斤4元，买3千克要多少元？", "4*3*2", "4*3"),
        ("打印机每分钟打印20页，1小时打印多少页？", "20*60", "20*1"),
        ("竹子每周长35厘米，14天长多少厘米？", "35*14/7", "35*14"),
        ("房租每月700元，全年要交多少元？", "700*12", "700"),
        ("小刚高1米35厘米，小丽高128厘米，小刚高多少厘米？", "100+35-128", "128-35"),
        ("鱼缸长50厘米，宽30厘米，高40厘米，能装多少升水？", "50*30*40/1000", "50*30*40 50*30/1000"),
        ("甲车每小时行65千米，乙车行55千米，5小时共行多少千米？", "(65+55)*5", "65+55+5"),
        ("电影14:20开始，16:05结束，放映了多少小时？", "(965-860)/60", ""),
    ],
)
def test_only_the_wrong_expressions_mismatch(text, right, wrongs, families):
    assert faults(text, right, families) == []
    for wrong in wrongs.split():
        assert "unit_mismatch" in faults(text, wrong, families), wrong


@pytest.mark.parametrize(
    ("text", "right", "wrongs"),
    [
        (
            "Tom has 60 pens. He gives half to Ann and 4 to Bob. How many are left?",
            "60*(1-(1/2))-4",
            "(60-(1/2))*4 60*(4+(1/2))",
        ),
        ("A coat costs $80. It is 25% off. What does it cost?", "80-80*25%", "80-25% 80-(1-25%)"),
        ("Jo has 3 pies and buys 1/2 of a pie. How many pies has she?", "3+(1/2)", ""),
        ("Jo has 3 cups of milk and adds 1/2 cup. How many cups has she?", "3+(1/2)", ""),
        ("一根绳子长20米，用去1/4，还剩多少米？", "20*(1-(1/4))", "20-(1/4)"),
        ("一根绳子长20米，用去1/4米，还剩多少米？", "20-(1/4)", ""),
        ("一本书看了20%，又看了1/4，还剩44页，全书多少页？", "44/(1-20%-(1/4))", "44+20%+(1/4)"),
    ],
)
def test_a_share_is_never_added_to_an_amount(text, right, wrongs):
    assert faults(text, right) == []
    for wrong in wrongs.split():
        assert "share_as_amount" in faults(text, wrong), wrong


def test_a_time_of_day_is_in_minutes():
    text = "A train leaves at 9:15 a.m. and runs for 3 hours. When does it arrive?"
    assert (faults(text, "555+3*60"), faults(text, "555+3")) == ([], ["unit_mismatch"])


@pytest.mark.parametrize(
    ("text", "equation", "found"),
    [
        ("130 pupils go out. Each bus holds 40. How many buses are needed?", "130/40", ["fractional_count"]),
        ("130 pupils go out. Each bus holds 40. How many buses are needed?", "ceil(130/40)", []),
        ("Each cake needs 3 eggs. How many whole cakes can Bo bake with 20?", "20/3", ["fractional_count"]),
        ("Bo shares 3 cakes among 4 boys. How many cakes does each get?", "3/4", []),
        ("26 figs are shared among 4 boys. How many does each get?", "26/4", ["fractional_count"]),
        ("26块糖平均分给4个小朋友，每人分几块？", "26/4", ["fractional_count"]),
        ("Al read 26 books in 4 months. How many books did he read on average?", "26/4", []),
        ("王师傅4小时做26个零件，每小时做多少个？", "26/4", []),
        ("Mo used 0.2 of a bag of rye and 0.7 of a bag of wheat. How many bags did she use?", "0.2+0.7", []),
        ("A 26 m rope is cut into 4 equal parts. How many meters is each?", "26/4", []),
        ("Jo has 8 figs and eats 3. How many figs are left?", "3-8", ["negative_amount"]),
        ("The temperature is 3 degrees and falls by 8 degrees. What is it now?", "3-8", []),
        ("What is 3 minus 8?", "3-8", []),
    ],
)
def test_a_value_must_suit_the_thing(text, equation, found):
    assert faults(text, equation) == found


@pytest.mark.parametrize(
    ("text", "equation", "form", "shown"),
    [
        ("Jo has 18 red pens and 7 blue. How many more red pens has she?", "18-7", "amount", "pens"),
        ("Jo has 18 figs and eats 7. How many are left?", "18-7", "amount", "figs"),
        ("A card is 9 cm long and 5 cm wide. What is its area?", "9*5", "amount", "cm²"),
        ("A yard is 9 feet long and 5 feet wide. Find its area.", "9*5", "amount", "square feet"),
        ("A sack holds 18 kg. We use 7 kg. How much is left?", "18-7", "amount", "kg"),
        ("I have $18 and spend $7. What is left?", "18-7", "money", "$"),
        ("I have $72. How many $9 lamps can I buy?", "72/9", "amount", "lamps"),
        ("Of 48 pupils, 12 walk. What percent walk?", "12/48", "percent", "%"),
        ("Of 48 pupils, 12 walk. What fraction walk?", "12/48", "fraction", None),
        ("A show starts at 2:45 p.m. and lasts 80 minutes. When does it end?", "885+80", "time", None),
        ("What is 18 more than 7?", "18+7", "amount", None),
        ("一本书18元，买7本要多少钱？", "18*7", "money", "元"),
        ("长方形长9厘米，宽6厘米，面积是多少？", "9*6", "amount", "平方厘米"),
        ("语文考了95分，数学考了88分，相差多少分？", "95-88", "amount", "分"),
        ("有50人，48人出勤，出勤率是多少？", "48/50", "percent", "%"),
    ],
)
def test_the_answer_has_the_problems_own_unit(text, equation, form, shown):
    measures, template, _ = worked(text, equation)
    assert (measures.answered(template).form, measures.answered(template).text) == (form, shown)


@pytest.mark.parametrize(
    ("text", "equation", "steps"),
    [
        (
            "A trail is 4 km long. Ben walks 1500 m. How many meters are left?",
            "4*1000-1500",
            {1: ("kilometer", "meter")},
        ),
        ("How many minutes are there in 11 days?", "11*24*60", {1: ("day", "hour"), 0: ("hour", "minute")}),
        ("每袋糖250克，16袋糖重多少千克？", "250*16/1000", {0: ("gram", "kilogram")}),
        ("A lap takes 7 minutes. How many hours do 60 laps take?", "7*60", {}),
    ],
)
def test_conversions_are_found(text, equation, steps):
    measures, template, _ = worked(text, equation, ())
    found = measures.conversions(template)
    assert {place: (source.name, target.name) for place, (source, target) in found.items()} == steps
