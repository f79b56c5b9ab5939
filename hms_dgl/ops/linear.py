"""A linear layer for weights that serve at every level of a tree."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from hms_dgl.ops.arithmetic import current_pass
from hms_dgl.ops.products import product, weight_gradient
from hms_dgl.ops.traced import is_exporting

_Uses = list[tuple[Tensor, Tensor]]  # each use's input, and the gradient of its output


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
            return _affine(rows, this.layers[self][2], bias)
        outputs: Tensor = _Use.apply(rows, *this.layers[self], bias)
        return outputs


def _affine(rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    outputs = product(rows, weight).to(rows.dtype)
    return outputs if bias is None else outputs.add_(bias)


class _WeightGradient(torch.autograd.Function):
    """Every use depends on this node's empty output, so autograd comes here after the last of them."""

    @staticmethod
    def forward(ctx: Any, weight: Tensor, bias: Tensor | None, uses: _Uses, dtype: torch.dtype) -> Tensor:
        ctx.uses, ctx.dtype = uses, dtype
        return weight.new_empty(0)

    @staticmethod
    def backward(ctx: Any, _: Tensor) -> tuple[Tensor | None, ...]:
        inputs, gradients = (torch.cat(parts) if len(parts) > 1 else parts[0] for parts in zip(*ctx.uses, strict=True))
        ctx.uses.clear()
        bias = gradients.sum(0) if ctx.needs_input_grad[1] else None
        return weight_gradient(gradients, inputs, ctx.dtype).to(inputs.dtype), bias, None, None


class _Use(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, link: Tensor, uses: _Uses, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(rows, weight)
        ctx.uses = uses
        return _affine(rows, weight, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rows, weight = ctx.saved_tensors
        if ctx.needs_input_grad[1]:
            ctx.uses.append((rows.detach(), gradient))
        of_rows = product(gradient, weight.T).to(rows.dtype) if ctx.needs_input_grad[0] else None
        return of_rows, None, None, None, None
