"""Which problems share a batch, and getting batches to the device."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from hms_dgl.ops.transfer import to_device
from hms_dgl.problems.indices import Indices

_LENGTH_NOISE = 0.15


def shuffled_batches(lengths: Indices, size: int, chance: np.random.Generator) -> list[Indices]:
    """Problems of similar length go together, so that the recurrent layer's products stay large to the last step."""
    order = np.argsort(np.log(lengths) + chance.normal(0, _LENGTH_NOISE, len(lengths)))
    batches = _cut(order, size)
    return [batches[index] for index in chance.permutation(len(batches))]


def drawn_by_weight(weights: NDArray[np.float64], count: int, chance: np.random.Generator) -> Indices:
    """Systematic sampling: an example of weight 2.5 comes two or three times, and never none or five."""
    order = chance.permutation(len(weights))
    ends = np.cumsum(weights[order])
    places: Indices = np.searchsorted(ends, (np.arange(count) + chance.random()) * ends[-1] / count)
    return order[places]


def ordered_batches(lengths: Indices, size: int) -> list[Indices]:
    return _cut(np.argsort(lengths, kind="stable"), size)


def _cut(order: Indices, size: int) -> list[Indices]:
    return [order[start : start + size] for start in range(0, len(order), size)]


def loaded(make: Callable[[Indices], Any], plan: Sequence[Indices], device: torch.device) -> Iterator[Any]:
    """While an accelerator works on one batch, a thread prepares the next. A CPU has no idle core for that."""
    if device.type == "cpu" or not plan:
        yield from map(make, plan)
        return
    with ThreadPoolExecutor(1) as thread:
        ready = thread.submit(make, plan[0])
        for problems in plan[1:]:
            batch, ready = ready.result(), thread.submit(make, problems)
            yield to_device(batch, device)
        yield to_device(ready.result(), device)
