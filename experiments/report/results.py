"""The files of `results/`, grouped into rows: one model under one preset on one data set, over its seeds."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from experiments.folders.run_folder import FORMAT_VERSION
from hms_dgl.errors import DataError
from hms_dgl.storage import read_json

DATASETS = {"math23k": "Math23K", "mawps": "MAWPS", "asdiv-a": "ASDiv-A", "svamp": "SVAMP"}


@dataclass(frozen=True)
class Runs:
    """The metrics of runs that differ only in their seed."""

    each: Sequence[dict[str, Any]]

    def __bool__(self) -> bool:
        return bool(self.each)

    def values(self, *keys: str) -> list[Any]:
        """Of the runs that have one under these keys."""
        found: list[Any] = list(self.each)
        for key in keys:
            found = [one[key] for one in found if one.get(key) is not None]
        return found

    def mean(self, *keys: str) -> float | None:
        return statistics.fmean(values) if (values := self.values(*keys)) else None

    def percent(self, *keys: str) -> str:
        """The accuracy under these keys; over several seeds, its mean and standard deviation."""
        values = [100 * value for value in self.values(*keys, "accuracy")]
        if len(values) < 2:
            return f"{values[0]:.1f}" if values else ""
        return f"{statistics.fmean(values):.1f} ± {statistics.stdev(values):.1f}"

    def by_problem(self, split: str = "test") -> dict[str, float]:
        """The share of the seeds that got each problem right."""
        verdicts = defaultdict(list)
        for scores in self.values(split):
            for key in ("right_ids", "wrong_ids"):
                for problem in scores[key]:
                    verdicts[problem].append(key == "right_ids")
        return {problem: statistics.fmean(own) for problem, own in verdicts.items()}


@dataclass(frozen=True)
class Results:
    folder: Path

    def __post_init__(self) -> None:
        if not any(self.folder.glob("*/*.json")):
            raise DataError(f"{self.folder} holds no results: name their folder with --results")

    def runs(self, dataset: str, name: str) -> Runs:
        """`name` is as in hms-study; further seeds are hms-study-seed1 and so on."""
        folder = self.folder / dataset
        paths = [*folder.glob(f"{name}.json"), *sorted(folder.glob(f"{name}-seed*.json"))]
        return Runs([read_json(path, FORMAT_VERSION) for path in paths])
