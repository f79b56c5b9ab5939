import ast

import pytest

from tests.support import ROOT


def imports(package):
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name.split(".")[0]) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield path.name, node.module.split(".")[0]


@pytest.mark.parametrize(
    ("package", "above"), [("hms_dgl", {"preprocess", "experiments"}), ("preprocess", {"experiments"})]
)
def test_imports_run_one_way(package, above):
    assert not [(file, module) for file, module in imports(package) if module in above]


def test_one_module_imports_dgl():
    everything = [pair for package in ("hms_dgl", "preprocess", "experiments") for pair in imports(package)]
    assert [file for file, module in everything if module == "dgl"] == ["backend.py"]
