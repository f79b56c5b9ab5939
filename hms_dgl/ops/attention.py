"""The one operation behind every attention in HMS: score each edge, softmax over a node's edges, sum the sources."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from hms_dgl.graph.backend import dgl
from hms_dgl.graph.edges import Edges
from hms_dgl.ops.arithmetic import current_pass
from hms_dgl.ops.linear import Linear


def attend(edges: Edges, scores: Tensor, values: Tensor) -> Tensor:  # (edges,), (sources, width) -> (targets, width)
    if current_pass().arithmetic.kernels == "dgl" and values.is_cpu:
        weights = dgl.ops.edge_softmax(edges.block, scores[:, None])
        summed: Tensor = dgl.ops.u_mul_e_sum(edges.block, values, weights)
        return summed
    return functional.embedding_bag(
        edges.sources, values, edges.starts, mode="sum", per_sample_weights=edge_softmax(edges, scores)
    )


def edge_softmax(edges: Edges, scores: Tensor) -> Tensor:
    peaks = scores.new_full((edges.target_count,), -math.inf).scatter_reduce_(0, edges.targets, scores.detach(), "amax")
    weights = (scores - peaks.index_select(0, edges.targets)).exp()
    totals = torch.zeros_like(peaks).index_add(0, edges.targets, weights)
    return weights / totals.index_select(0, edges.targets)


class Score(nn.Module):
    """`w . ReLU(W [query, source] + b)` for each edge.

    `W[q, s]` is `Wq q + Ws s`. Each node is projected once, and an edge costs an add, a ReLU and a dot product.
    """

    def __init__(self, query_width: int, hidden: int) -> None:
        super().__init__()
        self.query = Linear(query_width, hidden, fan_in=query_width + hidden)
        self.key = Linear(hidden, hidden, bias=False, fan_in=query_width + hidden)
        self.vector = nn.Parameter(torch.randn(hidden) * math.sqrt(1 / hidden))

    def forward(self, edges: Edges, queries: Tensor, keys: Tensor) -> Tensor:
        """(targets, query_width), and (sources, hidden) from `self.key` -> (edges,)"""
        scores: Tensor = _EdgeScores.apply(self.query(queries), keys, self.vector, edges)
        return scores

    def of_all_pairs(self, queries: Tensor, keys: Tensor) -> Tensor:  # -> (queries, keys)
        return torch.relu_(self.query(queries)[:, None] + keys) @ self.vector


class _EdgeScores(torch.autograd.Function):
    """Makes one (edges, hidden) tensor where autograd would make six."""

    @staticmethod
    def forward(ctx: Any, queries: Tensor, keys: Tensor, vector: Tensor, edges: Edges) -> Tensor:
        hidden = keys.index_select(0, edges.sources).add_(queries.index_select(0, edges.targets)).relu_()
        ctx.save_for_backward(hidden, vector)
        ctx.edges = edges
        return hidden @ vector

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (hidden, vector), edges = ctx.saved_tensors, ctx.edges
        of_vector = gradient @ hidden
        slopes = hidden.sign_().mul_(gradient[:, None])
        of_queries = hidden.new_zeros(edges.target_count, len(vector)).index_add_(0, edges.targets, slopes)
        of_keys = hidden.new_zeros(edges.source_count, len(vector)).index_add_(0, edges.sources, slopes)
        return of_queries.mul_(vector), of_keys.mul_(vector), of_vector, None
