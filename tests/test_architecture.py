"""Each package imports only those below it, and the solver loads with neither torch nor DGL."""

import ast
import subprocess
import sys

from tests.support import ROOT

# From the bottom up. Packages of one row do not import each other.
ROWS = [
    "errors",
    "installation settings storage workers",
    "text",
    "parsers expressions",
    "problems",
    "graph search",
    "ops networks",
    "pretrained",
    "models",
    "baselines mathematics solving",
    "banks",
    "web",
    "commands",
    "preprocess",
    "experiments",
]
ROW_OF = {package: row for row, packages in enumerate(ROWS) for package in packages.split()}
FOR_TRAINING = {"graph", "ops", "pretrained", "models", "baselines", "mathematics", "preprocess", "experiments"}


def package_of(module):
    return module.removeprefix("hms_dgl.").partition(".")[0]


def imports():
    """Each file, its package, and a package that it imports, be it only within a function."""
    for path in (path for top in ("hms_dgl", "preprocess", "experiments") for path in (ROOT / top).rglob("*.py")):
        name = path.relative_to(ROOT)
        own = package_of(".".join(name.with_suffix("").parts))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom) and own not in ("__init__", "__main__"):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((name.as_posix(), own, package_of(prefix + alias.name)) for alias in node.names)


def test_no_import_runs_upward_or_sideways():
    assert not {
        (file, other) for file, own, other in imports() if other != own and ROW_OF.get(other, -1) >= ROW_OF[own]
    }


def test_the_solving_packages_name_nothing_of_training():
    heavy = {"torch", "dgl", *FOR_TRAINING}
    named = {file for file, own, other in imports() if own not in FOR_TRAINING and other in heavy}
    assert named <= {"hms_dgl/commands/doctor.py"}  # whose job is to try them


def test_one_module_imports_dgl():
    assert [file for file, _, other in imports() if other == "dgl"] == ["hms_dgl/graph/backend.py"]


def test_solving_loads_no_other_model():
    code = (
        "import sys, hms_dgl; hms_dgl.Solver.load(parser='none').solve('Jo has 8 figs and eats 3. How many are left?')"
    )
    words = [sys.executable, "-c", f"{code}; print(*sys.modules)"]
    loaded = {package_of(module) for module in subprocess.check_output(words, text=True).split()}
    assert "search" in loaded
    assert not loaded & {"baselines", "mathematics"}
