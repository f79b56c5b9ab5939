"""A saved model: a folder with `model.safetensors` and `model.json`. Nothing in it is pickled."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors.torch

from hms_dgl.errors import SettingError, StorageError
from hms_dgl.models.base import Model
from hms_dgl.models.ensemble import Ensemble, sharing
from hms_dgl.models.learner import Learner
from hms_dgl.models.registry import MODELS, find_learner
from hms_dgl.storage import read_json, sha256_of, write_bytes, write_json
from hms_dgl.text.problem import Language

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Origin:
    """What a model is, and how the text that it learned from was read."""

    model: str
    language: Language
    parser: str
    parser_version: str


def save_model(folder: Path, model: Learner, origin: Origin) -> None:
    """The JSON goes last and holds the weights' checksum, so a folder that has it is whole."""
    weights = folder / "model.safetensors"
    write_bytes(weights, safetensors.torch.save({name: value.cpu() for name, value in model.state_dict().items()}))
    content = {
        "origin": asdict(origin),
        "sha256": sha256_of(weights),
        "members": len(model.members) if isinstance(model, Ensemble) else 1,
        "description": model.describe(),
    }
    write_json(folder / "model.json", FORMAT_VERSION, content)


def load_model(folder: Path, trusted: str = "") -> tuple[Model, Origin]:
    """As `load_learner`, for a model of word problems."""
    model, origin = load_learner(folder, trusted)
    if not isinstance(model, Model):
        raise SettingError(f"{folder} holds a {origin.model}, which does not read word problems")
    return model, origin


def load_learner(folder: Path, trusted: str = "") -> tuple[Learner, Origin]:
    """Importing runs code, so a model from another package loads only if the caller names it as `trusted`."""
    content = read_json(folder / "model.json", FORMAT_VERSION)
    weights = folder / "model.safetensors"
    try:
        origin = Origin(**content["origin"])
        if origin.model not in (*MODELS, trusted):
            advice = f"allow it with --trust {origin.model}, or under --init with --model"
            raise StorageError(f"{folder} needs the code of {origin.model}: {advice}")
        if not weights.is_file() or sha256_of(weights) != content["sha256"]:
            raise StorageError(f"{weights} is missing or damaged: restore it from a copy, or train again")
        model_type, _ = find_learner(origin.model)
        members: Iterator[Any] = (model_type.restore(content["description"]) for _ in range(content["members"]))
        model: Learner = Ensemble.of(sharing(members))
        model.load_state_dict(safetensors.torch.load_file(weights))
    except (KeyError, TypeError, RuntimeError) as error:
        raise StorageError(f"{folder / 'model.json'} is damaged: it does not describe its weights") from error
    return model.eval(), origin
