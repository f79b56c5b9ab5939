from fractions import Fraction

import pytest

from hms_dgl.errors import TextError
from hms_dgl.text.scope import asks_for_a_number, check_scope
from hms_dgl.text.typed import read_typed

# Each quantity is written as <what was typed=its value>.
MARKED = [
    "A mill has <1,250=1250> sacks and <12 000=12000> bags, or <1,25,000=125000> in all. How many?",
    "A pen costs $<1.50=1.5>, a cap £<3=3>, a bun <50=50>¢, a hat Rs<40=40> and a tie €<2,50=2.5>. How much?",
    "On 3/14/2022 a pen cost AED<25=25>, a cap £<2.50=2.5>p. How much?",
    "Al has <20=20> figs. A crow steals <a=1> fig. <A=1> fig rolls away. A fig costs $<2=2>. How many figs are left?",
    "Mrs. Diaz had $<20=20>.She spent $<7=7>.How much is left?",
    "Ada has <twenty-four=24> pins, <a hundred and five=105> nails and loses <nine=9>. How many?",
    "<Two thousand three hundred=2300> fans and <1.5 million=1500000> viewers buy <three dozen=36> flags. How many?",
    "She has <a dozen=12> eggs and <half a dozen=6> rolls. How many things is that?",
    "A town has <3=3> million people and gains <2=2> million. How many million people has it?",
    "Noor used <½=1/2> cup, <2¼=9/4> cups, <1 ¾=7/4>, <³⁄₈=3/8>, <1 1/2=3/2> and <2-1/3=7/3> cups. How many?",
    "Bo ate <two thirds=2/3> of a pie, <three-quarters=3/4> of a tart and <a fifth=1/5> of a cake. How much?",
    "Bo walks <two and a half=5/2> miles, then <half=1/2> of that, then <2 and 1/4=9/4> miles. How far?",
    "<Two=2> fifth graders have <3=3> quarters each. How many quarters is that?",
    "One day Al ate <one=1> fig of <9=9>, and each one was ripe. How many are left?",
    "Of <40=40> pupils <25 %=1/4> walk, <ten percent=1/10> ride and <5 per cent=1/20> run. How many?",
    "Of <90=90> figs <33 1/3%=1/3> rot, <12½ %=1/8> fall, <5‰=1/200> go and <two and a half percent=1/40> dry.",
    "The 3rd grade has <52=52> pupils, Grade 4 has <48=48> and the fifth has <7=7>, in Room 12. How many?",
    "A rope is <12=12>m long, a rug is <4=4>x<5=5> and <20=20>m². How long is it?",
    "Question 12: A jar has <18=18> sweets.\r\nJo eats <6=6>. How many are left? (2 marks)",
    "3) At 9:30 a.m. it is <-4=-4> degrees and it warms by <7=7>. What is the temperature?",
    "<3.5=7/2> kg of rice is shared by <７=7> people. How much does each get?",
    r"Jo has $<24=24>$ pens, sells $<\frac{3}{8}=3/8>$ and \(<25\%=1/4>\), and pays \$<5=5>. How many are left?",
    "一本书有<240=240>页，看了<3/8=3/8>，又看了<（1/4）=1/4>和<八分之一=1/8>，还剩多少页？",
    r"一袋米重$<2\dfrac{1}{2}=5/2>$千克，吃了<一又四分之三=7/4>千克，还剩几分之几？",
    "果园有<１２０=120>棵树，梨树占<７５％=3/4>，桃树占<百分之十二点五=1/8>，有多少棵？",
    "运来<三十六=36>袋米、<一百零五=105>袋面和<两千三百=2300>个蛋，吃了<八=8>袋，一共多少？",
    "一条路长<五=5>千米，修了<三千五百=3500>米，每天修<零点五=1/2>千米，要几天？",
    "上衣<200=200>元，打<八五折=17/20>出售，裤子<7折=7/10>，今年增产<二成五=1/4>，是多少元？",
    "學校買來<48=48>個籃球，平均分給<六=6>個班，每班分到多少個？",
    "菜地的面积是<48=48>m²，宽是<6=6>m，高<1．5=3/2>dm，长是多少米？",
    "三年级有<45=45>人，4年级（2）班有<52=52>人，第2天星期三来了<两=2>名，一共有多少人？",
    "一个三角形和一个四边形，底是<十二=12>厘米，吃了<一=1>个，用去<一半=1/2>，还剩多少？",
    "小李从第<1=1>层走到第<五=5>层用了<两个半=5/2>小时，每层用多少小时？",
    "工厂有<3万=30000>元，用去<5000=5000>元，还剩多少元？",
    "工厂有<30=30>万元，用去<5=5>万元，还剩多少万元？",
    "三、一组有<十二=12>，另一组有<八=8>，一共有多少？",
    "A mill has <one thousand, two hundred=1200> sacks and sells <five=5>. What is left?",
    "(2)每盒彩笔<12=12>元，买<5=5>盒要（　　）元。",
    "12、每支笔<3元5角=7/2>，买<4=4>支要____元",
    "A bag weighs <0,250=1/4> kg, a jug holds <1,5=3/2> liters, and a car costs <8.700,50=17401/2> euros. How much?",
    "Al has <-$20=-20>, owes RM<25=25>, and it is <minus five=-5> or <3 degrees below zero=-3>. <9=9> minus <4=4>?",
    "A firm earns $<1.5M=1500000>, $<200K=200000>, <3 lakh=300000> and <2 million 300 thousand=2300000>. How much?",
    "Jo has <two and a half dozen=30> eggs, <a dozen and a half=18> figs and <a quarter of a million=250000> ants.",
    "Jo walks <2 hours and a half=5/2>, rests <an hour and a half=3/2>, and buys <2=2> pies and <a half=1/2> gallon.",
    "Jo gives <half=1/2> away, <a tenth=1/10> to Bo and <a fifth=1/5> to a third friend.",
    "Jo had <20=20> figs. She <doubled=2> them, Al has <twice=2> as many, and Bo's are <halved=1/2>. How many?",
    "Jo paid <5 dollars 20 cents=26/5>, and $<3 and 5 cents=61/20>. How much?",
    "On day 1 <250=250> came. In Grade 4 <120=120> sing. Class 5B has <28=28>, and Shelf 2 holds <9=9>. How many?",
    "On March 3, at 7-Eleven, Jo bought <4=4> buns. In 2020 <350=350> people came. How many?",
    "1.2 Jo is <5th=5> in line, on page <12=12>, and each day <3=3> leave. How many?",
    "A farmer has <20=20> apples. He works a day, eats <an=1> apple and buys a box of <6=6>. How many apples are left?",
    "Jo has <a=1> cat, <2=2> dogs and <a=1> fish. How many pets has she?",
    "The ratio is <3=3>:<10=10>, or <2=2>:<3=3>:<4=4>. How many?",
    "电脑<1万2000=12000>元，车<15万3=153000>元，房<3万2千5百=32500>元，画<两万五=25000>元，地<1.5千万=15000000>元，书<伍仟=5000>元，多少元？",
    "去年用电<9.5=19/2>万亿千瓦时，今年多用<5000=1/2>亿千瓦时，今年用多少万亿千瓦时？",
    "某市有<1.2亿=12000>人，迁出<300=300>万人，还剩多少万人？",
    "笔<3块5=7/2>，本<两块五毛=5/2>，尺<1元零5分=21/20>，糖<5角6分=14/25>，他高<一米七五=7/4>，路长<一万五千=15000>米，多少？",
    "增产<三成半=7/20>，又<翻一番=2>，上衣<半价=1/2>出售，气温<零下5=-5>度，是去年的<两=2>倍，多少元？",
    "张三批发了<廿=20>箱，双十一卖了<三=3>箱，李四有<俩=2>，还有<2打=24>铅笔，一块三角形的地，多少？",
    "车上有<20=20>人，下去<两=2>人，两人一共吃了<一=1>个苹果，又买<5=5>个苹果，一本书有<240=240>页，有几个？",
    "用了<3=3>小时<20=20>分，比是<3=3>:<10=10>，<三=3>比<五=5>，把绳子对折，多少？",
    "①商店有<120=120>，<300=300>是另一个数，和是多少？",
]


def unmarked(marked):
    pieces = [piece.split(">") for piece in marked.split("<")]
    found = [piece[0].split("=") for piece in pieces[1:]]
    text = pieces[0][0] + "".join(typed + piece[1] for (typed, _), piece in zip(found, pieces[1:], strict=True))
    return text, [(typed, Fraction(value)) for typed, value in found]


def quantities(text):
    reading = read_typed(text)
    found = sorted((reading.spans[quantity.word], quantity.value) for quantity in reading.problem.quantities)
    return [(text[start:end], value) for (start, end), value in found]


@pytest.mark.parametrize("marked", MARKED)
def test_quantities_are_found_with_the_place_where_they_were_typed(marked):
    text, expected = unmarked(marked)
    assert quantities(text) == expected
    assert read_typed(text).doubtful == ()


@pytest.mark.parametrize(
    "marked",
    [
        "A bike costs €<1.250>. How much do 2 cost?",
        "Jo runs a <5k> every day. How far in 4 days?",
        "Jo buys <3 500> ml bottles. How many ml?",
        "Jo has <twenty five>-dollar bills. How much?",
        "Jo has <3 1/2>-pound bags. How many pounds?",
        "Jo scored <120,135,150> points. How many?",
        "The boxes weigh <100,200> and 300 grams. How much?",
        "Jo got <18/20> on a test. How many did she lose?",
        "Jo has <2 hundred and 50> figs. How many?",
        "Jo has 24 pens and gives <a quarter> to Al. How many are left?",
        "Jo has <3-5> figs and buys 2. How many?",
        "Jo has a <couple of> figs and buys 2. How many?",
        "Jo has <2O> figs and eats 2. How many?",
        "By <12/03/2021> Jo had 4 figs. How many?",
        "Jo has 9 figs and gives a <couple to> Al. How many?",
        "Jo is $<20> overdrawn and pays in $50. How much has she?",
        "Jo has a balance of ($<30>) and pays in $50. How much has she?",
        "The balance is $(<1,030.50>). Jo pays in $50. What is it now?",
        "一辆车<12>w，首付3万，还差多少元？",
        "小明有<1，200>元，用去300元，还剩多少元？",
        "有<三四>个梨，又买2个，有几个？",
        "有<二十>多个梨，又买2个，有几个？",
        "电脑<2万一>台，买3台要多少元？",
    ],
)
def test_what_has_two_readings_is_quoted(marked):
    typed = marked[marked.index("<") + 1 : marked.index(">")]
    assert read_typed(marked.replace("<", "").replace(">", "")).doubtful == (typed,)


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("It starts at 9:30 a.m. and ends at 3 pm. How long is it?", "9:30 15:00"),
        ("It starts at 11:30 and ends at 1:15. How long is it?", "11:30 13:15"),
        ("School starts at 8:00, and Jo leaves at 7:40. How long has she?", "8:00 7:40"),
        ("Buses go at 8 o'clock, noon, 14:05, half past two and quarter to 5.", "8:00 12:00 14:05 14:30 16:45"),
        ("Jo works from 2 to 5 p.m. and reads until midnight.", "14:00 17:00 24:00"),
        ("Jo left at 7.30 pm, Al at twenty-five to nine, and Bo at 6 in the evening.", "19:30 20:35 18:00"),
        ("上午8时30分出发，下午3点半到，晚上九点一刻睡觉。", "8:30 15:30 21:15"),
        ("小明11:30从家出发，1：05到校，用了多少分钟？", "11:30 13:05"),
    ],
)
def test_a_time_of_day_is_one_word_and_no_quantity(text, times):
    problem = read_typed(text).problem
    assert [time.text for time in problem.times] == times.split()
    assert [divmod(time.value, 60) for time in problem.times] == [
        tuple(map(int, one.split(":"))) for one in times.split()
    ]
    assert {problem.words[time.word] for time in problem.times} in ({"noon"}, {"时刻"})
    assert problem.quantities == ()


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("jo has 8 figs how many does she have", "jo has 8 figs. how many does she have?"),
        ("How many are left? Jo has 8 figs. She eats 2.", "Jo has 8 figs. She eats 2. How many are left?"),
        ("\ufeff7. Jo’s jar holds\xa018 figs.\r\nHow many??", "Jo's jar holds 18 figs. How many?"),
        ("Jo has 8 lbs. of figs. How many?", "Jo has 8 lbs of figs. How many?"),
        ("學校有 48 個球,分給6個班.每班幾個?", "学校有48个球，分给6个班。每班几个？"),
        ("学校有48个球 平均分给6个班 每班多少个", "学校有48个球，平均分给6个班，每班多少个？"),
        ("学校 有 48 个 球 ， 每班 多少 个 ？", "学校有48个球，每班多少个？"),
        ("原价200元，打八折，现价多少元？", "原价200元，按原价的80%出售，现价多少元？"),
    ],
)
def test_a_text_as_typed_reads_like_a_clean_one(typed, clean):
    assert read_typed(typed).problem == read_typed(clean).problem


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \u200b\n", "empty"),
        ("What is the capital of Peru?", "no numbers"),
        ("У Маши 5 яблок, она съела 2. Сколько осталось?", "language"),
        ("りんごが5個あります。2個食べました。残りは何個ですか。", "language"),
        ("Marie a 5 pommes et en mange 2. Combien en reste-t-il ?", "language"),
        ("Anna hat 5 Äpfel und isst 2. Wie viele hat sie noch?", "language"),
        ("The figure below shows a square of side 4. What is its area?", "figure"),
        ("如图，正方形的边长是4厘米，求阴影部分的面积。", "figure"),
        ("Jo has 5 figs. " * 300, "too long"),
        ("Jo has " + "5 and " * 50 + "how many?", "too many quantities"),
        ("Jo has 5" + ", and more" * 70 + ". How many?", "too many clauses"),
        ("Jo has 1/0 of a fig. How many?", "division by zero"),
        (f"Jo has {'9' * 200} million figs. How many?", "too large"),
    ],
)
def test_what_cannot_be_solved_is_refused_by_name(text, cause):
    with pytest.raises(TextError, match=cause):
        check_scope(read_typed(text))


@pytest.mark.parametrize(
    "text",
    [
        "There are 4 cups on the table and 3 in the picture frame box. How many cups are there?",
        "图书馆上图书课，A、B、C三个班借了45本，平均每班借多少本？",
        "五（1）班有40人，五（2）班有42人，一共有多少人？",
    ],
)
def test_problems_that_only_resemble_those_are_taken(text):
    reading = read_typed(text)
    check_scope(reading)
    assert asks_for_a_number(reading)


@pytest.mark.parametrize(
    "text", ["Jo has 5 figs and 3 pears.", "I am 5 and Al is 7. What is my name?", "他有5个梨，他叫什么？"]
)
def test_a_text_may_ask_for_no_number(text):
    assert not asks_for_a_number(read_typed(text))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("23*42+26=．", "zh"),
        ("Baker made 30 cakes, sold 12 cakes. Calculate remaining cakes.", "en"),
        ("3cm比5cm少？", "zh"),
        ("Tom有3个apple，吃了2个，还剩几个？", "zh"),
        ("小明 has 3 figs and eats 2．How many？", "en"),
    ],
)
def test_the_language_is_detected(text, language):
    assert read_typed(text).language == language
