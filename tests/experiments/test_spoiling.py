import math
import random

from experiments.missing_facts import without_a_fact
from experiments.word_problems.editing import with_edits
from experiments.word_problems.spoiling import spoiled
from hms_dgl.expressions.templates import NO_ANSWER
from hms_dgl.problems.records import Record
from tests.support import batch_of, tiny_model, unparsed


def test_a_problem_loses_a_needed_fact_or_gets_another_question():
    corpus = unparsed([("Al is 9 . He has 5 figs . He eats 2 . What is left ?", "5-2"), ("Go 3 . How far ?", "3")])
    drawn = [one for seed in range(99) for one in with_edits(corpus, spoiled, 1, random.Random(seed)).examples]
    assert {one.text for one in drawn if one.template == (NO_ANSWER,) and one.answer is None} == {
        "Al is 9 . He eats 2 . What is left ?",
        "Al is 9 . He has 5 figs . What is left ?",
        "Al is 9 . He has 5 figs . He eats 2 . How far ?",
        "Go 3 . What is left ?",
    }


def test_no_answer_takes_probability_and_is_never_written():
    corpus = unparsed([("Take 5 and 2 .", "5-2")])
    model = tiny_model(corpus, abstains=True, beam=100, max_symbols=1, operators="")
    (beam,) = model.predict(batch_of(model, corpus, targets=False))
    assert {one.template for one in beam} == {("#0",), ("#1",)}
    assert sum(math.exp(one.log_probability) for one in beam) < 0.95


def test_a_typed_text_loses_the_clause_of_a_needed_number():
    record = Record("", "Al is 9. He has five figs, and eats 2. How many are left?", "5-2", "3")
    assert {without_a_fact(record, "en", random.Random(seed)) for seed in range(20)} == {
        "Al is 9. and eats 2. How many are left?",
        "Al is 9. He has five figs, How many are left?",
    }
