"""The solver that the flags name. Importing it takes seconds, so commands first refuse what they can."""

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hms_dgl.solving.solver import Solver


def load_solver(arguments: argparse.Namespace) -> "Solver":
    from hms_dgl.solving.solver import Solver

    return Solver.load(arguments.model, parser=arguments.parser, threshold=arguments.threshold, trust=arguments.trust)
