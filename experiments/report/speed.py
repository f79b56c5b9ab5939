"""The speed of training, from what `experiments.benchmark --json` prints."""

import json
from typing import Any

from experiments.report.markdown import table
from experiments.report.results import Results, machine


def against_the_limit(results: Results) -> str:
    rows = (
        [
            machine(figures["hardware"] | {"precision": name.split("_")[2]}),
            name.split("_")[1],
            f"{part['problems_per_second']['median']:.0f}",
            f"{part['gflop_per_problem']['median']:.2f}",
            f"{part['limit_gflops']['median']:.0f}",
            f"{part['fraction_of_limit']['median']:.0%}",
        ]
        for figures in _stored(results, "benchmark")
        for name, part in figures["parts"].items()
        if name.startswith("train_")
    )
    return table(["machine", "trained", "a second", "GFLOP each", "limit, GFLOP/s", "of the limit"], rows)


def against_a_checkout(results: Results) -> str:
    def cells(figures: dict[str, Any], preset: str) -> list[str]:
        other, this = (figures["parts"][f"{preset}_in_{name}_checkout"] for name in ("other", "this"))
        rates = (f"{part['problems_per_second']['median']:.0f}" for part in (other, this))
        return [*rates, f"{figures[f'{preset}_times_as_fast']:.2f}", f"{this['peak_memory_mb']['median']:,.0f}"]

    rows = (
        [machine(figures["hardware"]), preset, *cells(figures, preset)]
        for figures in _stored(results, "against")
        for preset in ("study", "paper")
    )
    return table(["machine", "preset", "the other, a second", "this one", "ratio", "peak MB"], rows)


def _stored(results: Results, kind: str) -> list[dict[str, Any]]:
    return [json.loads(path.read_bytes()) for path in sorted(results.folder.glob(f"speed/{kind}*.json"))]
