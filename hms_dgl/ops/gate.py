"""The gated layer of the goal-driven decoder."""

import torch
from torch import Tensor, nn

from hms_dgl.ops.linear import Linear


def tanh_(values: Tensor) -> Tensor:
    """tanh in place. On a CPU, 2 sigmoid(2x) - 1 takes half the time of torch's own, but is too coarse in bfloat16."""
    if values.is_cpu and values.dtype != torch.bfloat16:
        return values.mul_(2).sigmoid_().mul_(2).sub_(1)
    return values.tanh_()


class Gate(nn.Module):
    """`G(x) = sigmoid(Wg x) * tanh(Wh x)`, with both halves in one product."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.both = Linear(inputs, 2 * outputs)

    def forward(self, rows: Tensor) -> Tensor:  # (rows, inputs) -> (rows, outputs)
        both: Tensor = self.both(rows)
        gate, value = both.chunk(2, dim=1)
        return gate.sigmoid() * value.tanh()
