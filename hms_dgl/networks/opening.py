"""From a model's folder to what serves it."""

from importlib import import_module
from pathlib import Path

from hms_dgl.networks.protocols import Network, Writer
from hms_dgl.networks.stored import Origin


def open_model(folder: Path, trusted: str = "") -> tuple[Network | Writer, Origin]:
    """torch is imported only now, and by name, so that the solver loads without it."""
    learner, origin = import_module("hms_dgl.models.saving").load_learner(folder, trusted)
    return learner.served(), origin
