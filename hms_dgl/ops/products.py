"""Matrix products, by the fastest route that torch has.

On a CPU torch gives float32 products to MKL, which on AMD's processors with AVX-512 runs at half of oneDNN's rate.
There we call oneDNN ourselves. Elsewhere MKL is the faster, on Intel's by several times for a few rows. oneDNN, which
also serves bfloat16, spends about 2.5 ms and 400 KB on a kernel for each new shape, so its rows are padded to a few
sizes.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from hms_dgl.ops.compiled import loop, read, write
from hms_dgl.ops.processor import is_intel

_CAPABILITY = torch.backends.cpu.get_cpu_capability()
_HAS_ONEDNN = _CAPABILITY in ("AVX2", "AVX512") and torch.backends.mkldnn.is_available()
# By the processor's kind and not by a timing, so that a machine gives the same result every time.
_MKL_IS_FASTER = torch.backends.mkl.is_available() and (is_intel() or _CAPABILITY != "AVX512")
_FEW = 5  # rows, for which oneDNN's set-up costs more than it saves; one problem's search has no more
_CHUNK = 512  # rows that stay in the processor's cache while they are transposed


def product(rows: Tensor, matrix: Tensor) -> Tensor:
    """`rows @ matrix.T` in the matrix's precision. The matrix is contiguous, or the transpose of one that is."""
    if not rows.is_cpu or (matrix.dtype == torch.float32 and (_MKL_IS_FASTER or len(rows) <= _FEW)):
        return functional.linear(rows.to(matrix.dtype), matrix)
    count, rows = rows.shape[0], padded(rows, matrix.dtype)
    if _HAS_ONEDNN and matrix.dtype == torch.float32 and count:
        result: Tensor = torch.ops.mkldnn._linear_pointwise(rows, matrix, None, "none", [], "")
    else:
        result = functional.linear(rows, matrix)
    return result if count == rows.shape[0] else result[:count]


def weight_gradient(gradients: Tensor, inputs: Tensor, dtype: torch.dtype) -> Tensor:
    """`gradients.T @ inputs` in `dtype`."""
    if not (inputs.is_cpu and len(inputs)) or (dtype == torch.float32 and _MKL_IS_FASTER):
        return gradients.to(dtype).T @ inputs.to(dtype)
    if not (_HAS_ONEDNN and dtype == torch.float32):
        return padded(gradients, dtype).T @ padded(inputs, dtype)
    # oneDNN reads only its second factor transposed. The first is copied, so it should be the narrower.
    if len(inputs) > _CHUNK and gradients.shape[1] > inputs.shape[1]:
        return weight_gradient(inputs, gradients, dtype).T
    parts = (
        torch.ops.mkldnn._linear_pointwise(padded(left, dtype).T, padded(right, dtype).T, None, "none", [], "")
        for left, right in zip(gradients.split(_CHUNK), inputs.split(_CHUNK), strict=True)
    )
    total: Tensor = next(parts)
    for part in parts:
        total += part
    return total


def padded_count(count: int) -> int:
    """One of eight sizes an octave, and at most an eighth and eight rows more."""
    return count + -count % max(8, 1 << max(0, count.bit_length() - 4))


def padded(rows: Tensor, dtype: torch.dtype) -> Tensor:
    """Contiguous, and on a CPU with rows of zeros up to `padded_count`."""
    count = rows.shape[0]
    if not rows.is_cpu or count == padded_count(count):
        return rows.to(dtype).contiguous()
    result = rows.new_empty((padded_count(count), rows.shape[1]), dtype=dtype)
    _fill(rows.contiguous(), result)
    return result


def joined(parts: Sequence[Tensor]) -> Tensor:
    """Padded in the same copy."""
    if len(parts) == 1:
        return parts[0]
    count = sum(part.shape[0] for part in parts)
    return torch.cat([*parts, parts[0].new_zeros(padded_count(count) - count, parts[0].shape[1])])


@loop
def _fill(rows: Any, result: Any) -> None:
    values, places = rows.reshape(-1), result.reshape(-1)
    for place in range(len(values)):
        write(places, place, read(values, place))
    places[len(values) :] = 0
