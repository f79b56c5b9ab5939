"""Muon (Jordan et al. 2024): momentum, with each matrix's update made nearly orthogonal.

torch's own Muon orthogonalises in bfloat16, which is nine times slower than float32 on a processor without it.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from hms_dgl.ops.products import batched_product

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
                update = orthogonalised(weight.grad.lerp_(momentum, _MOMENTUM), group["block"])
                weight.mul_(1 - group["lr"] * group["weight_decay"]).add_(update, alpha=-group["lr"])


def orthogonalised(matrices: Tensor, block: int) -> Tensor:
    """Bring the singular values near 1, for `block` rows at a time.

    The Newton-Schulz step X <- p(X X^T) X runs on the small Gram matrix, and the product of its factors meets X once.
    """
    height, width = matrices.shape[-2:]
    blocks = matrices.reshape(-1, height if height % block else block, width)
    gram = batched_product(blocks, blocks)
    size = torch.linalg.matrix_norm(gram, keepdim=True) + 1e-30
    gram /= size
    a, b, c = _POLYNOMIAL
    whitening = None
    for iteration in range(_ITERATIONS):
        factor = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
        factor.diagonal(dim1=1, dim2=2).add_(a)
        whitening = factor if whitening is None else factor @ whitening
        if iteration < _ITERATIONS - 1:
            gram = factor @ gram @ factor
    return batched_product(whitening * size.rsqrt(), blocks.mT).view(matrices.shape)
