"""The bundled models follow the story, where one of its words would suggest another operation."""

import pytest

STORIES = {
    "a gain before `left`": [
        ("A florist has 48 tulips. She sells 19 and a van brings 12. How many tulips are left?", 41),
        ("A jug has 900 ml of juice. Pia pours out 350 ml and adds 200 ml. How much juice is left in the jug?", 750),
        ("A bakery made 5 trays of 12 buns. It sold 40 and baked 18 more. How many buns are left?", 38),
        ("花店有48枝玫瑰，卖出19枝，又送来12枝，还剩多少枝？", 41),
        ("小红有20张纸，用了6张，又买了4张，还剩几张？", 18),
    ],
    "losses before `in total`": [
        ("Wen has 16 crayons. She breaks 3 and loses 2. How many crayons does she have in total?", 11),
    ],
    "`more` of a loss": [
        ("A rope is 50 m long. Al cuts off 12 m and then 8 m more. How much is left?", 30),
        ("一根绳子长50米，用去12米，又用去8米，还剩多少米？", 30),
    ],
    "buying that lowers the amount": [
        ("A shop has 70 balloons. Al buys 12 and Bo buys 9 more. How many are left in the shop?", 49),
        ("小红有20元，用了6元，又买了4元的本子，还剩几元？", 10),
        ("王阿姨有90元，先买了35元的菜，又买了18元的水果，还剩多少元？", 37),
    ],
    "one thing or person of two": [
        ("There are 9 cows and 14 goats in a field. 5 goats wander off. How many cows are left?", 9),
        ("Tim is 9. He is 4 years older than his sister. How old was she 2 years ago?", 3),
        ("有8个苹果和6个梨，吃了2个梨，还剩几个梨？", 4),
    ],
    "who gives to whom": [
        ("奶奶有40个桃子，卖了12个，又给了小刚5个，还剩几个？", 23),
        ("爷爷钓了15条鱼，吃了3条，又给了王叔叔4条，还剩几条？", 8),
        ("小军有35张邮票，丢了4张，弟弟又给了他9张，还剩多少张？", 40),
    ],
    "a fact that is denied": [
        ("There are 30 pupils in a class. 12 are not boys. How many are girls?", 12),
        ("A club has 28 members. 9 are not adults. How many are adults?", 19),
        ("Of 25 pupils, 4 did not come to school. How many pupils were absent?", 4),
        ("Bo had 18 cookies. He did not eat 5 of them. How many cookies are left?", 5),
        ("班里有30人，其中12人不是男生，女生有多少人？", 12),
        ("50名学生中60%不是走路上学的，走路上学的有多少人？", 20),
    ],
    "one more or one less": [
        ("There are 8 posts in a row, 3 m apart. How far is it from the first post to the last?", 21),
        ("Al reads from page 12 to page 30. How many pages does he read?", 19),
        ("一根钢管锯成4段，每锯一次要5元，一共要多少元？", 15),
    ],
    "an amount that does not grow with the count": [
        ("4 workers build a wall in 12 days. How many days do 6 workers need?", 8),
        ("1个人唱一首歌要4分钟，6个人合唱这首歌要几分钟？", 4),
    ],
}
# The models may miss these, but then they must not be sure.
HARDER = [
    ("60% of 50 pupils do not walk to school. How many pupils walk?", 20),
    ("A log is sawn into 6 pieces. Each cut takes 3 minutes. How many minutes does it take?", 15),
    ("A pipe is cut into 4 pieces. Each cut costs $5. What is the total cost?", 15),
    ("There are 5 people in front of Al in a line and 7 behind him. How many people are in the line?", 13),
    ("One egg takes 5 minutes to boil. How many minutes do 3 eggs take in the same pot?", 5),
    ("3 children walk to school together in 15 minutes. How many minutes does each child walk?", 15),
    ("煮1个鸡蛋要5分钟，同时煮3个鸡蛋要几分钟？", 5),
]


@pytest.mark.parametrize("kind", STORIES)
def test_no_single_word_decides_the_operation(solver, kind):
    texts, answers = zip(*STORIES[kind], strict=True)
    assert tuple(solution.answer for solution in solver.solve_many(texts)) == answers


@pytest.mark.parametrize(("text", "answer"), HARDER)
def test_a_misleading_story_is_right_or_unsure(solver, text, answer):
    solution = solver.solve(text)
    assert solution.answer == answer or solution.status == "unsure"


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("小雯有16支蜡笔，弄断3支，又丢了2支，现在一共有多少支？", "弄断"),
        ("小雯有26支蜡笔，弄断3支，又弄断2支，现在一共有多少支？", "弄断"),
        ("苗圃里有52棵树苗，育出了3棵，又卖了5棵，还剩多少棵？", "育出"),
        ("Omar has 22 balloons. He snags 6 and then loses 5. How many balloons are there in all now?", "snags"),
        ("A baker made 30 muffins. The twins gobbled up 7. How many muffins are there in all now?", "gobbled"),
        ("A shop has 40 roses. Then 6 of them shrivel. How many roses are there in all now?", "shrivel"),
    ],
)
def test_a_guess_at_a_rare_verb_is_unsure(solver, text, word):
    solution = solver.solve(text)
    assert (solution.status, solution.reason_code) == ("unsure", "rare_word")
    assert f"'{word}'" in solution.reason


@pytest.mark.parametrize(
    "text",
    [
        "Zephyrine has 16 crayons. She loses 3. How many crayons are left?",
        "Omar has 16 doohickeys in a box. He gives 3 doohickeys to his sister. How many are left in the box?",
        "Omar has 4 bags. Each holds 6 doohickeys. How many are there in all?",
    ],
    ids=["beside the first number", "in the rest of the text too", "beside a factor"],
)
def test_a_rare_word_that_tells_of_no_change_is_no_doubt(solver, text):
    assert solver.solve(text).reason_code in (None, "low_confidence")
