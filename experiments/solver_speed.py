"""python -m experiments.solver_speed: from text to solution, for one problem, for many, and for long files."""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch

from experiments.speed.timing import seconds, spread
from experiments.training.hardware import Hardware
from experiments.training.memory import peak_memory_mb
from hms_dgl.errors import DataError, run_command
from hms_dgl.solving.solver import Solver
from preprocess.datasets import held_out_records
from preprocess.options import DataOptions, positive

FORMAT_VERSION = 1
_SINGLES, _MANY, _ROUNDS = 200, 1000, 3


def _in_memory(texts: Sequence[str], parser: str) -> dict[str, Any]:
    solver, cpu = Solver.load(parser=parser), torch.device("cpu")
    many = list(islice(cycle(texts), _MANY))
    solver.solve_many(many)
    singles = [1000 * seconds(partial(solver.solve, text), cpu) for text in many[:_SINGLES]]
    return {
        "one_problem_ms": {"median": float(np.median(singles)), "95th_percentile": float(np.quantile(singles, 0.95))},
        "problems_per_second": spread([_MANY / seconds(lambda: solver.solve_many(many), cpu) for _ in range(_ROUNDS)]),
    }


def _on_file(texts: Sequence[str], rows: int, parser: str) -> dict[str, float]:
    """A whole `hms solve --file`, from CSV to JSON Lines."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder) / "problems.csv", Path(folder) / "solutions.jsonl"
        with source.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *enumerate(islice(cycle(texts), rows))])
        words = [sys.executable, "-m", "hms_dgl", "solve", "--file", source, "--out", target, "--parser", parser]
        start = time.perf_counter()
        with subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise DataError(f"hms solve failed on {rows:,} rows")
        return {"seconds": time.perf_counter() - start, "peak_memory_mb": peak_memory_mb(usage)}


def main(words: list[str] | None = None) -> None:
    command = argparse.ArgumentParser(prog="python -m experiments.solver_speed", description=__doc__.partition(": ")[2])
    command.add_argument("--dataset", default="sample", help="whose validation problems are solved")
    command.add_argument("--rows", type=positive, nargs="*", default=[], help="also solve files of these lengths")
    DataOptions.add_arguments(command, parser="none")
    arguments = command.parse_args(words)
    _, problems = held_out_records(arguments.dataset, "validation", DataOptions.from_arguments(arguments))
    texts = [problem.text for problem in problems]
    # First, since a child's peak memory starts from its parent's.
    files = {str(rows): _on_file(texts, rows, arguments.parser) for rows in arguments.rows}
    heading = {"format_version": FORMAT_VERSION, "dataset": arguments.dataset, "parser": arguments.parser}
    hardware = Hardware.choose("cpu", "float32", "torch").describe()
    print(json.dumps(heading | {"hardware": hardware, **_in_memory(texts, arguments.parser), "files": files}, indent=1))


if __name__ == "__main__":
    run_command(main)
