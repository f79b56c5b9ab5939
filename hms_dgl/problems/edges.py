"""The edges that one attention passes messages over."""

from dataclasses import dataclass

import numpy as np

from hms_dgl.problems.indices import Array, Indices, Runs, owners, starts_of


@dataclass(frozen=True)
class Edges:
    """A bipartite graph whose edges are in order of their target."""

    sources: Array  # (edges,)
    targets: Array  # (edges,)
    starts: Array  # (targets,) each target's first edge
    source_count: int

    @classmethod
    def of(cls, sources: Indices, in_degrees: Indices, source_count: int) -> "Edges":
        return cls(sources, owners(in_degrees), starts_of(in_degrees), source_count)

    @classmethod
    def from_runs(cls, runs: Runs, chosen: Indices) -> "Edges":
        """Target i gets an edge from each row of run `chosen[i]`."""
        return cls.of(runs.rows(chosen), runs.counts[chosen], runs.total)

    @classmethod
    def from_pairs(cls, sources: Indices, targets: Indices, source_count: int, target_count: int) -> "Edges":
        order = np.argsort(targets, kind="stable")
        return cls.of(sources[order], np.bincount(targets, minlength=target_count), source_count)

    @property
    def target_count(self) -> int:
        return len(self.starts)
