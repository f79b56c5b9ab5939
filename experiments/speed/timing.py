"""The benchmark's instruments: a clock, the machine's limit, and the work in a batch."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import torch
from torch import nn

from hms_dgl.ops.gru import BiGru
from hms_dgl.ops.linear import Linear
from hms_dgl.ops.products import product


def seconds(work: Callable[[], object], device: torch.device) -> float:
    def now() -> float:
        if device.type == "cuda":
            torch.cuda.synchronize(device)
        return time.perf_counter()

    start = now()
    work()
    return now() - start


def spread(values: Sequence[float]) -> dict[str, float]:
    return {"median": statistics.median(values), "min": min(values), "max": max(values)}


def product_rate(dtype: torch.dtype, device: torch.device) -> float:
    """GFLOP/s of a 512 x 512 by 512 x 1024 product, the best of torch's route and ours, in either layout."""
    left, right = (torch.randn(512, width, device=device).to(dtype) for width in (512, 1024))
    layouts = right, right.T.contiguous().T
    ways = [partial(torch.mm, left, one) for one in layouts] + [partial(product, left, one.T) for one in layouts]
    return 2 * 512 * 512 * 1024 / 1e9 / min(statistics.median(seconds(way, device) for _ in range(9)) for way in ways)


def useful_gflop(model: nn.Module, batches: Iterable[Any]) -> float:
    """Three times the forward pass's products with weight matrices, without padding. Nothing else counts as work."""
    multiplications = 0

    def count(layer: nn.Module, inputs: tuple[Any, ...]) -> None:
        nonlocal multiplications
        rows = len(inputs[-1])
        if isinstance(layer, Linear):
            multiplications += rows * layer.weight.numel()
        elif isinstance(layer, BiGru):  # a problem's first word has no state to multiply
            with_state = rows - inputs[0].step_sizes[0]
            multiplications += rows * layer.input_weight.numel() + with_state * layer.state_weight.numel()

    hooks = [layer.register_forward_pre_hook(count) for layer in model.modules() if isinstance(layer, Linear | BiGru)]
    for batch in batches:
        model(batch)
    for hook in hooks:
        hook.remove()
    return 3 * 2 * multiplications / 1e9
