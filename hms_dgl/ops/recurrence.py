"""The GRU's steps on a CPU, with a backward pass of their own. `gru.py` has the equations.

What feeds the gates is one product for all words and both directions, and stays in the words' order. The states that
the next steps read lie in reading order, with spare rows after them, so that a step's product needs no copy.
"""

from itertools import accumulate
from typing import Any

import torch
from torch import Tensor

from hms_dgl.ops.compiled import ONE, as_array, loop, read, sigmoid, tanh, write
from hms_dgl.ops.products import padded, padded_count, product, weight_gradient


class Recurrence(torch.autograd.Function):
    """The gates are computed over the products that feed them, and then become their own gradients."""

    @staticmethod
    def forward(ctx: Any, words: Tensor, orders: Tensor, sizes: list[int], dtype: torch.dtype, *weights: Tensor) -> Any:
        input_weight, state_weight, bias = weights[0].flatten(0, 1).to(dtype), weights[1].to(dtype), weights[2]
        count, hidden, inputs = len(words), state_weight.shape[2], padded(words, dtype)
        gates = product(inputs, input_weight)
        states = [gates.new_empty(count, hidden) for _ in orders]
        recollections = gates.new_empty(2, count, hidden)  # W_hn h + b_hn
        earlier = gates.new_zeros(2, _with_spare_rows(sizes), hidden)  # the state before each word
        for side, (weight, before) in enumerate(zip(state_weight, earlier, strict=True)):
            arrays = list(map(as_array, (orders[side], gates, before, recollections[side], states[side], bias[side])))
            for start, size, next_size in zip(accumulate([0, *sizes]), sizes, [*sizes[1:], 0], strict=False):
                rows = before[start : start + padded_count(size)]
                from_state = product(rows, weight) if start else rows.new_zeros(size, 3 * hidden)
                _step(side, start, size, next_size, from_state, *arrays)
        ctx.save_for_backward(inputs, gates, recollections, earlier, input_weight, state_weight, orders)
        ctx.sizes, ctx.dtype = sizes, bias.dtype
        return tuple(states)

    @staticmethod
    def backward(ctx: Any, *of_states: Tensor) -> tuple[Tensor | None, ...]:
        inputs, gates, recollections, earlier, input_weight, state_weight, orders = ctx.saved_tensors
        sizes, (count, hidden) = ctx.sizes, of_states[0].shape
        of_state_weight, of_bias = (
            gates.new_zeros(shape, dtype=ctx.dtype) for shape in (state_weight.shape, (2, 4 * hidden))
        )
        of_products = gates.new_empty(earlier.shape[1], 3 * hidden)  # of the state's products with W_hr, W_hz and W_hn
        of_products[count:] = 0
        for side, (weight, before) in enumerate(zip(state_weight.mT, earlier, strict=True)):
            kept, carried = of_bias.new_zeros(sizes[0], hidden), gates.new_empty(0, hidden)
            given = orders[side], gates, before, recollections[side], of_states[side].contiguous()
            arrays = list(map(as_array, (*given, kept, of_products, of_bias[side])))
            for start, size in reversed(list(zip(accumulate([0, *sizes]), sizes, strict=False))):
                _step_back(side, start, size, carried, *arrays)
                if start:
                    carried = product(of_products[start : start + padded_count(size)], weight)[:size]
            with_state = slice(sizes[0], sizes[0] + padded_count(count - sizes[0]))
            of_state_weight[side] = weight_gradient(of_products[with_state], before[with_state], gates.dtype)
        of_input_weight = weight_gradient(gates, inputs, gates.dtype).unflatten(0, (2, -1))
        return product(gates, input_weight.T)[:count], None, None, None, of_input_weight, of_state_weight, of_bias


def _with_spare_rows(sizes: list[int]) -> int:
    return sum(sizes) + sum(sizes) // 8 + 8


@loop
def _step(
    side: int, start: int, size: int, next_size: int, from_state: Any, order: Any, gates: Any, earlier: Any,
    recollections: Any, states: Any, bias: Any,
) -> None:  # fmt: skip
    hidden = states.shape[1]
    for row in range(size):
        word = order[start + row]
        n = gates[word, 3 * side * hidden :]
        r, z, from_rz, rz_bias = n[hidden:], n[2 * hidden :], from_state[row], bias[hidden:]
        for unit in range(2 * hidden):  # r runs on into z
            write(r, unit, sigmoid(read(r, unit) + read(from_rz, unit) + rz_bias[unit]))
        from_n, recall_bias, recalled = from_rz[2 * hidden :], bias[3 * hidden :], recollections[start + row]
        for unit in range(hidden):
            write(recalled, unit, read(from_n, unit) + recall_bias[unit])
        for unit in range(hidden):
            write(n, unit, tanh(read(n, unit) + bias[unit] + read(r, unit) * read(recalled, unit)))
        old, new = earlier[start + row], states[word]
        for unit in range(hidden):
            write(new, unit, read(n, unit) + read(z, unit) * (read(old, unit) - read(n, unit)))
        if row < next_size:
            following = earlier[start + size + row]
            for unit in range(hidden):
                following[unit] = new[unit]


@loop
def _step_back(
    side: int, start: int, size: int, carried: Any, order: Any, gates: Any, earlier: Any, recollections: Any,
    of_states: Any, kept: Any, of_products: Any, of_bias: Any,
) -> None:  # fmt: skip
    """The later step hands on a state's gradient in two parts: `kept` by z, and `carried` by its products."""
    hidden = kept.shape[1]
    for row in range(size):
        word, of_new, of_product = order[start + row], kept[row], of_products[start + row]
        own, given = gates[word, 3 * side * hidden :], of_states[word]
        n, r, z, old, recalled = own, own[hidden:], own[2 * hidden :], earlier[start + row], recollections[start + row]
        of_recalled, of_recall_bias = of_product[2 * hidden :], of_bias[3 * hidden :]
        for unit in range(hidden):
            of_new[unit] += read(given, unit)
        if row < len(carried):
            later = carried[row]
            for unit in range(hidden):
                of_new[unit] += read(later, unit)
        for unit in range(hidden):
            candidate, keeps, of_state = read(n, unit), read(z, unit), of_new[unit]
            write(z, unit, of_state * (read(old, unit) - candidate) * keeps * (ONE - keeps))
            write(n, unit, of_state * (ONE - keeps) * (ONE - candidate * candidate))
            of_new[unit] = of_state * keeps
        for unit in range(hidden):
            of_n, resets = read(n, unit), read(r, unit)
            write(of_recalled, unit, of_n * resets)
            write(r, unit, of_n * read(recalled, unit) * resets * (ONE - resets))
        for unit in range(2 * hidden):
            of_product[unit] = r[unit]
        for unit in range(3 * hidden):
            of_bias[unit] += read(own, unit)
        for unit in range(hidden):
            of_recall_bias[unit] += read(of_recalled, unit)
