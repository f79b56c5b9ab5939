"""The one place that imports DGL."""

import os
import sys
import warnings
from types import ModuleType

# Without this DGL prints a notice and writes a file in the user's home.
os.environ["DGLBACKEND"] = "pytorch"
# DGL 2.1, the only one for Python 3.12, fails at import in GraphBolt, which we do not use.
if sys.version_info >= (3, 12):
    sys.modules.setdefault("dgl.graphbolt", ModuleType("dgl.graphbolt"))

with warnings.catch_warnings():  # Python 3.12 warns of its docstrings, when it first compiles them
    warnings.simplefilter("ignore", SyntaxWarning)
    import dgl

__all__ = ["dgl"]
