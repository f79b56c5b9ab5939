"""A long file is solved by a process for each core. Half of the work is Python's, which threads cannot share."""

import argparse
import os
import sys
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain

from hms_dgl.banks.bank import Bank
from hms_dgl.banks.results import Result, results_by, solve_bank
from hms_dgl.commands.loading import load_solver
from hms_dgl.solving.solution import Solution
from hms_dgl.solving.solver import Solver
from hms_dgl.workers import in_parallel

ROWS_FOR_A_PROCESS = 500  # with fewer, it takes longer to start than it saves
_MOST_PROCESSES = 8  # each holds the models
_WORDS_AT_ONCE = 6000


def solve_on_all_cores(arguments: argparse.Namespace, bank: Bank, check: bool) -> Iterator[Result]:
    solver = load_solver(arguments)
    count = min(os.cpu_count() or 1, _MOST_PROCESSES, len(bank) // ROWS_FOR_A_PROCESS)
    # torch and the parsers are too large to load many times, and torch has threads of its own.
    if count < 2 or arguments.parser not in ("auto", "none") or {"torch", "spacy"} & sys.modules.keys():
        return solve_bank(solver, bank, check)
    work = partial(_solve, arguments.model, arguments.parser, arguments.threshold)
    solve = partial(in_parallel, work, workers=count, advice="")
    return chain.from_iterable(results_by(solve, bank, check, _WORDS_AT_ONCE))


def _solve(model: str, parser: str, threshold: float, texts: list[str]) -> list[Solution]:
    return _loaded(model, parser=parser, threshold=threshold).solve_many(texts)


_loaded = cache(Solver.load)
