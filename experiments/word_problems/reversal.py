"""Augmentation: give a problem its answer, and ask for one of its quantities.

    Ann has 5 figs , and eats 2 figs . How many figs are left ?       5 - 2
    Ann has 5 figs , 3 figs are left . and eats how many figs ?       5 - 3

The grammar suffers, but the same words now need another expression, so a model must find out what is asked.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from operator import itemgetter

from experiments.word_problems.editing import Clauses, Edited, Word, as_corpus, packed, quantities_in, unpacked
from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.linear import Side, Unknown, combine, solve
from hms_dgl.expressions.templates import Template, fold, places_of, slot
from hms_dgl.expressions.tree import Expression, Number, evaluate
from hms_dgl.problems.corpus import Corpus, Example
from hms_dgl.text.numerals import Kind, decimal_places, write_value
from hms_dgl.text.problem import Language, Quantity
from hms_dgl.text.reader import CLAUSE_ENDS

_CHINESE_FOR_KIND: dict[Kind, str] = {"fraction": "几分之几", "percent": "百分之几"}
_CHINESE_QUESTIONS = ("多少", "几", *_CHINESE_FOR_KIND.values())
_PART_SIZE = 5000


def reversal(corpus: Corpus, problem: int, chance: random.Random) -> Edited | None:
    return _reversed(corpus, problem, chance.choice)


def every_reversal(corpus: Corpus) -> Iterator[Corpus]:
    """All that `reversal` can make of these problems, in parts."""
    for start in range(0, len(corpus), _PART_SIZE):
        made = [
            found
            for problem in range(start, min(len(corpus), start + _PART_SIZE))
            for choice in range(len(_used_once(corpus.examples[problem])))
            if (found := _reversed(corpus, problem, itemgetter(choice)))
        ]
        if made:
            yield as_corpus(corpus.language, made)


def _used_once(example: Example) -> list[int]:
    template = example.template or ()
    alone = (places[0] for one in template if len(places := places_of(one)) == 1 and template.count(one) == 1)
    return [place for place in alone if not example.quantities[place].implied]


def _reversed(corpus: Corpus, problem: int, choose: Callable[[list[int]], int]) -> Edited | None:
    example, clauses = corpus.examples[problem], unpacked(corpus, problem)
    template, answer, single = example.template or (), example.answer, _used_once(example)
    question = _question_word(clauses[-1], corpus.language)
    if not (question and not question.quantity and single and answer and answer > 0):
        return None
    hidden = choose(single)
    wanted, stated = example.quantities[hidden], _as_quantity(answer, question.text)
    try:
        equation = _with_unknown(template, hidden, example)
        expression = solve(equation, Number(answer, slot(len(example.quantities))))
        if evaluate(expression) != wanted.value:
            return None
    except ExpressionError:
        return None
    question.text, question.quantity = stated.text, stated
    _ask_for(wanted, question, clauses, corpus.language)
    order = list(map((*example.quantities, stated).index, quantities_in(clauses)))
    return packed(replace(example, template=_renumbered(expression, order), answer=wanted.value), clauses)


def _question_word(clause: list[Word], language: Language) -> Word | None:
    if language == "zh":
        found = [word for word in clause if word.text in _CHINESE_QUESTIONS]
    else:
        found = [word for how, word in pairwise(clause) if how.text.lower() == "how" and word.text in ("many", "much")]
    return found[0] if len(found) == 1 else None


def _as_quantity(answer: Fraction, question: str) -> Quantity:
    if question == _CHINESE_FOR_KIND["percent"]:
        return Quantity(f"{write_value(answer * 100)}%", answer, "percent", -1)
    if question == _CHINESE_FOR_KIND["fraction"] or decimal_places(answer) is None:
        return Quantity(f"({answer})", answer, "fraction", -1)
    return Quantity(write_value(answer), answer, "integer" if answer.denominator == 1 else "decimal", -1)


def _ask_for(wanted: Quantity, old_question: Word, clauses: Clauses, language: Language) -> None:
    """Put question words in the quantity's place, and move its clause to the end, where the root goal is read."""
    clause, word = next((clause, word) for clause in clauses for word in clause if word.quantity is wanted)
    last, word.quantity = clauses[-1], None
    if language == "zh":
        word.text = _CHINESE_FOR_KIND.get(wanted.kind, "多少")
    else:
        how = last.pop(last.index(old_question) - 1)
        for other in last:
            other.head = how.head if other.head is how else other.head
        word.text, how.head = "many", word
        clause.insert(clause.index(word), how)
    clauses.append(clauses.pop(clauses.index(clause)))
    if {last[-1].text, clause[-1].text} <= CLAUSE_ENDS:
        last[-1].text, clause[-1].text = clause[-1].text, last[-1].text


def _with_unknown(template: Template, hidden: int, example: Example) -> Side:
    """Each number carries its symbol as its text."""

    def leaf(symbol: str) -> Side:
        if (places := places_of(symbol)) == [hidden]:
            return Unknown()
        return Number(example.quantities[places[0]].value if places else Fraction(symbol), symbol)

    return fold(template, leaf, combine)


def _renumbered(expression: Expression, numbers: list[int]) -> Template:
    if isinstance(expression, Number):
        places = places_of(expression.text)
        return (slot(*sorted(map(numbers.index, places))) if places else expression.text,)
    return (expression.operator, *_renumbered(expression.left, numbers), *_renumbered(expression.right, numbers))
