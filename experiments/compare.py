"""python -m experiments.compare RUN RUN [TEXT ...]"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from experiments.folders.rows import read_rows
from experiments.folders.run_folder import PREDICTIONS, RunFolder
from experiments.report.pairing import Difference, written
from experiments.scoring.scores import GROUPINGS
from experiments.tasks import TASKS
from experiments.word_problems.outcomes import Outcome, equation
from hms_dgl.banks.bank import Bank
from hms_dgl.banks.columns import Columns
from hms_dgl.commands.files import printable
from hms_dgl.errors import DataError, SettingError, StorageError, run_command
from hms_dgl.solving.solution import Solution
from hms_dgl.solving.solver import Solver

Pair = tuple[list[Outcome], list[Outcome]]  # of one problem, which may validate several folds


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
        "were scored on and only one got right; then their accuracy by clause count, and a paired test.",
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
    split, pairs = _paired_outcomes([RunFolder(Path(name)) for name in names])
    if missing := [problem for problem in ids if problem not in pairs]:
        raise DataError(f"problem {missing[0]} is not in the {split} split of both runs")
    for problem in ids or [problem for problem, (ours, theirs) in pairs.items() if _share(ours) != _share(theirs)]:
        first = pairs[problem][0][0]
        rows = [
            (name, f"{equation(one.predicted, one.predicted_value)}    {'right' if one.right else 'wrong'}")
            for name, own in zip(names, pairs[problem], strict=True)
            for one in own
        ]
        _show(f"{problem}: {first.text}", [("gold", equation(first.gold, first.gold_value)), *rows])
    if not ids:
        print(f"\nA is {names[0]}", f"B is {names[1]}", "", *_summary(split, pairs), sep="\n")


def _paired_outcomes(folders: Sequence[RunFolder]) -> tuple[str, dict[str, Pair]]:
    """The last split that both runs scored, and the problems that they share in it."""
    datasets = {folder.config().dataset for folder in folders}
    if len(datasets) > 1 or datasets & TASKS.keys():
        raise SettingError("the runs are not on one data set of word problems: give problems of your own")
    split = "test" if all(folder.is_tested() for folder in folders) else "validation"
    ours, theirs = (_outcomes(folder, split) for folder in folders)
    # A file that was edited between the runs may give one id to two problems.
    shared = [one for one in ours if one in theirs and ours[one][0].gold_value == theirs[one][0].gold_value]
    if not shared:
        raise DataError(f"the runs' {split} splits have no problem in common")
    return split, {problem: (ours[problem], theirs[problem]) for problem in shared}


def _outcomes(folder: RunFolder, split: str) -> dict[str, list[Outcome]]:
    if not (path := folder.path / PREDICTIONS[split]).exists():
        raise StorageError(f"{folder.path} is not finished: carry on with the command that began it")
    found = defaultdict(list)
    for outcome in read_rows(path, Outcome):
        found[outcome.id].append(outcome)
    return found


def _share(outcomes: Sequence[Outcome]) -> float:
    return fmean(outcome.right for outcome in outcomes)


def _summary(split: str, pairs: dict[str, Pair]) -> list[str]:
    def line(label: str, group: Sequence[Pair]) -> str:
        shares = [(_share(ours), _share(theirs)) for ours, theirs in group]
        first, second = map(fmean, zip(*shares, strict=True))
        only = f"{sum(a > b for a, b in shares):>8,}{sum(b > a for a, b in shares):>8,}"
        return f"{label:<12}{len(group):>9,}{first:>8.1%}{second:>8.1%}{100 * (first - second):>+10.1f}{only}"

    clauses = GROUPINGS["by_clauses"]
    groups = {label: [one for one in pairs.values() if clauses.label(one[0][0]) == label] for label in clauses.labels}
    gap = Difference.of(*({problem: _share(pair[side]) for problem, pair in pairs.items()} for side in (0, 1)))
    return [
        f"{'clauses':<12}{'problems':>9}{'A':>8}{'B':>8}{'A less B':>10}{'only A':>8}{'only B':>8}",
        *(line(label, group) for label, group in (groups | {split: list(pairs.values())}).items() if group),
        f"\nA less B is {gap} points at 95%, by a paired t-test over the problems (p: {written(gap.p)}).",
    ]


def _show(text: str, rows: Sequence[tuple[str, str]]) -> None:
    width = max(len(label) for label, _ in rows)
    print(printable(text), *(f"  {label:<{width}}  {row}" for label, row in rows), sep="\n")


if __name__ == "__main__":
    run_command(main)
