import re

from hms_dgl.expressions.templates import constants_of
from hms_dgl.parsers.trees import NoParser
from hms_dgl.problems.corpus import Corpus
from preprocess.generator.grammar import read_table
from preprocess.generator.stories import generate


def test_every_situation_gives_problems_that_their_own_numbers_answer():
    records = list(generate(2500))
    assert {record.id.rpartition("-")[0] for record in records} == set(read_table("situations"))
    for example in Corpus.build(records, "en", NoParser(), typed=True).examples:
        assert not re.search(r"[{}<>\[\]#~|=]", example.text)
        assert example.answer > 0
        assert set(constants_of(example.template)) <= {"1", "2", "3", "4", "7"}, example.text


def test_a_seed_decides_the_problems():
    assert list(generate(20)) == list(generate(20)) != list(generate(20, seed=1))
