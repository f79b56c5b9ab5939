"""The solver installs anywhere. The libraries for training come with it only where DGL has a build."""

import sys
from importlib.util import find_spec

from hms_dgl.errors import SettingError, run_command

_FOR_TRAINING = ("torch", "dgl", "gensim", "numba", "sklearn")


def missing_for_training() -> list[str]:
    return [name for name in _FOR_TRAINING if not find_spec(name)]


def require_training(what: str) -> None:
    if missing := missing_for_training():
        advice = "`pip install .` brings what it needs under Python 3.11 or 3.12, on Linux or an Apple silicon Mac"
        raise SettingError(f"{what} needs {', '.join(missing)}, which this Python lacks: {advice}")


def check_training_command() -> None:
    """For a package's `__init__`, which `python -m` runs before a command's own imports can fail."""
    if sys.argv[:1] == ["-m"]:
        run_command(lambda: require_training("this command"))
