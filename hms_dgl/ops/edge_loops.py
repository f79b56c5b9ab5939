"""Attention's two passes over the edges, on a CPU. Neither makes an (edges, width) tensor."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor

from hms_dgl.ops.compiled import ONE, loop
from hms_dgl.problems.edges import Edges


class EdgeScores(torch.autograd.Function):
    """`vector . ReLU(queries[target] + keys[source])` for each edge."""

    @staticmethod
    def forward(ctx: Any, queries: Tensor, keys: Tensor, vector: Tensor, edges: Edges, leak: float) -> Tensor:
        ctx.save_for_backward(*(inputs := (queries.contiguous(), keys.contiguous(), vector)))
        ctx.fixed = edges.sources, edges.targets, vector.new_full([1], leak)
        _score(*ctx.fixed, *inputs, scores := vector.new_empty(len(edges.sources)))
        return scores

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        gradients = [torch.zeros_like(one) for one in ctx.saved_tensors]
        _score_back(*ctx.fixed, *ctx.saved_tensors, gradient.contiguous(), *gradients)
        return *gradients, None, None


class Attend(torch.autograd.Function):
    """The twin of DGL's `edge_softmax` and `u_mul_e_sum`."""

    @staticmethod
    def forward(ctx: Any, scores: Tensor, values: Tensor, edges: Edges) -> Tensor:
        weights, summed = scores.new_empty(len(scores)), values.new_zeros(edges.target_count, values.shape[1])
        _attend(edges.sources, edges.starts, scores.contiguous(), values := values.contiguous(), weights, summed)
        ctx.save_for_backward(edges.sources, edges.starts, weights, values)
        return summed

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        of_scores, of_values = map(torch.zeros_like, ctx.saved_tensors[2:])
        _attend_back(*ctx.saved_tensors, gradient.contiguous(), of_scores, of_values)
        return of_scores, of_values, None


@loop
def _score(sources: Any, targets: Any, leaks: Any, queries: Any, keys: Any, vector: Any, scores: Any) -> None:
    leak = leaks[0]
    for edge in range(len(sources)):
        query, key, total = queries[targets[edge]], keys[sources[edge]], np.float32(0)
        for unit in range(len(vector)):
            hidden = query[unit] + key[unit]
            total += vector[unit] * hidden * (ONE if hidden > 0 else leak)
        scores[edge] = total


@loop
def _score_back(
    sources: Any, targets: Any, leaks: Any, queries: Any, keys: Any, vector: Any,
    of_scores: Any, of_queries: Any, of_keys: Any, of_vector: Any,
) -> None:  # fmt: skip
    leak = leaks[0]
    for edge in range(len(sources)):
        query, key, of_score = queries[targets[edge]], keys[sources[edge]], of_scores[edge]
        of_query, of_key = of_queries[targets[edge]], of_keys[sources[edge]]
        for unit in range(len(vector)):
            passed = of_score * (ONE if query[unit] + key[unit] > 0 else leak)
            of_query[unit] += passed
            of_key[unit] += passed
    for nodes, of_nodes in ((queries, of_queries), (keys, of_keys)):
        for node in range(len(nodes)):
            own, of_own = nodes[node], of_nodes[node]
            for unit in range(len(vector)):
                of_vector[unit] += own[unit] * of_own[unit]
                of_own[unit] *= vector[unit]


@loop
def _attend(sources: Any, starts: Any, scores: Any, values: Any, weights: Any, summed: Any) -> None:
    for target in range(len(starts)):
        edges = range(starts[target], starts[target + 1] if target + 1 < len(starts) else len(sources))
        peak, total, own = -math.inf, 0.0, summed[target]
        for edge in edges:
            peak = max(peak, scores[edge])
        for edge in edges:
            weights[edge] = math.exp(scores[edge] - peak)
            total += weights[edge]
        for edge in edges:
            weights[edge] /= total
            weight, value = weights[edge], values[sources[edge]]
            for unit in range(len(own)):
                own[unit] += weight * value[unit]


@loop
def _attend_back(
    sources: Any, starts: Any, weights: Any, values: Any, of_summed: Any, of_scores: Any, of_values: Any
) -> None:
    for target in range(len(starts)):
        edges = range(starts[target], starts[target + 1] if target + 1 < len(starts) else len(sources))
        mean, of_own = 0.0, of_summed[target]
        for edge in edges:
            weight, value, of_value = weights[edge], values[sources[edge]], of_values[sources[edge]]
            of_weight = np.float32(0)
            for unit in range(len(of_own)):
                of_weight += value[unit] * of_own[unit]
                of_value[unit] += weight * of_own[unit]
            of_scores[edge] = of_weight
            mean += weight * of_weight
        for edge in edges:
            of_scores[edge] = weights[edge] * (of_scores[edge] - mean)
