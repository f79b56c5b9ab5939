"""From a model's folder to what serves it."""

from importlib import import_module
from pathlib import Path

from hms_dgl.installation import require_training
from hms_dgl.networks.graphs import read_graphs
from hms_dgl.networks.protocols import Network, Writer
from hms_dgl.networks.stored import Origin, StoredModel


def open_model(folder: Path, trusted: str = "") -> tuple[Network | Writer, Origin]:
    """ONNX Runtime if the model was exported, and otherwise torch. Only the one that serves is imported."""
    stored = StoredModel.read(folder)
    if graphs := read_graphs(folder, stored):
        from hms_dgl.networks.exported import ExportedHms

        return ExportedHms(folder, stored, graphs), stored.origin
    require_training(f"{folder} was not exported, so it")
    learner, origin = import_module("hms_dgl.models.saving").load_learner(folder, trusted)
    return learner.served(), origin
