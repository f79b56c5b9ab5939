"""Muon (Jordan et al. 2024): momentum, with each matrix's update made nearly orthogonal.

torch's own Muon orthogonalises whole matrices in bfloat16, which on a CPU costs more than the rest of a step.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

_MOMENTUM = 0.95
_POLYNOMIAL = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 4


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[nn.Parameter], rate: float, weight_decay: float, block: int) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": weight_decay, "block": block})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is None:
                    continue
                if not self.state[weight]:
                    self.state[weight]["momentum"] = torch.zeros_like(weight)
                momentum = self.state[weight]["momentum"].lerp_(weight.grad, 1 - _MOMENTUM)
                height, width = weight.shape[-2:]
                blocks = (-1, height if height % group["block"] else group["block"], width)
                update = weight.grad.lerp_(momentum, _MOMENTUM).view(blocks)
                decay = 1 - group["lr"] * group["weight_decay"]
                weight.view(blocks).baddbmm_(whitening(update), update, beta=decay, alpha=-group["lr"])


def whitening(blocks: Tensor) -> Tensor:
    """For each block X, the W that brings the singular values of W X near 1.

    The Newton-Schulz step X <- p(X X^T) X runs on the small Gram matrix, so that X is read only once.
    """
    gram = blocks @ blocks.mT
    size = torch.linalg.matrix_norm(gram, keepdim=True) + 1e-30
    gram /= size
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
