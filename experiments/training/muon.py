"""Muon (Jordan et al. 2024): momentum, with each matrix's update made nearly orthogonal.

torch's own Muon orthogonalises whole matrices in bfloat16, which on a CPU costs more than the rest of a step.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

_MOMENTUM = 0.95
_POLYNOMIAL = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 4
# The momentum of dead units fades. Under this a norm's squares underflow, and a norm that is too small ends in NaN.
_LEAST_NORM = 1e-18


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[nn.Parameter], rate: float, weight_decay: float, block: int) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": weight_decay, "block": block})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            by_height = defaultdict(list)
            for weight in group["params"]:
                if weight.grad is not None:
                    height = weight.shape[-2]
                    by_height[height if height % group["block"] else group["block"]].append(weight)
            for height, weights in by_height.items():
                self._update(weights, height, group["lr"], 1 - group["lr"] * group["weight_decay"])

    def _update(self, weights: list[Any], height: int, rate: float, decay: float) -> None:
        """All the blocks of one height are whitened together, since each alone is too small to be worth a call."""
        updates, grams = [], []
        for weight in weights:
            if not self.state[weight]:
                self.state[weight]["momentum"] = torch.zeros_like(weight)
            momentum = self.state[weight]["momentum"].lerp_(weight.grad, 1 - _MOMENTUM)
            updates.append(blocks := weight.grad.lerp_(momentum, _MOMENTUM).reshape(-1, height, weight.shape[-1]))
            grams.append(blocks @ blocks.mT)
        factors = whitening(torch.cat(grams)).split(list(map(len, updates)))
        for weight, factor, update in zip(weights, factors, updates, strict=True):
            weight.view(update.shape).baddbmm_(factor, update, beta=decay, alpha=-rate)


def whitening(gram: Tensor) -> Tensor:
    """For each Gram matrix X X^T, the W that brings the singular values of W X near 1.

    The Newton-Schulz step X <- p(X X^T) X runs on the small Gram matrix, so that X is read only once.
    """
    size = torch.linalg.matrix_norm(gram, keepdim=True) + _LEAST_NORM
    gram = gram / size
    a, b, c = _POLYNOMIAL
    product = gram
    for iteration in range(_ITERATIONS):
        factor = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
        factor.diagonal(dim1=1, dim2=2).add_(a)
        product = factor @ product if iteration else factor
        if iteration < _ITERATIONS - 1:
            gram = factor @ gram @ factor
    result: Tensor = product * size.rsqrt()
    return result
