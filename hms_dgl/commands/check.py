"""hms check"""

import argparse
from collections import Counter
from typing import get_args

from hms_dgl.banks.checking import Verdict
from hms_dgl.banks.results import Result
from hms_dgl.commands.files import place_of, print_counts, printable, results_of
from hms_dgl.solving.solution import Solution, percent


def run(arguments: argparse.Namespace) -> None:
    counts: Counter[str] = Counter()
    suspects: list[tuple[float, int, str]] = []
    for result in results_of(arguments, check=True):
        assert result.check
        counts[result.check.verdict] += 1
        if arguments.json:
            continue
        if result.check.verdict == "suspect":
            suspects.append((-(result.solution.confidence or 0), result.row.number, _report(result)))
        elif result.check.verdict == "cannot compare" and result.key and result.solution.exact:
            print(f"{place_of(result)}: cannot compare {printable(result.key[:40])!r}: {result.check.reason}")
    for *_, report in sorted(suspects):
        print(f"\n{report}")
    print(end="\n" * bool(suspects))
    print_counts(counts, get_args(Verdict), arguments)


def _report(result: Result) -> str:
    solution = result.solution
    ours = f"{printable(solution.readable_answer)} ({percent(solution.confidence or 0)} confident)"
    heading = f"{place_of(result)}: the key is {printable(result.key)}, and we get {ours}"
    if result.check and result.check.reason:
        heading += f": {printable(result.check.reason)}"
    return "\n  ".join([heading, printable(solution.text), *map(printable, _steps(solution))])


def _steps(solution: Solution) -> list[str]:
    return [step for part in solution.parts or [solution] for step in part.steps]
