"""Which model serves, and when it is sure. The command line reads this before it imports the solver."""

import os
from pathlib import Path

from hms_dgl.errors import StorageError
from hms_dgl.text.problem import LANGUAGE_NAMES

BUNDLED = Path(__file__).parent.parent / "bundled"
# The lowest, in steps of 0.05, at which `solved` is as precise as we ask on every development bank, and is said of at
# most 3% of their problems once a fact is deleted.
THRESHOLD = 0.9


def model_folder(name: str | os.PathLike[str]) -> Path:
    """Of `en`, `zh`, a model's folder or a run's. A cross-validated run gives its first fold's."""
    folder = BUNDLED / str(name) if name in LANGUAGE_NAMES else Path(name).expanduser()
    for candidate in (folder, folder / "fold-1"):
        if (candidate / "model.json").is_file():
            return candidate
    raise StorageError(f"{folder} is not the folder of a model or of a finished run: it has no model.json")
