"""Index arithmetic on runs of rows. On one problem's few rows, an array's methods are far cheaper than `np.*`."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Array: TypeAlias = Any  # of indices: NumPy's as they are built, and tensors once a torch model has them


def starts_of(counts: Indices) -> Indices:
    """Where each run starts: [2, 3, 1] -> [0, 2, 5]."""
    ends: Indices = counts.cumsum()
    return ends - counts


def owners(counts: Indices) -> Indices:
    """Each row's run: [2, 3, 1] -> [0, 0, 1, 1, 1, 2]."""
    return np.arange(len(counts)).repeat(counts)


def positions(counts: Indices) -> Indices:
    """Each row's place in its run: [2, 3, 1] -> [0, 1, 0, 1, 2, 0]."""
    return ranges(0, counts)


def ranges(starts: Indices | int, counts: Indices) -> Indices:
    """The given runs one after another: [7, 2], [2, 3] -> [7, 8, 2, 3, 4]."""
    shifts = (starts - starts_of(counts)).repeat(counts)
    return shifts + np.arange(len(shifts))


def inverse(order: Indices) -> Indices:
    """Where a permutation puts each row."""
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places


class Runs:
    """Consecutive rows that belong together, such as the words of each clause."""

    def __init__(self, counts: Indices) -> None:
        self.counts = counts.astype(np.int64)
        self.starts, self.total = starts_of(self.counts), int(self.counts.sum())

    def run(self, run: int) -> slice:
        return slice(self.starts[run], self.starts[run] + self.counts[run])

    def rows(self, runs: Indices) -> Indices:
        return ranges(self.starts[runs], self.counts[runs])
