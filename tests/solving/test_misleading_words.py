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
        ("小雯有16支蜡笔，弄断3支，又丢了2支，现在一共有多少支？", 11),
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
}


@pytest.mark.parametrize("kind", STORIES)
def test_no_single_word_decides_the_operation(solver, kind):
    texts, answers = zip(*STORIES[kind], strict=True)
    assert tuple(solution.answer for solution in solver.solve_many(texts)) == answers
