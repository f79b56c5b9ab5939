"""HMS, a solver of math word problems: text -> problem -> graph -> model -> expression -> solution."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hms_dgl.errors import HmsError
    from hms_dgl.solving.solution import Solution
    from hms_dgl.solving.solver import Solver

__version__ = "0.1.0"
__all__ = ["HmsError", "Solution", "Solver"]

_HOMES = {"HmsError": "errors", "Solution": "solving.solution", "Solver": "solving.solver"}


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `hms --help` does not wait for the solver."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
