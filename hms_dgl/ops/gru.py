"""A bidirectional GRU over packed words."""

import warnings
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from hms_dgl.ops.arithmetic import current_pass
from hms_dgl.ops.recurrence import Recurrence
from hms_dgl.ops.traced import both_directions, is_exporting
from hms_dgl.problems.levels import Packing


class BiGru(nn.Module):
    """The function of `torch.nn.GRU`, whose backward pass on a CPU forms a weight gradient at every step.

    r = sigmoid(W_ir x + W_hr h + b_r)        n = tanh(W_in x + b_in + r * (W_hn h + b_hn))
    z = sigmoid(W_iz x + W_hz h + b_z)        h' = (1 - z) * n + z * h
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.hidden = hidden
        self.input_weight = nn.Parameter(torch.randn(2, 3 * hidden, inputs) * inputs**-0.5)  # n, r, z
        self.state_weight = nn.Parameter(torch.randn(2, 3 * hidden, hidden) * hidden**-0.5)  # r, z, n
        self.bias = nn.Parameter(torch.zeros(2, 4 * hidden))  # b_in, b_r, b_z, b_hn

    def forward(self, packing: Packing, words: Tensor) -> Sequence[Tensor]:
        """(words, inputs) -> each direction's states (words, hidden)"""
        if is_exporting():
            return both_directions(packing, words, self.hidden, self.input_weight, self.state_weight, self.bias)
        return self.by_hand(packing, words) if words.is_cpu else self.by_torch(packing, words)

    def by_hand(self, packing: Packing, words: Tensor) -> Sequence[Tensor]:
        dtype, weights = (
            current_pass().arithmetic.dtype_for(self.bias),
            (self.input_weight, self.state_weight, self.bias),
        )
        states: Sequence[Tensor] = Recurrence.apply(words, packing.order, packing.step_sizes, dtype, *weights)
        return states

    def by_torch(self, packing: Packing, words: Tensor) -> Sequence[Tensor]:
        """On a GPU each direction is one call to cuDNN. torch keeps its gates in the order r, z, n."""
        hidden, sizes, states = self.state_weight.shape[2], torch.tensor(packing.step_sizes), []
        start = words.new_zeros(1, packing.step_sizes[0], hidden)
        directions = zip(packing.order, packing.places, self.input_weight, self.state_weight, self.bias, strict=True)
        for order, places, fed, recurrent, bias in directions:
            biases = bias[: 3 * hidden].roll(-hidden), nn.functional.pad(bias[3 * hidden :], (2 * hidden, 0))
            weights = [weight.to(words.dtype) for weight in (fed.roll(-hidden, 0), recurrent, *biases)]
            # cuDNN would rather have the weights in one block.
            with warnings.catch_warnings(action="ignore"):
                read, _ = torch.gru(words[order], sizes, start, weights, True, 1, 0.0, torch.is_grad_enabled(), False)
            states.append(read.index_select(0, places))
        return states
