"""How a problem was read and its expression written, as the page and `Solution.plot` draw it."""

from collections.abc import Sequence
from dataclasses import dataclass

from hms_dgl.expressions.alignment import to_template
from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.templates import Subtree, Template, fill, places_of, subtrees_of
from hms_dgl.expressions.tree import Expression, evaluate, to_infix
from hms_dgl.networks.protocols import Glance
from hms_dgl.parsers.trees import ROOT
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.indices import owners
from hms_dgl.problems.table import NO_QUANTITY
from hms_dgl.text.numerals import write_value
from hms_dgl.text.problem import Quantity
from hms_dgl.text.sums import Numeral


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
    sign: str  # the symbol as people write it: × for *


@dataclass(frozen=True)
class Explanation:
    parser: str
    words: list[Word]
    nodes: list[Node]  # in prefix order


def explain(problem: Corpus, template: Template, attention: Sequence[Glance | None], parser: str) -> Explanation:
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
    return Explanation(parser, words, _nodes(template, quantities, attention))


def explain_sum(text: str, numerals: Sequence[Numeral], expression: Expression) -> Explanation:
    """Of what was computed exactly: its words as one clause, and its tree with no attention."""
    words, quantities, done = list[Word](), list[Quantity](), 0
    for written, value, (start, end) in numerals:
        words += [Word(word, 0, None, "", False) for word in text[done:start].split()]
        quantities.append(Quantity(written, value, "fraction" if "/" in written else "decimal", len(words)))
        words.append(Word(text[start:end], 0, None, "", True))
        done = end
    words += [Word(word, 0, None, "", False) for word in text[done:].split()]
    template = to_template(expression, quantities)
    return Explanation("none", words, _nodes(template, quantities, [None] * len(template)))


def _nodes(template: Template, quantities: Sequence[Quantity], attention: Sequence[Glance | None]) -> list[Node]:
    nodes: list[Node] = []

    def add(node: Subtree, parent: int | None, depth: int, first_column: int) -> None:
        subtree, places = fill(node.symbols, quantities), places_of(node.symbols[0])
        column = first_column + (len(node.children[0].symbols) if node.children else 0)
        symbol = node.symbols[0] if node.children else to_infix(subtree)
        source = quantities[places[0]].word if places else None
        sign, value = (node.children and OPERATORS[symbol].sign) or symbol, write_value(evaluate(subtree))
        nodes.append(Node(symbol, value, parent, depth, column, source, attention[node.place], sign))
        for child, start in zip(node.children, (first_column, column + 1), strict=False):
            add(child, node.place, depth + 1, start)

    add(subtrees_of(template)[0], None, 0, 0)
    return nodes
