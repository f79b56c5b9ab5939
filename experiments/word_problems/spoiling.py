"""Problems with no answer, from which a model and its confidence learn to doubt.

Ann has 5 figs . She eats 2 . How many are left ?

a fact removed          Ann has 5 figs . How many are left ?
the question swapped    Ann has 5 figs . She eats 2 . How far is it ?
"""

import random
from dataclasses import replace

from experiments.word_problems.editing import Clauses, Edited, packed, unpacked
from hms_dgl.expressions.templates import NO_ANSWER, places_of
from hms_dgl.problems.corpus import Corpus

_SWAPPED_SHARE = 0.2


def spoiled(corpus: Corpus, problem: int, chance: random.Random) -> Edited | None:
    example, clauses = corpus.examples[problem], unpacked(corpus, problem)
    if chance.random() < _SWAPPED_SHARE:
        question = unpacked(corpus, chance.randrange(len(corpus)))[-1]
        if any(word.quantity for word in question) or len(clauses) < 2:
            return None
        if [word.text for word in question] == [word.text for word in clauses[-1]]:
            return None
        clauses[-1] = question
    elif needed := clauses_needed(corpus, problem, clauses):
        del clauses[chance.choice(needed)]
    else:
        return None
    if all(not word.quantity or word.quantity.implied for clause in clauses for word in clause):
        return None  # the solver refuses such a text unread
    return packed(replace(example, template=(NO_ANSWER,), answer=None), clauses)


def clauses_needed(corpus: Corpus, problem: int, clauses: Clauses) -> list[int]:
    """Those before the question that alone state a number of the equation."""
    example = corpus.examples[problem]
    alone = {example.quantities[own[0]] for one in example.template or () if len(own := places_of(one)) == 1}
    stated = {quantity for quantity in alone if not quantity.implied}
    return [place for place, clause in enumerate(clauses[:-1]) if any(word.quantity in stated for word in clause)]
