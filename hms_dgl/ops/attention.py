"""The one operation behind every attention in HMS: score each edge, softmax over a node's edges, sum the sources."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from hms_dgl.graph.backend import dgl
from hms_dgl.ops.arithmetic import current_pass
from hms_dgl.ops.edge_loops import Attend, EdgeScores
from hms_dgl.ops.linear import Linear
from hms_dgl.ops.traced import is_exporting, sums_by_target
from hms_dgl.problems.edges import Edges


def attend(edges: Edges, scores: Tensor, values: Tensor) -> Tensor:  # (edges,), (sources, width) -> (targets, width)
    if is_exporting() or not values.is_cpu:
        return sums_by_target(edges, edge_softmax(edges, scores)[:, None] * values.index_select(0, edges.sources))
    if current_pass().arithmetic.kernels == "dgl":
        block = _block(edges)
        summed: Tensor = dgl.ops.u_mul_e_sum(block, values, dgl.ops.edge_softmax(block, scores[:, None]))
        return summed
    twin: Tensor = Attend.apply(scores, values, edges)
    return twin


def _block(edges: Edges) -> dgl.DGLGraph:
    return dgl.create_block((edges.sources, edges.targets), edges.source_count, edges.target_count)


def edge_softmax(edges: Edges, scores: Tensor) -> Tensor:
    peaks = scores.new_full(edges.starts.shape, -math.inf).scatter_reduce(0, edges.targets, scores.detach(), "amax")
    weights = (scores - peaks.index_select(0, edges.targets)).exp()
    totals = torch.zeros_like(peaks).scatter_add(0, edges.targets, weights)
    return weights / totals.index_select(0, edges.targets)


def relu_(values: Tensor, leak: float) -> Tensor:
    return functional.leaky_relu_(values, leak) if leak else values.relu_()


class Score(nn.Module):
    """`w . ReLU(W [query, source] + b)` for each edge.

    `W[q, s]` is `Wq q + Ws s`. Each node is projected once, and an edge costs an add, a ReLU and a dot product.
    """

    def __init__(self, query_width: int, hidden: int, leak: float = 0.0) -> None:
        super().__init__()
        self.leak = leak
        self.query = Linear(query_width, hidden, fan_in=query_width + hidden)
        self.key = Linear(hidden, hidden, bias=False, fan_in=query_width + hidden)
        self.vector = nn.Parameter(torch.randn(hidden) * math.sqrt(1 / hidden))

    def forward(self, edges: Edges, queries: Tensor, keys: Tensor) -> Tensor:
        """(targets, query_width), and (sources, hidden) from `self.key` -> (edges,)"""
        if is_exporting() or not keys.is_cpu:
            hidden = self.query(queries).index_select(0, edges.targets) + keys.index_select(0, edges.sources)
            return relu_(hidden, self.leak) @ self.vector
        scores: Tensor = EdgeScores.apply(self.query(queries), keys, self.vector, edges, self.leak)
        return scores

    def of_all_pairs(self, queries: Tensor, keys: Tensor) -> Tensor:  # -> (queries, keys)
        return relu_(self.query(queries)[:, None] + keys, self.leak) @ self.vector
