"""python -m experiments.benchmark [--json]"""

import argparse
import json
from pathlib import Path
from typing import Any

from experiments.speed.against import time_against
from experiments.speed.throughput import Effort
from experiments.tasks import task_of
from experiments.training.hardware import Hardware, has_bfloat16
from hms_dgl.errors import run_command
from preprocess.mathematics.selection import Selection
from preprocess.options import DataOptions

FORMAT_VERSION = 2


def main(words: list[str] | None = None) -> None:
    command = argparse.ArgumentParser(prog="python -m experiments.benchmark", description="Measure speed and memory.")
    command.add_argument("--json", action="store_true", help="print JSON in place of the table")
    command.add_argument(
        "--dataset", help="by default math23k if its files are here, else sample; mathematics times the transformers"
    )
    command.add_argument(
        "--model", type=Path, metavar="DIR", help="search with this model, not with the one that the benchmark trains"
    )
    command.add_argument("--against", type=Path, metavar="DIR", help="time a default run here and in that checkout")
    command.add_argument("--against-cache", type=Path, metavar="DIR", help="that checkout's --cache-dir")
    command.add_argument("--quick", action="store_true", help="a few steps only, to see that it runs")
    DataOptions.add_arguments(command)
    Selection.add_arguments(command)
    Hardware.add_arguments(command)
    arguments = command.parse_args(words)
    effort, choices = Effort(1, 1, 0, 16) if arguments.quick else Effort(), _precisions(arguments)
    if arguments.against:
        figures = time_against(arguments, effort)
    else:
        figures = task_of(arguments.dataset).benchmark(arguments, choices, effort)
    figures = {"format_version": FORMAT_VERSION, "hardware": [*choices.values()][-1].describe(), **figures}
    print(json.dumps(figures, indent=1) if arguments.json else _table(figures))


def _precisions(arguments: argparse.Namespace) -> dict[str, Hardware]:
    lowers = has_bfloat16(Hardware.from_arguments(arguments).device) and arguments.precision != "float32"
    names = ["float32", "bfloat16"][: 1 + lowers]
    return {name: Hardware.choose(arguments.device, name, arguments.kernels) for name in names}


def _table(figures: dict[str, Any]) -> str:
    machine = ", ".join(f"{name} {value}" for name, value in figures["hardware"].items() if name != "precision")
    lines = [f"{figures['dataset']}, parser {figures['parser']}; {machine}"]
    for title, part in figures["parts"].items():
        lines.append(f"\n{title.replace('_', ' '):<36}{'median':>9}{'min':>9}{'max':>9}")
        for name, values in part.items():
            lines.append(f"  {name.replace('_', ' '):<34}" + "".join(f"{value:>9.2f}" for value in values.values()))
    headlines = {name: value for name, value in figures.items() if isinstance(value, float)}
    return "\n".join([*lines, "", *(f"{name.replace('_', ' '):<36}{value:>9.2f}" for name, value in headlines.items())])


if __name__ == "__main__":
    run_command(main)
