"""Which kernels pass messages, and in what precision matrices are multiplied."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Literal

import torch

Kernels = Literal["dgl", "torch"]


@dataclass(frozen=True)
class Arithmetic:
    """Products and the recurrent layer take `dtype`. Weights, softmaxes and all else stay in float32."""

    kernels: Kernels = "dgl"
    dtype: torch.dtype = torch.float32

    def dtype_for(self, weight: torch.Tensor) -> torch.dtype:
        return self.dtype if weight.dtype == torch.float32 else weight.dtype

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
