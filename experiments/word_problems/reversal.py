"""Augmentation: give a problem its answer, and ask for one of its quantities.

    Ann has 5 figs , and eats 2 figs . How many figs are left ?       5 - 2
    Ann has 5 figs , 3 figs are left . and eats how many figs ?       5 - 3

The grammar suffers, but the same words now need another expression, so a model must find out what is asked.
This edits the graph, and parses nothing.
"""

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, pairwise
from operator import itemgetter

import numpy as np

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.linear import Side, Unknown, combine, solve
from hms_dgl.expressions.templates import Template, fold, places_of, slot
from hms_dgl.expressions.tree import Expression, Number, evaluate
from hms_dgl.parsers.trees import ROOT, Tree
from hms_dgl.problems.corpus import Corpus, Example
from hms_dgl.problems.table import NO_QUANTITY, STRING_COLUMNS, GraphTable
from hms_dgl.text.numerals import Kind, decimal_places, write_value
from hms_dgl.text.problem import Language, Problem, Quantity
from hms_dgl.text.reader import CLAUSE_ENDS

_CHINESE_FOR_KIND: dict[Kind, str] = {"fraction": "几分之几", "percent": "百分之几"}
_CHINESE_QUESTIONS = ("多少", "几", *_CHINESE_FOR_KIND.values())
_PART_SIZE = 5000


@dataclass(eq=False, slots=True)
class _Word:
    text: str
    relation: str
    tag: str
    number: int  # which of the original's quantities it is; the answer comes after them
    head: "_Word | None" = None


_Clauses = list[list[_Word]]
_Reversal = tuple[Example, Problem, list[Tree]]


def with_reversals(corpus: Corpus, share: float, chance: random.Random) -> Corpus:
    """Reverse about this share of the problems that allow it. Those come last."""
    tried = (problem for problem in range(len(corpus)) if chance.random() < share)
    made = {problem: found for problem in tried if (found := _reversed(corpus, problem, chance.choice))}
    if not made:
        return corpus
    changed = _as_corpus(corpus.language, made.values())
    return Corpus.join([corpus.select(np.setdiff1d(np.arange(len(corpus)), list(made))), changed])


def every_reversal(corpus: Corpus) -> Iterator[Corpus]:
    """All that `with_reversals` can make of these problems, in parts."""
    for start in range(0, len(corpus), _PART_SIZE):
        made = [
            found
            for problem in range(start, min(len(corpus), start + _PART_SIZE))
            for choice in range(len(_used_once(corpus.examples[problem])))
            if (found := _reversed(corpus, problem, itemgetter(choice)))
        ]
        if made:
            yield _as_corpus(corpus.language, made)


def _as_corpus(language: Language, made: Iterable[_Reversal]) -> Corpus:
    examples, problems, trees = zip(*made, strict=True)
    return Corpus(language, examples, GraphTable.build(problems, [tree for own in trees for tree in own]))


def _used_once(example: Example) -> list[int]:
    template = example.template or ()
    alone = (places[0] for one in template if len(places := places_of(one)) == 1 and template.count(one) == 1)
    return [place for place in alone if not example.quantities[place].implied]


def _reversed(corpus: Corpus, problem: int, choose: Callable[[list[int]], int]) -> _Reversal | None:
    example, clauses = corpus.examples[problem], _unpacked(corpus, problem)
    template, answer, single = example.template or (), example.answer, _used_once(example)
    question = _question_word(clauses[-1], corpus.language)
    if not (question and question.number == NO_QUANTITY and single and answer and answer > 0):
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
    question.text, question.number = stated.text, len(example.quantities)
    _ask_for(hidden, wanted.kind, question, clauses, corpus.language)
    words = [word for clause in clauses for word in clause]
    known = *example.quantities, stated
    numbers = {word.number: place for place, word in enumerate(words) if word.number != NO_QUANTITY}
    order = sorted(numbers, key=lambda number: bool(known[number].implied))
    quantities = tuple(replace(known[number], word=numbers[number]) for number in order)
    text, template = " ".join(word.text for word in words), _renumbered(expression, order)
    changed = replace(example, text=text, quantities=quantities, template=template, answer=wanted.value, implied=())
    texts = tuple(tuple(word.text for word in clause) for clause in clauses)
    return changed, Problem(texts, tuple(one for one in quantities if not one.implied)), list(map(_tree, clauses))


def _question_word(clause: list[_Word], language: Language) -> _Word | None:
    if language == "zh":
        found = [word for word in clause if word.text in _CHINESE_QUESTIONS]
    else:
        found = [word for how, word in pairwise(clause) if how.text.lower() == "how" and word.text in ("many", "much")]
    return found[0] if len(found) == 1 else None


def _as_quantity(answer: Fraction, question: str) -> Quantity:
    if question == _CHINESE_FOR_KIND["percent"]:
        return Quantity(f"{write_value(answer * 100)}%", answer, "percent", 0)
    if question == _CHINESE_FOR_KIND["fraction"] or decimal_places(answer) is None:
        return Quantity(f"({answer})", answer, "fraction", 0)
    return Quantity(write_value(answer), answer, "integer" if answer.denominator == 1 else "decimal", 0)


def _ask_for(hidden: int, kind: Kind, old_question: _Word, clauses: _Clauses, language: Language) -> None:
    """Put question words in the quantity's place, and move its clause to the end, where the root goal is read."""
    clause, word = next((clause, word) for clause in clauses for word in clause if word.number == hidden)
    last, word.number = clauses[-1], NO_QUANTITY
    if language == "zh":
        word.text = _CHINESE_FOR_KIND.get(kind, "多少")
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


def _unpacked(corpus: Corpus, problem: int) -> _Clauses:
    graphs, rows = corpus.graphs, corpus.graphs.problem_words.run(problem)
    columns = ([graphs.strings[one] for one in graphs.words[name][rows].tolist()] for name in STRING_COLUMNS)
    words = [_Word(text, relation, tag, NO_QUANTITY) for text, relation, tag in zip(*columns, strict=True)]
    for number, quantity in enumerate(corpus.examples[problem].quantities):
        words[quantity.word].number = number
    for word, head in zip(words, graphs.words["head"][rows].tolist(), strict=True):
        word.head = None if head == ROOT else words[head]
    rest = iter(words)
    return [
        list(islice(rest, count)) for count in graphs.clause_words.counts[graphs.problem_clauses.run(problem)].tolist()
    ]


def _tree(clause: list[_Word]) -> Tree:
    heads = tuple(clause.index(word.head) if word.head else ROOT for word in clause)
    return Tree(heads, tuple(word.relation for word in clause), tuple(word.tag for word in clause)).repaired()
