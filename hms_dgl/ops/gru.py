"""A bidirectional GRU over packed words, with a backward pass of its own."""

import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor, nn

from hms_dgl.ops.arithmetic import current_pass
from hms_dgl.ops.gate import tanh_
from hms_dgl.ops.products import product, weight_gradient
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
        dtype = current_pass().arithmetic.dtype_for(self.bias) if words.is_cpu else self.bias.dtype  # for cuDNN
        # Reading one problem, our loop would spend more time in Python than in products.
        ours = words.is_cpu and (torch.is_grad_enabled() or packing.step_sizes[0] > 1)
        return (self.by_hand if ours else self.by_torch)(packing, words.to(dtype))

    def by_hand(self, packing: Packing, words: Tensor) -> Sequence[Tensor]:
        directions = zip(packing.order, packing.places, self.input_weight, self.state_weight, self.bias, strict=True)
        return [_Recurrence.apply(words, order, places, packing.step_sizes, *own) for order, places, *own in directions]

    def by_torch(self, packing: Packing, words: Tensor) -> Sequence[Tensor]:
        """On a GPU each direction is one call to cuDNN. torch keeps its gates in the order r, z, n."""
        hidden, sizes, states = self.state_weight.shape[2], torch.tensor(packing.step_sizes), []
        start = words.new_zeros(1, packing.step_sizes[0], hidden)
        directions = zip(packing.order, packing.places, self.input_weight, self.state_weight, self.bias, strict=True)
        for order, places, fed, recurrent, bias in directions:
            biases = bias[: 3 * hidden].roll(-hidden), nn.functional.pad(bias[3 * hidden :], (2 * hidden, 0))
            weights = [weight.to(words.dtype) for weight in (fed.roll(-hidden, 0), recurrent, *biases)]
            # cuDNN would rather have the weights in one block. The filter is not safe between a solver's threads.
            with nullcontext() if words.is_cpu else warnings.catch_warnings(action="ignore"):
                read, _ = torch.gru(words[order], sizes, start, weights, True, 1, 0.0, torch.is_grad_enabled(), False)
            states.append(read.index_select(0, places))
        return states


class _Recurrence(torch.autograd.Function):
    """One direction. The gates are computed over the products that feed them, and then become their own gradients."""

    @staticmethod
    def forward(ctx: Any, words: Tensor, order: Tensor, places: Tensor, sizes: list[int], *weights: Tensor) -> Tensor:
        input_weight, state_weight, bias = (weight.to(words.dtype) for weight in weights)
        hidden = state_weight.shape[1]
        inputs = words.index_select(0, order)
        gates = product(inputs, input_weight)
        states = words.new_empty(len(words), hidden)
        recollections = torch.empty_like(states)  # W_hn h + b_hn
        state = words.new_zeros(sizes[0], hidden)
        gate_bias, recall_bias = bias.split(3 * hidden)
        steps = zip(gates.split(sizes), recollections.split(sizes), states.split(sizes), strict=True)
        for step, (gate, recalled, new_state) in enumerate(steps):
            state = state[: len(gate)]
            from_state = product(state, state_weight) if step else torch.zeros_like(gate)
            gate.add_(gate_bias)[:, hidden:].add_(from_state[:, : 2 * hidden]).sigmoid_()
            torch.add(from_state[:, 2 * hidden :], recall_bias, out=recalled)
            n, r, z = gate.split(hidden, 1)
            state = torch.lerp(tanh_(n.addcmul_(r, recalled)), state, z, out=new_state)
        ctx.save_for_backward(inputs, gates, recollections, states, input_weight, state_weight, order, places)
        ctx.sizes = sizes
        return states.index_select(0, places)

    @staticmethod
    def backward(ctx: Any, of_words: Tensor) -> tuple[Tensor | None, ...]:
        inputs, gates, recollections, states, input_weight, state_weight, order, places = ctx.saved_tensors
        sizes, hidden, aten = ctx.sizes, states.shape[1], torch.ops.aten
        of_products = torch.empty_like(gates)  # of the state's products with W_hr, W_hz and W_hn
        step_gradients = of_words.index_select(0, order).split(sizes)
        earlier = [state[:size] for state, size in zip(states.split(sizes), sizes[1:], strict=False)]
        steps = zip(step_gradients, *(rows.split(sizes) for rows in (gates, recollections, of_products)), strict=True)
        for step, (of_state, gate, recalled, of_product) in reversed(list(enumerate(steps))):
            n, r, z = gate.split(hidden, 1)
            kept = of_state * z
            aten.sigmoid_backward((earlier[step - 1] - n if step else -n).mul_(of_state), z, grad_input=z)
            aten.tanh_backward(of_state.sub_(kept), n, grad_input=n)
            torch.mul(n, r, out=of_product[:, 2 * hidden :])
            aten.sigmoid_backward(recalled.mul_(n), r, grad_input=r)
            of_product[:, : 2 * hidden] = gate[:, hidden:]
            if step:
                step_gradients[step - 1][: len(gate)].add_(kept).add_(product(of_product, state_weight.T))
        return (
            product(gates, input_weight.T).index_select(0, places),
            None,
            None,
            None,
            weight_gradient(gates, inputs, gates.dtype),
            weight_gradient(of_products[sizes[0] :], torch.cat([states[:0], *earlier]), gates.dtype),
            torch.cat([gates.sum(0), of_products[:, 2 * hidden :].sum(0)]),
        )
