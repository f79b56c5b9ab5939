"""A folder of results or of runs, grouped into rows: one model under one preset on one data set, over its seeds."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from experiments.folders.run_folder import FORMAT_VERSION
from hms_dgl.storage import read_json

DATASETS = {
    "math23k": "Math23K",
    "mawps": "MAWPS",
    "mawps-single": "MAWPS-single",
    "asdiv-a": "ASDiv-A",
    "svamp": "SVAMP",
    "gsm8k": "GSM8K",
}
_METRICS = "metrics.json"
AUTHORS_PROTOCOL = "the authors' protocol: best test of any epoch"
# A virtual machine gives its processor no better name.
_PROCESSORS = {
    "AMD EPYC (family 25, model 1)": "Zen 3",
    "AMD EPYC (family 25, model 17)": "Zen 4",
    "AMD EPYC (family 26, model 2)": "Zen 5",
    "Intel(R) Xeon(R) Processor @ 2.00GHz (family 6, model 85)": "Skylake",
    "Intel(R) Xeon(R) Processor @ 2.60GHz (family 6, model 106)": "Ice Lake",
    "Intel(R) Xeon(R) Processor (family 6, model 167)": "Xeon with AMX",
}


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
        return _percent(self.values(*keys, "accuracy"))

    def best_test(self) -> str:
        """Of runs with `watch_test`."""
        return _percent(self.values("best_test_of_any_epoch"))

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

    def runs(self, dataset: str, name: str) -> Runs:
        """`name` is as in hms-study, and further seeds are hms-study-seed1 and so on: as files, or as runs' folders."""
        folder = self.folder / dataset
        for ending in (".json", f"/{_METRICS}"):
            if paths := [*folder.glob(name + ending), *sorted(folder.glob(f"{name}-seed*{ending}"))]:
                return Runs([read_json(path, FORMAT_VERSION) for path in paths])
        return Runs([])

    def found(self) -> dict[Path, dict[str, Any]]:
        """Every `metrics.json` at any depth, and every copy of one under another name."""
        found = {}
        for path in sorted(self.folder.rglob("*.json")):
            is_ours = path.is_file() and (path.name == _METRICS or b'"train_seconds"' in path.read_bytes())
            if is_ours and {"command", "settings", "validation"} <= (run := read_json(path, FORMAT_VERSION)).keys():
                found[path.relative_to(self.folder)] = run
        return found


def _percent(shares: Sequence[float]) -> str:
    values = [100 * share for share in shares]
    if len(values) < 2:
        return f"{values[0]:.1f}" if values else ""
    return f"{statistics.fmean(values):.1f} ± {statistics.stdev(values):.1f}"


def interval(scores: dict[str, Any]) -> str:
    return " - ".join(f"{100 * end:.1f}" for end in scores["interval"])


def with_count(group: dict[str, Any]) -> str:
    return f"{100 * group['accuracy']:.0f} ({group['count']:,})" if group["count"] else ""


def machine(hardware: dict[str, Any]) -> str:
    processor = _PROCESSORS.get(hardware["processor"], hardware["processor"])
    threads = hardware["threads"] * hardware.get("processes", 1)
    device = f"{threads} × {processor}" if hardware["device"] == "cpu" else hardware["device"]
    return f"{device}, {hardware['precision']}"


def training(run: dict[str, Any]) -> str:
    return f"{run['train_seconds'] / 60:.0f} min, {machine(run['hardware'])}"
