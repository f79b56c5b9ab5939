"""python -m experiments.compare RUN RUN [TEXT ...]"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from experiments.folders.rows import read_rows
from experiments.folders.run_folder import PREDICTIONS, RunFolder
from experiments.word_problems.outcomes import Outcome, equation
from hms_dgl.banks.bank import Bank
from hms_dgl.banks.columns import Columns
from hms_dgl.commands.files import printable
from hms_dgl.errors import DataError, SettingError, run_command
from hms_dgl.solving.solution import Solution
from hms_dgl.solving.solver import Solver


def main(words: list[str] | None = None) -> None:
    arguments = _command().parse_intermixed_args(words)
    texts, names = list(arguments.texts), [arguments.first, arguments.second]
    if arguments.ids and (texts or arguments.file):
        raise SettingError("give --ids or problems of your own, not both")
    if arguments.file:
        texts += [row.record.text for row in Bank(arguments.file, Columns.from_arguments(arguments))]
    if not texts:
        _compare_runs(names, arguments.ids)
        return
    solvers = [Solver.load(name, parser=arguments.parser, trust=arguments.trust) for name in names]
    for text, *solutions in zip(texts, *(solver.solve_many(texts) for solver in solvers), strict=True):
        _show(text, list(zip(names, map(_written, solutions), strict=True)))


def _command() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(
        prog="python -m experiments.compare",
        description="Set two models' expressions side by side. With no problems given, on those that both runs "
        "were scored on and only one got right.",
    )
    command.add_argument("first", metavar="MODEL", help="a run's folder; for problems of your own, also bundled")
    command.add_argument("second", metavar="MODEL")
    command.add_argument("texts", nargs="*", metavar="TEXT", help="problems of your own")
    command.add_argument("--file", type=Path, metavar="F", help="or a file of them, as for hms solve")
    command.add_argument("--ids", nargs="+", default=[], metavar="ID", help="or these of the runs' scored problems")
    command.add_argument("--parser", default="auto", help="as for hms solve")
    command.add_argument("--trust", default="", metavar="PACKAGE:CLASS", help="allow the import of a model's own code")
    Columns.add_arguments(command)
    return command


def _written(solution: Solution) -> str:
    """With Eq. 17's gate at each symbol, from a model that has one: near 1 generates, and near 0 copies."""
    if not solution.expression:
        return solution.readable_answer or f"refused: {solution.reason}"
    nodes = sorted(solution.explain().nodes, key=lambda node: node.column)
    gates = [(node.symbol, node.attention.gate) for node in nodes if node.attention and node.attention.gate is not None]
    note = f"    gates: {'  '.join(f'{symbol} [{gate:.2f}]' for symbol, gate in gates)}" * bool(gates)
    return f"{solution.expression} = {solution.readable_answer}{note}"


def _compare_runs(names: Sequence[str], ids: Sequence[str]) -> None:
    folders = [RunFolder(Path(name)) for name in names]
    if len({folder.config().dataset for folder in folders}) > 1:
        raise SettingError("the runs are on different data sets: give problems of your own")
    split = "test" if all(folder.is_tested() for folder in folders) else "validation"
    ours, theirs = ({one.id: one for one in read_rows(own.path / PREDICTIONS[split], Outcome)} for own in folders)
    shared = [problem for problem in ours if problem in theirs]
    if missing := sorted(set(ids) - set(shared)):
        raise DataError(f"problem {missing[0]} is not in the {split} split of both runs")
    for problem in ids or [problem for problem in shared if ours[problem].right != theirs[problem].right]:
        first, pair = ours[problem], zip(names, (ours[problem], theirs[problem]), strict=True)
        rows = [
            (name, f"{equation(one.predicted, one.predicted_value)}    {'right' if one.right else 'wrong'}")
            for name, one in pair
        ]
        _show(f"{problem}: {first.text}", [("gold", equation(first.gold, first.gold_value)), *rows])


def _show(text: str, rows: Sequence[tuple[str, str]]) -> None:
    width = max(len(label) for label, _ in rows)
    print(printable(text), *(f"  {label:<{width}}  {row}" for label, row in rows), sep="\n")


if __name__ == "__main__":
    run_command(main)
