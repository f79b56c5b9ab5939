"""hms solve"""

import argparse
import json
import sys
from typing import TYPE_CHECKING

from hms_dgl.encodings import decode
from hms_dgl.errors import TextError
from hms_dgl.solving.solution import Solution
from hms_dgl.text.scope import check_scope
from hms_dgl.text.typed import MAX_CHARACTERS, read_typed

if TYPE_CHECKING:
    from hms_dgl.solving.solver import Solver


def load_solver(arguments: argparse.Namespace) -> "Solver":
    from hms_dgl.solving.solver import Solver

    return Solver.load(arguments.model, parser=arguments.parser, threshold=arguments.threshold, trust=arguments.trust)


def run(arguments: argparse.Namespace) -> None:
    text = _standard_input() if arguments.text in ([], ["-"]) else " ".join(arguments.text)
    try:
        check_scope(read_typed(text))  # a refusal need not wait for torch
    except TextError as error:
        solution = Solution(text, "refused", str(error))
    else:
        solution = load_solver(arguments).solve(text)
    if arguments.json:
        print(json.dumps(solution.to_dict(), ensure_ascii=False))
    if solution.status == "refused":
        raise TextError(solution.reason)
    if not arguments.json:
        print(solution)


def _standard_input() -> str:
    if sys.stdin.isatty():
        raise TextError("give a problem, as in: hms solve 'Jo has 8 figs and eats 3. How many are left?'")
    limit = 4 * MAX_CHARACTERS + 4
    content = sys.stdin.buffer.read(limit + 1)
    if len(content) > limit:
        raise TextError(f"the text is too long: the limit is {MAX_CHARACTERS:,} characters")
    return decode(content).strip()
