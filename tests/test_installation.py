"""The solver works with only its own requirements, and whatever needs more says so in one line."""

import os
import subprocess
import sys
from configparser import ConfigParser

import pytest
from packaging.requirements import Requirement

from tests.support import ROOT

PROBLEM = "Jo has 8 figs and eats 3 of them. How many figs are left?"
OLD_MODEL = ROOT / "tests" / "stored" / "format-1" / "hms"


def brought(python, system, machine):
    """What `pip install .` asks for there."""
    setup = ConfigParser()
    setup.read(ROOT / "setup.cfg")
    there = {"python_version": python, "sys_platform": system, "platform_machine": machine}
    listed = map(Requirement, setup["options"]["install_requires"].strip().splitlines())
    return {one.name: one.specifier for one in listed if not one.marker or one.marker.evaluate(there)}


@pytest.mark.parametrize(
    "there",
    ["3.13 linux x86_64", "3.14 darwin arm64", "3.11 darwin x86_64", "3.12 win32 AMD64", "3.12 win32 ARM64"],
)
def test_where_dgl_is_lacking_the_solver_comes_alone(there):
    listed = map(Requirement, (ROOT / "requirements-solver.txt").read_text().splitlines()[1:])
    assert brought(*there.split()) == {one.name: one.specifier for one in listed}


@pytest.mark.parametrize("there", ["3.11 linux x86_64", "3.12 linux aarch64", "3.12 darwin arm64"])
def test_elsewhere_training_comes_too(there):
    assert {"torch", "dgl", "onnx", "gensim"} <= set(brought(*there.split()))


@pytest.fixture
def run(tmp_path):
    """A module, in a Python that cannot import what only training brings."""
    names = set(brought("3.11", "linux", "x86_64")) - set(brought("3.13", "linux", "x86_64")) - {"packaging"}
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules.update(dict.fromkeys({[*names, 'sklearn']}))")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT))), "PYTHONUTF8": "1"}
    return lambda *words: subprocess.run(
        [sys.executable, "-m", *map(str, words)], capture_output=True, encoding="utf-8", env=environment
    )


def test_the_solver_needs_nothing_of_training(run, tmp_path):
    assert "8 - 3" in run("hms_dgl", "solve", PROBLEM).stdout
    run("hms_dgl", "check", ROOT / "examples" / "exercises.csv", "--out", tmp_path / "out.xlsx")
    assert (tmp_path / "out.xlsx").exists()
    doctor = run("hms_dgl", "doctor")
    assert doctor.returncode == 0
    assert "ok      Chinese model" in doctor.stdout
    assert "absent  training" in doctor.stdout


@pytest.mark.parametrize(
    "words",
    [["experiments.run"], ["experiments.report"], ["preprocess"], ["hms_dgl", "solve", "--model", OLD_MODEL, PROBLEM]],
    ids=["run", "report", "preprocess", "model-with-no-graphs"],
)
def test_what_needs_training_says_so_in_one_line(run, words):
    result = run(*words)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert "needs torch, dgl" in line
    assert "Python 3.11 or 3.12" in line
