import pytest

from hms_dgl.errors import TextError
from hms_dgl.text.questions import questions_of

FIGS = "Jo has 8 figs and eats 3. How many are left?"


@pytest.mark.parametrize(
    ("options", "labels"),
    [
        (" A. 4 B. 5 C. 6", "ABC"),
        ("\n(a) 4\n(b) 5\n(c) 6", "abc"),
        ("\r\nA 4\r\nB 5\r\nC 6\r\n", "ABC"),
        ("\n1) 4\n2) 5\n3) 6", "123"),
        ("\nF. 4\nG. 5\nH. 6\nAnswer: ____", "FGH"),
        ("\nⒶ 4\nⒷ 5\nⒸ 6", "ABC"),
        ("\n○ 4\n○ 5\n○ 6", "123"),
        (" A) 4, B) 5, C) 6. Show your work.", "ABC"),
        (" (i) 4 (ii) 5 (iii) 6", ["i", "ii", "iii"]),
    ],
)
def test_options_are_found_in_their_usual_layouts(options, labels):
    (question,) = questions_of(FIGS + options)
    assert (question.text, question.options) == (FIGS, dict(zip(labels, "456", strict=True)))


@pytest.mark.parametrize(
    ("text", "story", "questions"),
    [
        (
            "Al has 5. Bo has 7. How many in all, how many more has Bo?",
            "Al has 5. Bo has 7. ",
            ["How many in all?", "how many more has Bo?"],
        ),
        (
            "A rug is 8 m by 5 m. Find its area and perimeter.",
            "A rug is 8 m by 5 m. Find its ",
            ["area?", "perimeter?"],
        ),
        ("A rug is 8 m by 5 m. Find (a) the area (b) the width", "A rug is 8 m by 5 m. Find the ", ["area", "width"]),
        (
            "Of 9, 4 are boys. How many boys and how many girls are there?",
            "Of 9, 4 are boys. ",
            ["How many boys are there?", "how many girls are there?"],
        ),
        (
            "A pen costs $3. How much do 4 pens cost? What about 9 pens?",
            "A pen costs $3. How much do ",
            ["4 pens cost?", "9 pens cost?"],
        ),
        (
            "Al has 9. a) He eats 2. How many now? b) He then eats 3. How many now?",
            "Al has 9. He eats 2. ",
            ["How many now?", "He then eats 3. How many now?"],
        ),
        (
            "Al has 9. How many are left if he eats 2? How many are left if he eats 3?",
            "Al has 9. How many are left if he eats ",
            ["2?", "3?"],
        ),
        (
            "1. Al has 9 and eats 2. How many now?\n2. Bo has 4 and gets 3. How many now?",
            "",
            ["Al has 9 and eats 2. How many now?", "Bo has 4 and gets 3. How many now?"],
        ),
        ("Work out: a) 3 + 4  b) 5 × 6", "Work out: ", ["3 + 4", "5 × 6"]),
        ("3米=（ ）厘米，2吨=（ ）千克", "", ["3米=（ ）厘米", "2吨=（ ）千克"]),
        ("长8厘米，宽5厘米，求它的周长和面积。", "长8厘米，宽5厘米，求它的", ["周长？", "面积？"]),
        ("和是40，甲是乙的3倍，甲、乙两数各是多少？", "和是40，甲是乙的3倍，", ["甲数是多少？", "乙数是多少？"]),
        ("有38个球，每5个装一盒，可以装几盒，还剩几个？", "有38个球，每5个装一盒", ["，可以装几盒？", "。还剩几个？"]),
        (
            "每支笔3元。(1)买4支要多少元？(2)付20元，应找回多少元？",
            "每支笔3元。买4支",
            ["要多少元？", "。付20元，应找回多少元？"],
        ),
        (
            "书有120页。①如果每天看10页，几天看完？②如果每天看15页，几天看完？",
            "书有120页。如果每天看",
            ["10页，几天看完？", "15页，几天看完？"],
        ),
    ],
)
def test_several_questions_are_the_story_with_each_in_turn(text, story, questions):
    found = questions_of(text)
    assert [one.text for one in found] == [story + question for question in questions]
    assert not any(one.doubt for one in found)


@pytest.mark.parametrize(
    "text",
    [
        "Plan A: $5 a month. Plan B: $8 a month. How much more does plan B cost?",
        "Jo wants to know how many figs she has. She had 8 and ate 3. How many are left?",
        "Solve the problem. Jo has $9 and spends $3. How much, in dollars, does she have left?",
        "A room is 5 m by 4 m. What is the sum of the length and width?",
        "Sam has 15 cards and Lee has 9. How many cards do Sam and Lee have in all?",
        "How many are left? Jo has 8 figs. She eats 2.",
        "五（1）班有40人，五（2）班有42人，一共有多少人？",
        "甲、乙从A、B两地出发，甲走了60米，乙走了40米，A、B两地相距多少米？",
        "把9米的木料锯成相等的几段，一共锯了2次，每段长多少米？",
        "小林问鱼有多重，妈妈说是3千克的2倍。鱼有多重？",
        "小灵在计算220-□*3时先算了减法，得130。正确的结果是多少？",
        "男生25人，女生20人，女生是男生的几分之几？",
    ],
)
def test_one_question_stays_as_it_is(text):
    assert [(one.text, one.options, one.doubt) for one in questions_of(text)] == [(text, {}, None)]


@pytest.mark.parametrize(
    ("question", "rest"),
    [
        (FIGS, " Explain what you did."),
        (FIGS, " How do you know?"),
        (FIGS, " Jo has ____ figs left."),
        ("有5个梨，又买了3个，一共有多少个？", "列式：______ 答：一共有____个。"),
    ],
)
def test_an_instruction_or_an_answer_line_is_no_question(question, rest):
    assert [(one.text, one.doubt) for one in questions_of(question + rest)] == [(question, None)]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Sam has 15 cards. Lee has 9. Who has more? How many more?", "other_question"),
        ("有20元，用去12元，还剩多少元？够买一支笔吗？", "other_question"),
        ("The sum of two numbers is 20 and their difference is 4. Find the two numbers.", "several_answers"),
        ("Sam and Lee have 30. Sam has 4 more than Lee. How many does each have?", "several_answers"),
        ("两组共30人，一组多4人，两组各有多少人？", "several_answers"),
        ("A pen costs $3. How much do 4 pens cost? How much change is there from $20?", "leans_on_earlier"),
    ],
)
def test_what_cannot_be_taken_apart_is_doubted(text, code):
    assert questions_of(text)[-1].doubt.code == code


def test_too_many_questions_are_refused():
    with pytest.raises(TextError, match="too many questions"):
        questions_of("Jo has 8 figs. " + "How many are there? " * 21)
