"""Take a problem's graph apart and put it together again, so that an edit needs no parser."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from hms_dgl.parsers.trees import ROOT, Tree
from hms_dgl.problems.corpus import Corpus, Example
from hms_dgl.problems.table import STRING_COLUMNS, GraphTable
from hms_dgl.text.problem import Language, Problem, Quantity


@dataclass(eq=False, slots=True)
class Word:
    text: str
    relation: str
    tag: str
    quantity: Quantity | None = None
    head: "Word | None" = None


Clauses = list[list[Word]]
Edited = tuple[Example, Problem, list[Tree]]
Edit = Callable[[Corpus, int, random.Random], Edited | None]


def with_edits(corpus: Corpus, edit: Edit, share: float, chance: random.Random) -> Corpus:
    """Edit about this share of the problems that allow it. Those come last."""
    tried = (problem for problem in range(len(corpus)) if chance.random() < share)
    made = {problem: found for problem in tried if (found := edit(corpus, problem, chance))}
    if not made:
        return corpus
    changed = as_corpus(corpus.language, made.values())
    return Corpus.join([corpus.select(np.setdiff1d(np.arange(len(corpus)), list(made))), changed])


def as_corpus(language: Language, made: Iterable[Edited]) -> Corpus:
    examples, problems, trees = zip(*made, strict=True)
    return Corpus(language, examples, GraphTable.build(problems, [tree for own in trees for tree in own]))


def unpacked(corpus: Corpus, problem: int) -> Clauses:
    graphs, rows = corpus.graphs, corpus.graphs.problem_words.run(problem)
    columns = ([graphs.strings[one] for one in graphs.words[name][rows].tolist()] for name in STRING_COLUMNS)
    words = [Word(text, relation, tag) for text, relation, tag in zip(*columns, strict=True)]
    for quantity in corpus.examples[problem].quantities:
        words[quantity.word].quantity = quantity
    for word, head in zip(words, graphs.words["head"][rows].tolist(), strict=True):
        word.head = None if head == ROOT else words[head]
    rest, sizes = iter(words), graphs.clause_words.counts[graphs.problem_clauses.run(problem)]
    return [list(islice(rest, size)) for size in sizes.tolist()]


def quantities_in(clauses: Clauses) -> dict[Quantity, int]:
    """With their words' places: the stated ones in order, and then the implied."""
    words = (word for clause in clauses for word in clause)
    found = [(word.quantity, place) for place, word in enumerate(words) if word.quantity]
    return dict(sorted(found, key=lambda pair: bool(pair[0].implied)))


def packed(example: Example, clauses: Clauses) -> Edited:
    """The example gets these clauses' text and quantities."""
    quantities = tuple(replace(quantity, word=place) for quantity, place in quantities_in(clauses).items())
    problem = Problem(
        tuple(tuple(word.text for word in clause) for clause in clauses),
        tuple(quantity for quantity in quantities if not quantity.implied),
    )
    changed = replace(example, text=" ".join(problem.words), quantities=quantities, implied=())
    return changed, problem, list(map(_tree, clauses))


def _tree(clause: list[Word]) -> Tree:
    heads = tuple(clause.index(word.head) if word.head else ROOT for word in clause)
    return Tree(heads, tuple(word.relation for word in clause), tuple(word.tag for word in clause)).repaired()
