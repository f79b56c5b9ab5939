"""python -m experiments.report"""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from experiments.report import banks, mathematics, paper, presets, runs, speed
from experiments.report.markdown import filled
from experiments.report.results import Results
from hms_dgl.errors import DataError, SettingError, run_command
from hms_dgl.storage import write_bytes

# The name that marks a table's place in the docs, its title, and what makes it.
TABLES: dict[str, tuple[str, Callable[[Results], str]]] = {
    "table-1": ("Table 1: the data sets", paper.statistics),
    "table-2": ("Table 2: test accuracy in percent, with the deviation over seeds", paper.accuracies),
    "paired": ("HMS against each other model, with the 95% interval and Holm's p", paper.paired),
    "paper-preset": ("HMS under the paper's own settings, against the study's runs", presets.paper_against_study),
    "table-3": ("Table 3: by expression length", partial(paper.by_group, key="by_expression_length")),
    "table-4": ("Table 4: by problem length", partial(paper.by_group, key="by_problem_length")),
    "table-5": ("Table 5: by clause count", partial(paper.by_group, key="by_clauses")),
    "parts": ("The models' parts", paper.parts),
    "presets": ("Our presets", presets.accuracies),
    "ingredients": ("What each ingredient of fast gains", presets.ingredients),
    "recipes": ("With reversal, relations and a second GRU layer", presets.recipes),
    "pointer": ("One softmax against the pointer's gate", presets.pointer),
    "clauses": ("The fast preset by clause count, with the problems", presets.by_clauses),
    "stored-settings": ("How these runs differ from today's presets", runs.stored_settings),
    "banks": ("The bundled models", banks.overall),
    "missing-facts": ("The bundled models, on problems that lack a fact", banks.missing_facts),
    "banks-by-kind": ("The bundled models, by kind of problem", partial(banks.by_column, column="kind")),
    "banks-by-grade": ("The bundled models, by grade", partial(banks.by_column, column="grade")),
    "modules": ("The Mathematics Dataset", mathematics.by_module),
    "operands": ("The TP-Transformer by the operands' length, with the questions", mathematics.by_operand_length),
    "transformers": ("The transformers' runs", mathematics.costs),
    "solving-speed": ("Solving, against the last release", speed.solving),
    "training-speed": ("Training against the machine's limit", speed.against_the_limit),
    "training-against": ("Training against the last release", speed.against_a_checkout),
}


def tables_of(results: Results) -> dict[str, str]:
    return {name: make(results) for name, (_, make) in TABLES.items()}


def main(words: list[str] | None = None) -> None:
    command = argparse.ArgumentParser(
        prog="python -m experiments.report",
        description="Make tables and figures from finished runs or stored results. It trains nothing.",
    )
    command.add_argument(
        "--results",
        type=Path,
        default=Path("results"),
        metavar="DIR",
        help="a run's folder, a folder of them, or results",
    )
    target = command.add_mutually_exclusive_group()
    target.add_argument(
        "--out", type=Path, default=Path("runs/report"), metavar="DIR", help="for report.md and figures"
    )
    target.add_argument(
        "--docs", type=Path, metavar="DIR", help="rewrite the tables and figures of these pages instead"
    )
    arguments = command.parse_args(words)
    results = Results(arguments.results)
    tables, listed = tables_of(results), runs.every_run(results)
    if not (listed or any(tables.values())):
        raise DataError(f"{results.folder} holds no results, and no finished run's metrics.json: give --results DIR")
    if arguments.docs:
        _rewrite_docs(arguments.docs, tables)
        paper.draw_groups(results, arguments.docs / "figures")
        return
    titled = {"The runs: accuracy in percent": listed} | {TABLES[name][0]: table for name, table in tables.items()}
    report = "\n".join(f"## {title}\n\n{table}" for title, table in titled.items() if table)
    figures = "".join(f"\n![{path.stem}]({path.name})\n" for path in paper.draw_groups(results, arguments.out))
    write_bytes(arguments.out / "report.md", (report + figures).encode())
    print(report)
    print(f"The report and its figures are in {arguments.out}", file=sys.stderr)


def _rewrite_docs(folder: Path, tables: dict[str, str]) -> None:
    if not (pages := list(folder.glob("*.md"))):
        raise SettingError(f"--docs {folder}: it has no Markdown pages")
    for page in pages:
        write_bytes(page, filled(page.read_text(encoding="utf-8"), tables).encode())


if __name__ == "__main__":
    run_command(main)
