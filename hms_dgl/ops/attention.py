"""The one operation behind every attention in HMS: score each edge, softmax over a node's edges, sum the sources."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from hms_dgl.graph.backend import dgl
from hms_dgl.ops.arithmetic import current_pass
from hms_dgl.ops.linear import Linear
from hms_dgl.ops.traced import is_exporting, sums_by_target
from hms_dgl.problems.edges import Edges


def attend(edges: Edges, scores: Tensor, values: Tensor) -> Tensor:  # (edges,), (sources, width) -> (targets, width)
    if is_exporting():
        return sums_by_target(edges, edge_softmax(edges, scores)[:, None] * values.index_select(0, edges.sources))
    if current_pass().arithmetic.kernels == "dgl" and values.is_cpu:
        block = _block(edges)
        summed: Tensor = dgl.ops.u_mul_e_sum(block, values, dgl.ops.edge_softmax(block, scores[:, None]))
        return summed
    twin: Tensor = _Attend.apply(scores, values, edges)
    return twin


def _block(edges: Edges) -> dgl.DGLGraph:
    return dgl.create_block((edges.sources, edges.targets), edges.source_count, edges.target_count)


def edge_softmax(edges: Edges, scores: Tensor) -> Tensor:
    peaks = scores.new_full(edges.starts.shape, -math.inf).scatter_reduce(0, edges.targets, scores, "amax")
    weights = (scores - peaks.index_select(0, edges.targets)).exp()
    totals = torch.zeros_like(peaks).scatter_add(0, edges.targets, weights)
    return weights / totals.index_select(0, edges.targets)


def _weighted_sums(table: Tensor, rows: Tensor, starts: Tensor, weights: Tensor) -> Tensor:
    return functional.embedding_bag(rows, table.detach(), starts, mode="sum", per_sample_weights=weights.detach())


class _Attend(torch.autograd.Function):
    """The twin of DGL's kernels in plain torch. Like them, it makes no (edges, width) tensor."""

    @staticmethod
    def forward(ctx: Any, scores: Tensor, values: Tensor, edges: Edges) -> Tensor:
        weights = edge_softmax(edges, scores)
        summed = _weighted_sums(values, edges.sources, edges.starts, weights)
        ctx.save_for_backward(weights, values, summed)
        ctx.edges = edges
        return summed

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (weights, values, summed), edges, gradient = ctx.saved_tensors, ctx.edges, gradient.contiguous()
        # Each edge's dot product of its source's value and its target's gradient.
        of_weights = torch.ops.aten._embedding_bag_per_sample_weights_backward(
            gradient, values, edges.sources, edges.starts, edges.targets, 0
        )
        of_scores = weights * (of_weights - (gradient * summed).sum(1)[edges.targets])
        order = edges.by_source
        return of_scores, _weighted_sums(gradient, edges.targets[order], edges.source_starts, weights[order]), None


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
        if is_exporting():
            hidden = self.query(queries).index_select(0, edges.targets) + keys.index_select(0, edges.sources)
            return relu_(hidden, self.leak) @ self.vector
        scores: Tensor = _EdgeScores.apply(self.query(queries), keys, self.vector, edges, self.leak)
        return scores

    def of_all_pairs(self, queries: Tensor, keys: Tensor) -> Tensor:  # -> (queries, keys)
        return relu_(self.query(queries)[:, None] + keys, self.leak) @ self.vector


class _EdgeScores(torch.autograd.Function):
    """Makes one (edges, hidden) tensor where autograd would make six."""

    @staticmethod
    def forward(ctx: Any, queries: Tensor, keys: Tensor, vector: Tensor, edges: Edges, leak: float) -> Tensor:
        ends = torch.stack([edges.sources, edges.targets + len(keys)], dim=1)
        hidden = relu_(functional.embedding_bag(ends, torch.cat([keys, queries]), mode="sum"), leak)
        ctx.save_for_backward(hidden, vector)
        ctx.edges, ctx.leak = edges, leak
        return hidden @ vector

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (hidden, vector), edges = ctx.saved_tensors, ctx.edges
        of_vector = gradient @ hidden
        active = hidden.sign_().clamp_(min=ctx.leak) if ctx.leak else hidden.sign_()
        every = torch.arange(len(hidden), device=hidden.device)
        of_queries = _weighted_sums(active, every, edges.starts, gradient.contiguous())
        of_keys = _weighted_sums(active, edges.by_source, edges.source_starts, gradient[edges.by_source])
        return of_queries.mul_(vector), of_keys.mul_(vector), of_vector, None, None
