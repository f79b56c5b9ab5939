"""The one place that imports DGL."""

import os
import sys
from types import ModuleType

# Without this DGL prints a notice and writes a file in the user's home.
os.environ["DGLBACKEND"] = "pytorch"
# DGL 2.1, the only one for Python 3.12, fails at import in GraphBolt, which we do not use.
if sys.version_info >= (3, 12):
    sys.modules.setdefault("dgl.graphbolt", ModuleType("dgl.graphbolt"))

import dgl

__all__ = ["dgl"]
