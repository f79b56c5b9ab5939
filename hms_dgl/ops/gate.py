"""The gated layer of the goal-driven decoder."""

from typing import Any

import torch
from torch import Tensor, nn

from hms_dgl.ops.compiled import ONE, loop, sigmoid, tanh
from hms_dgl.ops.linear import Linear
from hms_dgl.ops.traced import is_exporting


class Gate(nn.Module):
    """`G(x) = sigmoid(Wg x) * tanh(Wh x)`, with both halves in one product."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.both = Linear(inputs, 2 * outputs)

    def forward(self, rows: Tensor) -> Tensor:  # (rows, inputs) -> (rows, outputs)
        both: Tensor = self.both(rows)
        if both.is_cpu and not is_exporting():
            gated: Tensor = _Gated.apply(both)
            return gated
        gate, value = both.chunk(2, dim=1)
        return gate.sigmoid() * value.tanh()


class _Gated(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, both: Tensor) -> Tensor:
        ctx.save_for_backward(both)
        _gate(both, gated := both.new_empty(len(both), both.shape[1] // 2))
        return gated

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        (both,) = ctx.saved_tensors
        _gate_back(both, gradient.contiguous(), of_both := torch.empty_like(both))
        return of_both


@loop
def _gate(both: Any, gated: Any) -> None:
    width = gated.shape[1]
    for row in range(len(both)):
        gates, values, own = both[row], both[row, width:], gated[row]
        for unit in range(width):
            own[unit] = sigmoid(gates[unit]) * tanh(values[unit])


@loop
def _gate_back(both: Any, of_gated: Any, of_both: Any) -> None:
    width = of_gated.shape[1]
    for row in range(len(both)):
        gates, values, of_own = both[row], both[row, width:], of_gated[row]
        of_gates, of_values = of_both[row], of_both[row, width:]
        for unit in range(width):
            gate, value = sigmoid(gates[unit]), tanh(values[unit])
            of_gates[unit] = of_own[unit] * value * gate * (ONE - gate)
            of_values[unit] = of_own[unit] * gate * (ONE - value * value)
