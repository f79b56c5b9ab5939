"""What the decoder looked at while it wrote an expression."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from hms_dgl.expressions.templates import Subtree, Template, places_of, subtrees_of
from hms_dgl.graph.layout import Layout
from hms_dgl.models.decoder import Decoder, Memory
from hms_dgl.networks.protocols import Glance
from hms_dgl.ops.attention import edge_softmax
from hms_dgl.ops.transfer import as_tensors


def glances(
    decoder: Decoder, memory: Memory, layout: Layout, generated: Sequence[str], template: Template
) -> list[Glance]:
    """One for each symbol of the template, in a batch of one problem."""
    edges = as_tensors(layout.membership.goal_edges(np.zeros(1, dtype=np.int64)))
    clause_of_word, found = layout.clause_words.targets, []

    def visit(goal: Tensor, node: Subtree) -> Tensor:
        """Returns the subtree's embedding."""
        symbol, context = node.symbols[0], decoder.contexts(memory, edges, goal)
        scores = decoder.word_score(edges.words_to_goals, goal, memory.word_keys)
        if decoder.clause_score:
            clauses = edge_softmax(edges.pairs, decoder.clause_score(edges.clauses, goal, memory.clause_keys))
            words = edge_softmax(edges.words, scores) * clauses[clause_of_word]
        else:
            words = scores.softmax(0)
        gate = decoder.gate(torch.cat([goal, context], dim=1)).sigmoid().item() if decoder.gate else None
        found.append(Glance(torch.bincount(clause_of_word, words).tolist(), words.tolist(), gate))
        places = places_of(symbol)
        embedding = memory.symbols[len(generated) + places[0] if places else generated.index(symbol)][None]
        if not node.children:
            return embedding
        tree = decoder.decomposition
        left_goal, seed = tree.split(goal, context, embedding)
        left = visit(left_goal, node.children[0])
        return tree.subtrees(left, visit(tree.right_goals(seed, left), node.children[1]), embedding)

    visit(memory.encoding.goals, subtrees_of(template)[0])
    return found
