"""The solver that the flags name. It is imported late, so that commands first refuse what they can."""

import argparse
from typing import TYPE_CHECKING

from hms_dgl.errors import SettingError

if TYPE_CHECKING:
    from hms_dgl.solving.solver import Solver


def load_solver(arguments: argparse.Namespace) -> "Solver":
    from hms_dgl.solving.solver import Solver

    solver = Solver.load(arguments.model, parser=arguments.parser, threshold=arguments.threshold, trust=arguments.trust)
    if arguments.command != "solve" and not solver.writes_expressions:
        raise SettingError(
            f"hms {arguments.command} needs a model of word problems; {arguments.model} serves hms solve"
        )
    return solver
