import re

from hms_dgl.expressions.templates import constants_of
from hms_dgl.parsers.trees import NoParser
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.records import Record
from preprocess.english_mix import without_twins
from preprocess.generator.grammar import read_table
from preprocess.generator.stories import generate
from preprocess.generator.written import written


def test_every_situation_gives_problems_that_their_own_numbers_answer():
    records = list(generate(4000))
    assert {record.id.rpartition("-")[0] for record in records} == set(read_table("situations"))
    for example in Corpus.build(
        [*records, *written("training"), *written("validation")], "en", NoParser(), typed=True
    ).examples:
        assert not re.search(r"[{}<>\[\]#~|=]", example.text)
        assert example.answer > 0
        assert set(constants_of(example.template)) <= {"1", "2", "3", "4", "7"}, example.text


def test_a_seed_decides_the_problems():
    assert list(generate(20)) == list(generate(20)) != list(generate(20, seed=1))


def test_a_twin_is_left_out_however_it_is_spaced_or_numbered():
    theirs = [Record("a", "Seven red hens sit in Jo's barn, and 2 leave. How many stay?", "", "")]
    twin = Record("b", "12 red hens sit in Jo 's barn , and five leave . How many stay ?", "", "")
    other = Record("c", "A barn has 12 cows and 5 goats. How many animals is that?", "", "")
    assert without_twins([twin, other], theirs) == [other]
