"""Loops over a CPU's tensors, compiled by Numba: one pass over memory, where torch would make one for each operator.

A loop is compiled at its first use and kept on disk, for float32, float64 and bfloat16. NumPy lacks bfloat16, so a
loop gets its bits as int16, and goes through `read` and `write`. After a change here, delete the `.nbi` files:
Numba notices a change only in a loop's own file.
"""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any

import numba
import numpy as np
import torch
from numba.extending import overload, register_jitable

# These let sums be vectorised. NaN keeps its meaning, so that a diverged run is noticed.
_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
ONE, TWO = np.float32(1), np.float32(2)  # a plain literal would turn float32 into float64
_TAYLOR = tuple(np.float32(math.log(2) ** power / math.factorial(power)) for power in range(7, -1, -1))


def loop(function: Callable[..., None]) -> Callable[..., None]:
    """It is called with contiguous tensors, and sees NumPy arrays over the same memory."""
    compiled = numba.njit(cache=True, nogil=True, _nrt=False, **_OPTIONS)(function)  # no counting of references

    @wraps(function)
    def call(*arguments: Any) -> None:
        compiled(*map(as_array, arguments))

    return call


def as_array(value: Any) -> Any:
    if not isinstance(value, torch.Tensor):
        return value
    return (value.view(torch.int16) if value.dtype == torch.bfloat16 else value.detach()).numpy()


def read(row: Any, place: int) -> Any:
    raise TypeError("only a compiled loop can call this")


def write(row: Any, place: int, value: Any) -> None:
    raise TypeError("only a compiled loop can call this")


def sigmoid(value: Any) -> Any:
    raise TypeError("only a compiled loop can call this")


def _tanh(value: Any) -> Any:
    return TWO * sigmoid(TWO * value) - ONE


tanh: Callable[[Any], Any] = register_jitable(forceinline=True, **_OPTIONS)(_tanh)


def _read(row: Any, place: int) -> Any:
    if row.dtype == numba.int16:
        return lambda row, place: np.int32(np.int32(row[place]) << 16).view(np.float32)
    return lambda row, place: row[place]


def _write(row: Any, place: int, value: Any) -> Any:
    def rounded(row: Any, place: int, value: Any) -> None:
        row[place] = np.int32(np.float32(value).view(np.int32) + 0x8000) >> 16

    def plain(row: Any, place: int, value: Any) -> None:
        row[place] = value

    return rounded if row.dtype == numba.int16 else plain


def _sigmoid(value: Any) -> Any:
    """The C library's `exp` takes one number at a time. Here 2^x is 2^round(x), set as bits, times a short series."""
    log2_e, limit = np.float32(1 / math.log(2)), np.float32(60)

    def vectorised(value: Any) -> Any:
        power = -log2_e * value
        power = limit if power > limit else power
        power = -limit if power < -limit else power
        whole = np.rint(power)
        series = _TAYLOR[0]
        for coefficient in _TAYLOR[1:]:
            series = series * (power - whole) + coefficient
        return ONE / (ONE + series * np.int32((np.int32(whole) + 127) << 23).view(np.float32))

    return vectorised if value == numba.float32 else lambda value: 1 / (1 + math.exp(-value))


for _name, _by_type in ((read, _read), (write, _write), (sigmoid, _sigmoid)):
    overload(_name, jit_options={"forceinline": True, **_OPTIONS}, strict=False)(_by_type)
