"""Sequences lie end to end, so that no product is spent on padding. Attention needs them as a padded table."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from hms_dgl.problems.indices import Indices, owners, positions


@dataclass(frozen=True)
class Grid:
    rows: Tensor  # (sequences, longest) each cell's row; a cell of padding repeats the first
    real: Tensor  # (sequences, longest) false for padding
    cells: Tensor  # (rows,) each row's cell

    @classmethod
    def of(cls, lengths: Indices) -> "Grid":
        real = np.arange(lengths.max()) < lengths[:, None]
        rows = np.zeros(real.shape, dtype=np.int64)
        rows[real] = np.arange(lengths.sum())
        return cls(*map(torch.from_numpy, (rows, real, owners(lengths) * lengths.max() + positions(lengths))))

    def table(self, rows: Tensor) -> Tensor:  # (rows, ...) -> (sequences, longest, ...)
        return rows.index_select(0, self.rows.flatten()).view(*self.rows.shape, *rows.shape[1:])

    def flat(self, table: Tensor) -> Tensor:  # (sequences, longest, ...) -> (rows, ...)
        return table.flatten(0, 1).index_select(0, self.cells)
