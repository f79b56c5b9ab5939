"""Any runs: their scores, and how their settings differ from today's presets."""

import shlex
from collections import defaultdict
from pathlib import Path
from typing import Any

from experiments.recipes.presets import SMALL_SPLIT, resolve
from experiments.report.markdown import table, without_empty_columns
from experiments.report.results import AUTHORS_PROTOCOL, DATASETS, Results, Runs, interval, training
from preprocess.mathematics.selection import NAME as MATHEMATICS

_NAMED = ("dataset", "model", "preset")
_IN_THE_DOCS = [(dataset, f"hms-{preset}") for preset in ("fast", "best", "study", "paper") for dataset in DATASETS]
_IN_THE_DOCS += [(MATHEMATICS, "tp-transformer-fast"), (MATHEMATICS, "transformer-fast")]


def every_run(results: Results) -> str:
    """Runs that differ only in their seed share a row."""
    groups: dict[tuple[str, ...], dict[Path, dict[str, Any]]] = defaultdict(dict)
    for path, run in results.found().items():
        settings = sorted(one for one in run["settings"].items() if one[1])  # one that is off may also be absent
        group = groups[*(run[name] for name in _NAMED), _other_flags(run), repr(settings)]
        if run not in group.values():  # the study keeps a copy of each run's metrics
            group[path] = run
    rows = []
    for (*named, flags, _), group in sorted(groups.items(), key=lambda item: item[0]):
        runs = Runs(list(group.values()))
        first, seeds = runs.each[0], " ".join(map(str, sorted(runs.values("seed"))))
        bounds = interval(first["test"]) if len(group) == 1 and "test" in first else ""
        scores = [runs.percent("validation"), runs.percent("test"), bounds, runs.best_test()]
        rows.append([*named, flags and f"`{flags}`", seeds, *scores, training(first), min(group).as_posix()])
    heading = [*_NAMED, "other flags", "seeds", "validation", "test", "95% interval", AUTHORS_PROTOCOL]
    return table(*without_empty_columns([*heading, "training of one", "file"], rows))


def _other_flags(run: dict[str, Any]) -> str:
    words = shlex.split(run["command"])[3:]
    for name in (*_NAMED, "seed"):
        if f"--{name}" in words:
            del words[(place := words.index(f"--{name}")) : place + 2]
    return shlex.join(words)


def stored_settings(results: Results) -> str:
    """The flags that turn today's preset into the one that a stored run had."""
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    for dataset, name in _IN_THE_DOCS:
        for run in results.runs(dataset, name).each[:1]:
            if "settings" in run and (flags := _departures(run)):
                titles = found[f"`{run['preset']}`", flags]
                titles.append(DATASETS.get(dataset, f"`{run['model']}`"))
    rows = ([preset, ", ".join(titles), f"`{flags}`"] for (preset, flags), titles in found.items())
    return table(["preset", "runs", "add to the command"], rows)


def _departures(run: dict[str, Any]) -> str:
    """A setting that the run's release lacked had its default there."""
    size, flags = run.get("statistics", {}).get("problems", SMALL_SPLIT), []
    for today in resolve(run["model"], run["preset"], {}, size):
        then = today.checked({name: one for name, one in run["settings"].items() if name in type(today).model_fields})
        for name, value in then.in_effect().items():
            if value != getattr(today, name) and name != "watch_test":  # which only observes
                flags += ["--set", f"{name}={str(value).lower() if isinstance(value, bool) else value}"]
    return shlex.join(flags)
