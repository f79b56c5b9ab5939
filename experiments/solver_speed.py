"""python -m experiments.solver_speed: time the solver as users run it, beside another checkout if one is given."""

import argparse
import csv
import json
import os
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from openpyxl import Workbook

from experiments.speed.checkout import Checkout, megabytes
from hms_dgl.errors import SettingError, run_command
from hms_dgl.ops.processor import cpu_fact
from hms_dgl.text.typed import MAX_CHARACTERS
from hms_dgl.web.guard import MAX_REQUEST_BYTES
from preprocess.datasets import held_out_records
from preprocess.options import DataOptions, positive

FORMAT_VERSION = 2
_ROOT = Path(__file__).parent.parent
_MANY, _COLD_STARTS, _BUSY_SECONDS = 1000, 3, 5
_SMALL = "Jo has 8 figs and eats 3 of them. How many figs are left?"


def _costs(checkout: Checkout, texts: Sequence[str], rows: int) -> dict[str, float]:
    """Each is a time or a size, so less is better."""
    listed = checkout.scratch / "problems.json"
    listed.write_text(json.dumps(list(islice(cycle(texts), min(_MANY, rows)))))
    _, *starts = (checkout.solve(texts[0])[0] for _ in range(1 + _COLD_STARTS))  # the first compiles the modules
    costs = {"cold_start_seconds": median(starts)}
    costs |= json.loads(checkout.output(_ROOT / "experiments" / "speed" / "warm_solver.py", listed, checkout.parser))
    costs |= _csv_costs(checkout, texts, rows)
    with checkout.serving() as server:
        server.solve(text=_SMALL)
        return costs | {"idle_server_mb": megabytes(server.process)}


def _csv_costs(checkout: Checkout, texts: Sequence[str], rows: int) -> dict[str, float]:
    _write_csv(path := checkout.scratch / "problems.csv", [("id", "text"), *enumerate(islice(cycle(texts), rows))])
    return dict(zip(("csv_seconds", "csv_peak_mb"), _solve_file(checkout, path), strict=True))


def _busy_server(checkout: Checkout) -> dict[str, float]:
    """Small requests, during the first seconds of one that has as many of the longest texts as fit."""
    longest = f"{'a ' * (MAX_CHARACTERS // 2)}{_SMALL}"[-MAX_CHARACTERS:]
    with ThreadPoolExecutor() as pool, checkout.serving() as server:
        server.solve(text=_SMALL)
        large = pool.submit(server.solve, texts=[longest] * (MAX_REQUEST_BYTES // (MAX_CHARACTERS + 5)))
        end, seen = time.monotonic() + _BUSY_SECONDS, list[tuple[float, float]]()
        while not seen or (time.monotonic() < end and not large.done()):
            time.sleep(0.1)
            seen.append((server.solve(text=_SMALL), megabytes(server.process)))
        if large.done():
            large.result()  # a refused request would have kept nothing busy
    return dict(zip(("slowest_small_request_seconds", "peak_mb"), map(max, zip(*seen, strict=True)), strict=True))


def _workbook(checkout: Checkout, count: int) -> dict[str, float]:
    """The same rows in both formats. Their texts are empty, so that only reading and writing are timed."""
    rows = [("id", "text", "answer", "topic"), *((row, "", row / 4, f"topic {row % 50}") for row in range(count))]
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(checkout.scratch / "rows.xlsx")
    _write_csv(checkout.scratch / "rows.csv", rows)
    as_xlsx, as_csv = (_solve_file(checkout, checkout.scratch / f"rows.{kind}")[0] for kind in ("xlsx", "csv"))
    return {"rows": count, "xlsx_seconds": as_xlsx, "csv_seconds": as_csv, "ratio": as_xlsx / as_csv}


def _write_csv(path: Path, rows: Sequence[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def _solve_file(checkout: Checkout, path: Path) -> tuple[float, float]:
    return checkout.solve("--file", path, "--out", path.with_stem("solved"), "--overwrite")


def main(words: list[str] | None = None) -> None:
    command = argparse.ArgumentParser(prog="python -m experiments.solver_speed", description=__doc__.partition(": ")[2])
    command.add_argument("--dataset", default="sample", help="whose validation problems are solved")
    command.add_argument("--against", type=Path, metavar="DIR", help="another checkout; a gain is its cost over ours")
    command.add_argument("--rows", type=positive, nargs="+", default=[4000], help="of CSV files; the first is compared")
    command.add_argument("--workbook-rows", type=positive, default=200_000, metavar="N")
    DataOptions.add_arguments(command, parser="none")
    arguments = command.parse_args(words)
    if arguments.against and not (arguments.against / "hms_dgl" / "__main__.py").is_file():
        raise SettingError(f"--against {arguments.against}: that is no checkout of this project")
    _, problems = held_out_records(arguments.dataset, "validation", DataOptions.from_arguments(arguments))
    texts, (rows, *longer) = [problem.text for problem in problems], arguments.rows
    machine = {"processor": cpu_fact("model name"), "cores": os.cpu_count()}
    report = {"format_version": FORMAT_VERSION, "dataset": arguments.dataset, "parser": arguments.parser, "rows": rows}
    report |= {"hardware": machine | {name: metadata.version(name) for name in ("onnxruntime", "torch")}}
    with tempfile.TemporaryDirectory() as scratch:
        checkout = Checkout(_ROOT, arguments.parser, Path(scratch))
        report["ours"] = ours = _costs(checkout, texts, rows)
        if arguments.against:
            theirs = _costs(Checkout(arguments.against.resolve(), arguments.parser, Path(scratch)), texts, rows)
            report |= {"against": theirs, "gain": {name: theirs[name] / cost for name, cost in ours.items()}}
        report["longer_files"] = {count: _csv_costs(checkout, texts, count) for count in longer}
        report |= {"busy_server": _busy_server(checkout), "workbook": _workbook(checkout, arguments.workbook_rows)}
    print(json.dumps(json.loads(json.dumps(report), parse_float=lambda text: round(float(text), 3)), indent=1))


if __name__ == "__main__":
    run_command(main)
