import random
from fractions import Fraction

import pytest

from experiments.word_problems.editing import with_edits
from experiments.word_problems.reversal import every_reversal, reversal
from hms_dgl.expressions.templates import fill
from hms_dgl.expressions.tree import evaluate, to_infix
from hms_dgl.parsers.trees import NoParser
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.records import Record
from tests.support import batch_of, tiny_model, unparsed


def variants(text, equation, language):
    corpus = Corpus.build([Record("0", text, equation, "")], language, NoParser())
    examples = [with_edits(corpus, reversal, 1, random.Random(seed)).examples[0] for seed in range(12)]
    return {one.text: to_infix(fill(one.template, one.quantities)) for one in examples}


def test_english():
    assert variants("Ann has 5 figs , and eats 2 . How many are left ?", "5-2", "en") == {
        "and eats 2 . 3 are left , Ann has How many figs ?": "3 + 2",
        "Ann has 5 figs , 3 are left . and eats How many ?": "5 - 3",
    }


def test_chinese():
    assert variants("有 80 米 ， 用去 25% ， 剩 多少 米 ？", "80*(1-25%)", "zh") == {
        "用去 25% ， 剩 60 米 ， 有 多少 米 ？": "60 / (1 - 25%)",
        "有 80 米 ， 剩 60 米 ， 用去 百分之几 ？": "1 - 60 / 80",
    }


@pytest.mark.parametrize(
    ("text", "equation"),
    [
        ("Add 1 to 2 .", "1+2"),
        ("A side is 3 . How many tiles ?", "3*3"),
        ("Raise 2 to 3 . How much ?", "2^3"),
        ("Take 5 from 2 . How many ?", "2-5"),
    ],
)
def test_what_cannot_be_reversed_is_kept(text, equation):
    corpus = unparsed([(text, equation)])
    assert with_edits(corpus, reversal, 1, random.Random(0)) is corpus


def test_each_reversal_gives_a_quantity_of_its_original(sample):
    changed, originals = with_edits(sample, reversal, 0.5, random.Random(0)), {one.id: one for one in sample.examples}
    assert sorted(one.id for one in changed.examples) == sorted(originals)
    reversals = [one for one in changed.examples if one != originals[one.id]]
    assert Fraction(1, 5) < len(reversals) / len(sample) < Fraction(3, 5)
    for one in reversals:
        assert evaluate(fill(one.template, one.quantities)) == one.answer
        assert one.answer in [quantity.value for quantity in originals[one.id].quantities]
    model = tiny_model(sample)
    assert model(batch_of(model, changed)).max() < 100


def test_every_reversal_is_all_that_chance_can_make(varied):
    drawn = {one.text for seed in range(40) for one in with_edits(varied, reversal, 1, random.Random(seed)).examples}
    listed = {one.text for part in every_reversal(varied) for one in part.examples}
    assert listed
    assert listed == drawn - {one.text for one in varied.examples}


def test_an_implied_value_keeps_its_word_and_is_never_asked_for():
    corpus = unparsed([("A trip takes 3 weeks . How many days is it ?", "3*7")]).with_implied(["units"])
    (made,) = every_reversal(corpus)
    (example,), words = made.examples, made.problem(0).words
    assert [(words[one.word], one.value) for one in example.quantities] == [("21", 21), ("weeks", 7)]
    assert example.template == ("/", "#0", "#1")
