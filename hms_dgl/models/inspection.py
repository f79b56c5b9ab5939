"""What the decoder looks at for one goal."""

import torch
from torch import Tensor

from hms_dgl.models.decoder import Decoder, Memory
from hms_dgl.ops.attention import edge_softmax
from hms_dgl.problems.levels import GoalEdges


def look(decoder: Decoder, memory: Memory, edges: GoalEdges, goal: Tensor, context: Tensor) -> list[Tensor]:
    """Each word's part in the context (Eq. 15-16) and then, from a decoder with a pointer, the gate (Eq. 17)."""
    scores = decoder.word_score(edges.words_to_goals, goal, memory.word_keys)
    if decoder.clause_score:
        clauses = edge_softmax(edges.pairs, decoder.clause_score(edges.clauses, goal, memory.clause_keys))
        words = edge_softmax(edges.words, scores) * clauses[edges.words.targets]
    else:
        words = scores.softmax(0)
    return [words, decoder.gate(torch.cat([goal, context], dim=1)).sigmoid()] if decoder.gate else [words]
