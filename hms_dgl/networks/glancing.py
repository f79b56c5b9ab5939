"""What the decoder looked at while it wrote an expression."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from hms_dgl.expressions.templates import Subtree, Template, places_of, subtrees_of
from hms_dgl.networks.protocols import Glance
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.indices import owners
from hms_dgl.search.network import Encoded, Vectors


class Inspected(Encoded, Protocol):
    def look(self, goal: Vectors, context: Vectors) -> list[Vectors]:
        """For a goal of the first problem: the words' weights and then, if there is a pointer, the gate."""


def glances(network: Inspected, problem: Corpus, generated: Sequence[str], template: Template) -> list[Glance]:
    """One for each symbol of the template, from a network that has read this one problem."""
    clause_of_word, found = owners(problem.graphs.clause_words.counts), []

    def visit(goal: Vectors, node: Subtree) -> Vectors:
        """Returns the subtree's embedding."""
        symbol, (_, context) = node.symbols[0], network.score(np.zeros(1, dtype=np.int64), goal)
        words, *gate = network.look(goal, context)
        clauses = np.bincount(clause_of_word, words)
        found.append(Glance(clauses.tolist(), words.tolist(), gate[0].item() if gate else None))
        places = places_of(symbol)
        embedding: Vectors = network.symbols[len(generated) + places[0] if places else generated.index(symbol)][None]
        if not node.children:
            return embedding
        left_goal, seed = network.split(goal, context, embedding)
        left = visit(left_goal, node.children[0])
        return network.merge(left, visit(network.right_goals(seed, left), node.children[1]), embedding)

    visit(network.goals, subtrees_of(template)[0])
    return found
