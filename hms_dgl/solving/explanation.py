"""How a problem was read and its expression written, as the page and `Solution.plot` draw it."""

from dataclasses import dataclass

from hms_dgl.expressions.templates import Template, fill, places_of
from hms_dgl.expressions.tree import OPERATORS, evaluate, to_infix
from hms_dgl.models.base import Model
from hms_dgl.models.ensemble import Ensemble
from hms_dgl.models.hms import Hms
from hms_dgl.models.inspection import Glance, glances
from hms_dgl.parsers.trees import ROOT
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.indices import owners
from hms_dgl.problems.table import NO_QUANTITY
from hms_dgl.text.numerals import write_value


@dataclass(frozen=True)
class Word:
    text: str  # as the model read it
    clause: int
    head: int | None  # among all the words; None for a clause's root
    relation: str
    is_quantity: bool


@dataclass(frozen=True)
class Node:
    symbol: str
    value: str  # of its subtree
    parent: int | None
    depth: int
    column: int  # its place in infix order
    copied_from: int | None  # a word; None if the symbol was generated
    attention: Glance | None  # None from a model that is not HMS


@dataclass(frozen=True)
class Explanation:
    parser: str
    words: list[Word]
    nodes: list[Node]  # in prefix order


def explain(model: Model, problem: Corpus, template: Template, parser: str) -> Explanation:
    """An ensemble shows its first member's attention."""
    graphs, quantities = problem.graphs, problem.examples[0].quantities
    columns = (graphs.words[name].tolist() for name in ("word", "head", "relation", "quantity"))
    words = [
        Word(
            graphs.strings[word],
            clause,
            None if head == ROOT else head,
            graphs.strings[relation],
            number != NO_QUANTITY,
        )
        for clause, word, head, relation, number in zip(
            owners(graphs.clause_words.counts).tolist(), *columns, strict=True
        )
    ]
    member = model.members[0] if isinstance(model, Ensemble) else model
    attention = glances(member, problem, template) if isinstance(member, Hms) else [None] * len(template)
    nodes: list[Node] = []

    def add(parent: int | None, depth: int, first_column: int) -> None:
        place = len(nodes)
        subtree, places = fill(template[place:], quantities), places_of(template[place])
        is_operator = template[place] in OPERATORS
        column = first_column + (_size(template[place + 1 :]) if is_operator else 0)
        symbol = template[place] if is_operator else to_infix(subtree)
        source = quantities[places[0]].word if places else None
        nodes.append(Node(symbol, write_value(evaluate(subtree)), parent, depth, column, source, attention[place]))
        if is_operator:
            add(place, depth + 1, first_column)
            add(place, depth + 1, column + 1)

    add(None, 0, 0)
    return Explanation(parser, words, nodes)


def _size(symbols: Template) -> int:
    """Of the subtree that these symbols start with."""
    size, gaps = 0, 1
    while gaps:
        size, gaps = size + 1, gaps + (1 if symbols[size] in OPERATORS else -1)
    return size
