"""A torch model to and from its folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import safetensors.torch

from hms_dgl.errors import SettingError, StorageError
from hms_dgl.models.base import Model
from hms_dgl.models.ensemble import Ensemble, sharing
from hms_dgl.models.exporting import export
from hms_dgl.models.learner import Learner
from hms_dgl.models.registry import MODELS, find_learner
from hms_dgl.networks.stored import WEIGHTS, Origin, StoredModel, damaged


def save_model(folder: Path, model: Learner, origin: Origin) -> None:
    """HMS is exported too, so that it solves with no torch."""
    weights = safetensors.torch.save({name: value.cpu() for name, value in model.state_dict().items()})
    members = len(model.members) if isinstance(model, Ensemble) else 1
    stored = StoredModel(origin, members, model.describe())
    stored.write(folder, weights)
    export(folder, model, stored)


def load_model(folder: Path, trusted: str = "") -> tuple[Model, Origin]:
    """As `load_learner`, for a model of word problems."""
    model, origin = load_learner(folder, trusted)
    if not isinstance(model, Model):
        raise SettingError(f"{folder} holds a {origin.model}, which does not read word problems")
    return model, origin


def load_learner(folder: Path, trusted: str = "") -> tuple[Learner, Origin]:
    """Importing runs code, so a model from another package loads only if the caller names it as `trusted`."""
    stored = StoredModel.read(folder)
    if (name := stored.origin.model) not in (*MODELS, trusted):
        advice = f"allow it with --trust {name}, or under --init with --model"
        raise StorageError(f"{folder} needs the code of {name}: {advice}")
    model_type, _ = find_learner(name)
    try:
        members: Iterator[Any] = (model_type.restore(stored.description) for _ in range(stored.members))
        model: Learner = Ensemble.of(sharing(members))
        model.load_state_dict(safetensors.torch.load_file(folder / WEIGHTS))
    except (KeyError, TypeError, RuntimeError) as error:
        raise damaged(folder) from error
    return model.eval(), stored.origin
