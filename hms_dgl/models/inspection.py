"""What the decoder looked at while it wrote an expression."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from hms_dgl.expressions.templates import Template, places_of
from hms_dgl.expressions.tree import OPERATORS
from hms_dgl.models.hms import Hms
from hms_dgl.ops.attention import edge_softmax
from hms_dgl.problems.corpus import Corpus


@dataclass(frozen=True)
class Glance:
    """At one node."""

    clauses: list[float]  # Eq. 15; they sum to 1
    words: list[float]  # Eq. 16, times the clause's weight; they sum to 1
    gate: float | None  # Eq. 17: the chance of generating rather than copying; None with no pointer


@torch.no_grad()
def glances(model: Hms, problem: Corpus, template: Template) -> list[Glance]:
    """One for each symbol of the template."""
    batch, decoder = model.batch(problem, targets=False), model.decoder
    memory, layout = model.encode(batch), batch.layout
    edges, clause_of_word = layout.membership.goal_edges(np.zeros(1, dtype=np.int64)), layout.clause_words.targets
    found = []

    def visit(goal: Tensor, symbols: Iterator[str]) -> Tensor:
        """Returns the subtree's embedding."""
        symbol, context = next(symbols), decoder.contexts(memory, edges, goal)
        scores = decoder.word_score(edges.words_to_goals, goal, memory.word_keys)
        if decoder.clause_score:
            clauses = edge_softmax(edges.pairs, decoder.clause_score(edges.clauses, goal, memory.clause_keys))
            words = edge_softmax(edges.words, scores) * clauses[clause_of_word]
        else:
            words = scores.softmax(0)
        gate = decoder.gate(torch.cat([goal, context], dim=1)).sigmoid().item() if decoder.gate else None
        found.append(Glance(torch.bincount(clause_of_word, words).tolist(), words.tolist(), gate))
        places = places_of(symbol)
        embedding = memory.symbols[len(model.generated) + places[0] if places else model.generated.index(symbol)][None]
        if symbol not in OPERATORS:
            return embedding
        tree = decoder.decomposition
        left_goal, seed = tree.split(goal, context, embedding)
        left = visit(left_goal, symbols)
        return tree.subtrees(left, visit(tree.right_goals(seed, left), symbols), embedding)

    visit(memory.encoding.goals, iter(template))
    return found
