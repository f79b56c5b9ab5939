"""Speed, from what `experiments.benchmark --json` and `experiments.solver_speed` print."""

import json
from typing import Any

from experiments.report.markdown import table
from experiments.report.results import Results, machine

_SOLVER_COSTS = {
    "cold_start_seconds": "`hms solve TEXT` from a cold start, s",
    "one_problem_ms": "one problem, warm, ms",
    "many_ms_each": "`solve_many`, ms a problem",
    "csv_seconds": "`hms solve --file` on {rows:,} rows of CSV, s",
    "csv_peak_mb": "the same, peak MB",
    "idle_server_mb": "the server, idle, MB",
}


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


def solving(results: Results) -> str:
    rows: list[list[str]] = []
    for figures in _stored(results, "solver"):
        for name, title in _SOLVER_COSTS.items():
            ours, theirs, gain = (figures.get(side, {}).get(name) for side in ("ours", "against", "gain"))
            rows.append([title.format(**figures), *(f"{one:.3g}" if one else "" for one in (ours, theirs, gain))])
        busy, book = figures["busy_server"], figures["workbook"]
        alone = {
            "the slowest small request beside the largest, s": busy["slowest_small_request_seconds"],
            "the server meanwhile, peak MB": busy["peak_mb"],
            f"reading and writing {book['rows']:,} rows, xlsx over CSV": book["ratio"],
        }
        rows += [[title, f"{value:.3g}", "", ""] for title, value in alone.items()]
    return table(["cost", "this checkout", "the other", "gain"], rows)


def _stored(results: Results, kind: str) -> list[dict[str, Any]]:
    return [json.loads(path.read_bytes()) for path in sorted(results.folder.glob(f"speed/{kind}*.json"))]
