"""The bundled models on banks of typed problems, from what `experiments.evaluate --json` printed."""

from collections.abc import Iterator
from typing import Any

from experiments.report.markdown import table
from experiments.report.results import Results, interval

_BANKS = {
    "asdiv": "ASDiv",
    "svamp": "SVAMP",
    "gsm8k": "GSM8K",
    "math23k": "Math23K",
    "cmath": "CMATH",
    "ape210k": "Ape210K",
    "bdci2020": "BDCI 2020",
}
_COLUMNS = ["problems", "right", "95% interval", "`solved`", "right among those"]


def overall(results: Results) -> str:
    rows = (
        [title, split, *_cells(scores), f"{scores['calibration_error']:.3f}"]
        for bank, title in _BANKS.items()
        for split, scores in _splits(results, bank)
    )
    return table(["bank", "split", *_COLUMNS, "calibration error"], rows)


def by_column(results: Results, column: str) -> str:
    """Of each bank's test split if that was scored by this column, and otherwise of its validation split."""
    rows = []
    for bank, title in _BANKS.items():
        found = [(split, scores["by"][column]) for split, scores in _splits(results, bank) if column in scores["by"]]
        for split, groups in found[-1:]:
            rows += [[title, split, label or "(none)", *_cells(group)] for label, group in groups.items()]
    return table(["bank", "split", column, *_COLUMNS], rows)


def missing_facts(results: Results) -> str:
    rows: list[list[str]] = []
    for bank, title in _BANKS.items():
        runs = results.runs(bank, "missing-facts")
        rows += [[title, f"{count:,}", f"{runs.mean('solved'):.1%}"] for count in runs.values("problems")]
    return table(["bank", "problems", "still `solved`"], rows)


def _splits(results: Results, bank: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for split in ("validation", "test"):
        yield from ((split, {"by": {}} | scores) for scores in results.runs(bank, f"bundled-{split}").values(split))


def _cells(scores: dict[str, Any]) -> list[str]:
    solved = scores["solved"]
    among = f"{solved['accuracy']:.1%}" if solved["count"] else ""
    return [f"{scores['count']:,}", f"{scores['accuracy']:.1%}", interval(scores), f"{solved['share']:.1%}", among]
