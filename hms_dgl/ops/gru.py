"""A bidirectional GRU over packed words, with a backward pass of its own."""

from typing import Any

import torch
from torch import Tensor, nn

from hms_dgl.graph.layout import Packing
from hms_dgl.ops.arithmetic import current_pass, product, weight_gradient
from hms_dgl.ops.gate import tanh_


class BiGru(nn.Module):
    """The function of `torch.nn.GRU`, whose backward pass on a CPU forms a weight gradient at every step.

        r = sigmoid(W_ir x + W_hr h + b_r)        n = tanh(W_in x + b_in + r * (W_hn h + b_hn))
        z = sigmoid(W_iz x + W_hz h + b_z)        h' = (1 - z) * n + z * h

    A word's gates lie side by side as [n, r, z, W_hn h + b_hn]. The input feeds the first three and the state the
    last three, so each is one product, and the backward pass overwrites the gates with their gradients.
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.input_weight = nn.Parameter(torch.randn(2, 3 * hidden, inputs) * inputs**-0.5)  # n, r, z
        self.state_weight = nn.Parameter(torch.randn(2, 3 * hidden, hidden) * hidden**-0.5)  # r, z, n
        self.bias = nn.Parameter(torch.zeros(2, 4 * hidden))

    def forward(self, packing: Packing, words: Tensor) -> tuple[Tensor, Tensor]:
        """(words, inputs) -> both directions summed: at each word (words, hidden), and at their ends (problems, hidden)"""
        dtype = current_pass().arithmetic.dtype if words.dtype == torch.float32 else words.dtype
        states: tuple[Tensor, Tensor] = _Recurrence.apply(
            words, self.input_weight, self.state_weight, self.bias, packing, dtype
        )
        return states


def _both_directions(rows: Tensor, places: Tensor) -> Tensor:
    return nn.functional.embedding_bag(places, rows.flatten(0, 1), mode="sum")


def _in_reading_order(words: Tensor, packing: Packing) -> Tensor:
    return words.index_select(0, packing.order.flatten()).view(2, len(words), -1)


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        words: Tensor,
        input_weight: Tensor,
        state_weight: Tensor,
        bias: Tensor,
        packing: Packing,
        dtype: torch.dtype,
    ) -> tuple[Tensor, Tensor]:
        hidden, sizes = state_weight.shape[2], packing.step_sizes
        input_weight, state_weight = input_weight.to(dtype), state_weight.to(dtype)
        inputs = _in_reading_order(words, packing)
        from_input = product(inputs, input_weight.mT)
        gates = words.new_empty(2, len(words), 4 * hidden)
        states = words.new_empty(2, len(words), hidden)
        state = words.new_zeros(2, sizes[0], hidden)
        steps = zip(from_input.split(sizes, 1), gates.split(sizes, 1), states.split(sizes, 1), strict=True)
        for step, (fed, gate, new_state) in enumerate(steps):
            state = state[:, : gate.shape[1]]
            gate.copy_(bias[:, None])
            gate[..., : 3 * hidden].add_(fed)
            if step:
                gate[..., hidden:].add_(product(state, state_weight.mT))
            gate[..., hidden : 3 * hidden].sigmoid_()
            n, r, z, recalled = gate.split(hidden, 2)
            state = torch.lerp(tanh_(n.addcmul_(r, recalled)), state, z, out=new_state)
        ctx.save_for_backward(inputs, gates, states, input_weight, state_weight)
        ctx.packing = packing
        ctx.set_materialize_grads(False)
        return _both_directions(states, packing.places), _both_directions(states, packing.ends)

    @staticmethod
    def backward(ctx: Any, of_words: Tensor | None, of_ends: Tensor | None) -> tuple[Tensor | None, ...]:
        inputs, gates, states, input_weight, state_weight = ctx.saved_tensors
        packing, hidden = ctx.packing, states.shape[2]
        sizes = packing.step_sizes
        of_states = torch.zeros_like(states) if of_words is None else _in_reading_order(of_words, packing)
        if of_ends is not None:
            of_states.flatten(0, 1).index_add_(0, packing.ends.flatten(), of_ends.repeat_interleave(2, 0))
        step_states, step_gradients, step_gates = (rows.split(sizes, 1) for rows in (states, of_states, gates))
        earlier = [state[:, :size] for state, size in zip(step_states, sizes[1:], strict=False)]
        aten = torch.ops.aten
        for step in reversed(range(len(sizes))):
            gate, of_state = step_gates[step], step_gradients[step]
            n, r, z, recalled = gate.split(hidden, 2)
            kept = of_state * z
            of_z = (earlier[step - 1] - n if step else -n).mul_(of_state)
            aten.sigmoid_backward(of_z, z, grad_input=z)
            aten.tanh_backward(of_state.sub_(kept), n, grad_input=n)
            of_r = n * recalled
            torch.mul(n, r, out=recalled)
            aten.sigmoid_backward(of_r, r, grad_input=r)
            if step:
                step_gradients[step - 1][:, : sizes[step]].add_(kept).add_(product(gate[..., hidden:], state_weight))
        dtype = state_weight.dtype
        fed, recalled = gates[..., : 3 * hidden], gates[:, sizes[0] :, hidden:]
        return (
            _both_directions(product(fed, input_weight), packing.places),
            weight_gradient(fed, inputs, dtype),
            weight_gradient(recalled, torch.cat([states[:, :0], *earlier], 1), dtype),
            gates.sum(1),
            None,
            None,
        )
