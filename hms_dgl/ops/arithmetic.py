"""Which kernels pass messages, and in what precision matrices are multiplied."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Literal

import torch
from torch import Tensor
from torch.nn import functional

Kernels = Literal["dgl", "torch"]


@dataclass(frozen=True)
class Arithmetic:
    """Only products take `dtype`. Weights, activations, softmaxes and sums stay in float32."""

    kernels: Kernels = "dgl"
    dtype: torch.dtype = torch.float32

    @contextmanager
    def forward_pass(self) -> Iterator[None]:
        """Run one forward pass. Weights must not change within it, since layers keep what they derive from them."""
        token = _current.set(Pass(self))
        try:
            yield
        finally:
            _current.reset(token)


@dataclass
class Pass:
    arithmetic: Arithmetic
    layers: dict[torch.nn.Module, Any] = field(default_factory=dict)


_current: ContextVar[Pass | None] = ContextVar("forward_pass", default=None)


def current_pass() -> Pass:
    return _current.get() or Pass(Arithmetic())


def product(rows: Tensor, matrix: Tensor) -> Tensor:
    """`rows @ matrix`, taken in the matrix's precision and given in that of the rows."""
    if matrix.dtype == rows.dtype:
        return rows @ matrix
    return (_lowered(rows, matrix.dtype) @ matrix)[..., : rows.shape[-2], :].to(rows.dtype)


def weight_gradient(gradients: Tensor, inputs: Tensor, dtype: torch.dtype) -> Tensor:
    """`gradients.T @ inputs`, taken in `dtype`."""
    if dtype == inputs.dtype:
        return gradients.mT @ inputs
    return (_lowered(gradients, dtype).mT @ _lowered(inputs, dtype)).to(inputs.dtype)


def _lowered(rows: Tensor, dtype: torch.dtype) -> Tensor:
    """oneDNN compiles a bfloat16 kernel for each shape, so pad the rows to one of four sizes an octave."""
    count = rows.shape[-2]
    step = max(16, 1 << max(0, count.bit_length() - 3))
    return functional.pad(rows.to(dtype), (0, 0, 0, -count % step))
