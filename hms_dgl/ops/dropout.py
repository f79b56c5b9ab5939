"""Dropout that is cheap on a CPU."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from hms_dgl.ops.compiled import loop, read, write


class Dropout(nn.Module):
    """torch draws a random number for each element, and keeps the mask. Here one draw and a hash of each place do."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or self.rate == 0:
            return values
        if not values.is_cpu:
            return functional.dropout(values, self.rate)
        dropped: Tensor = _Masked.apply(values, self.rate, int(torch.randint(2**63 - 1, ())))
        return dropped


class _Masked(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, rate: float, seed: int) -> Tensor:
        ctx.mask = rate, seed
        _mask(values.contiguous().view(-1), (dropped := values.new_empty(values.shape)).view(-1), rate, seed)
        return dropped

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return _Masked.forward(ctx, gradient, *ctx.mask), None, None


@loop
def _mask(values: Any, dropped: Any, rate: float, seed: int) -> None:
    """The hash is MurmurHash3's finaliser, with half of the seed before each of its rounds."""
    least, scale, word = np.uint32(rate * 2**32), np.float32(1 / (1 - rate)), np.uint32
    first, second = word(seed), word(seed >> 32)
    for place in range(len(values)):
        bits = word(word(place) + first)
        bits = word(word(bits ^ bits >> word(16)) * word(0x85EBCA6B) + second)
        bits = word(word(bits ^ bits >> word(13)) * word(0xC2B2AE35))
        write(dropped, place, read(values, place) * (scale if bits >= least else np.float32(0)))
