"""A linear layer for weights that serve at every level of a tree."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from hms_dgl.ops.arithmetic import current_pass
from hms_dgl.ops.compiled import loop, read, write
from hms_dgl.ops.products import joined, padded, product, weight_gradient
from hms_dgl.ops.traced import is_exporting

_Uses = list[tuple[Tensor, Tensor]]  # each use's input, and the gradient of its output, both padded


class Linear(nn.Module):
    """`W x + b`, with Kaiming's initialisation.

    Autograd would form a whole weight gradient at each use and add them up, which for the few rows of a deep level
    is all memory traffic. Here the uses within a forward pass keep their rows, and one product forms the gradient.
    """

    def __init__(self, inputs: int, outputs: int, bias: bool = True, fan_in: int | None = None) -> None:
        """A layer that is one part of a `W[a, b]` gives the whole width as `fan_in`."""
        super().__init__()
        self._fan_in = fan_in or inputs
        self.weight = nn.Parameter(torch.randn(outputs, inputs) * math.sqrt(2 / self._fan_in))
        self.bias = nn.Parameter(torch.zeros(outputs)) if bias else None

    def start_as_torch_does(self) -> None:
        for weight in self.parameters():
            nn.init.uniform_(weight, -(self._fan_in**-0.5), self._fan_in**-0.5)

    def forward(self, rows: Tensor) -> Tensor:  # (rows, inputs) -> (rows, outputs)
        if is_exporting():
            return nn.functional.linear(rows, self.weight, self.bias)
        this = current_pass()
        if self not in this.layers:
            uses: _Uses = []
            dtype = this.arithmetic.dtype_for(self.weight)
            link = _WeightGradient.apply(self.weight, self.bias, uses, dtype)
            this.layers[self] = link, uses, self.weight.detach().to(dtype)
        bias = None if self.bias is None else self.bias.detach()
        if not torch.is_grad_enabled():
            return _affine(product(rows, this.layers[self][2]), bias, rows)
        outputs: Tensor = _Use.apply(rows, *this.layers[self], bias)
        return outputs


def _affine(products: Tensor, bias: Tensor | None, like: Tensor) -> Tensor:
    """In the rows' number and precision, which a padded product lacks."""
    count = like.shape[0]
    if products.dtype == like.dtype or bias is None or not like.is_cpu:
        outputs = products[:count].to(like.dtype)
        return outputs if bias is None else outputs.add_(bias)
    _add_bias(products, bias, outputs := like.new_empty(count, bias.shape[0]))
    return outputs


@loop
def _add_bias(products: Any, bias: Any, outputs: Any) -> None:
    for row in range(len(outputs)):
        own, output = products[row], outputs[row]
        for unit in range(len(bias)):
            write(output, unit, read(own, unit) + bias[unit])


class _WeightGradient(torch.autograd.Function):
    """Every use depends on this node's output, so autograd comes here after the last of them.

    That output stands for the bias, whose gradient autograd sums in the usual way.
    """

    @staticmethod
    def forward(ctx: Any, weight: Tensor, bias: Tensor | None, uses: _Uses, dtype: torch.dtype) -> Tensor:
        ctx.uses, ctx.dtype = uses, dtype
        return weight.new_empty(0) if bias is None else torch.empty_like(bias)

    @staticmethod
    def backward(ctx: Any, of_bias: Tensor) -> tuple[Tensor | None, ...]:
        inputs, gradients = map(joined, zip(*ctx.uses, strict=True))
        ctx.uses.clear()
        return weight_gradient(gradients, inputs, ctx.dtype), of_bias if ctx.needs_input_grad[1] else None, None, None


class _Use(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, link: Tensor, uses: _Uses, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(lowered := padded(rows, weight.dtype), weight)
        ctx.uses, ctx.has_bias = uses, bias is not None
        return _affine(product(lowered, weight), bias, rows)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rows, weight = ctx.saved_tensors
        lowered, trains = padded(gradient, weight.dtype), ctx.needs_input_grad[1]
        if trains:
            ctx.uses.append((rows.detach(), lowered))
        of_rows = _affine(product(lowered, weight.T), None, gradient) if ctx.needs_input_grad[0] else None
        return of_rows, gradient.sum(0) if trains and ctx.has_bias else None, None, None, None
