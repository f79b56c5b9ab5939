"""Named sets of settings, as differences from the paper's."""

from collections.abc import Mapping
from typing import Any

from experiments.training_settings import TrainingSettings
from hms_dgl.errors import SettingError
from hms_dgl.models.hms_settings import HmsSettings
from hms_dgl.models.registry import find_model
from hms_dgl.settings import Settings, unknown

_FAST: dict[str, Any] = {
    "hidden": 256,
    "layers": 2,
    "word_dropout": 0.05,
    "encoder_dropout": 0.3,
    "dropout": 0.2,
    "min_word_count": 3,
    "word2vec": False,
    "spelling": True,
    "relations": True,
    "number_features": True,
    "matches": True,
    "plausibility": 1.5,
    "role_loss": 1.0,
    "epochs": 32,
    "batch_size": 128,
    "optimiser": "muon",
    "learning_rate": 0.008,
    "adam_beta2": 0.98,
    "weight_decay": 0.05,
    "clip": 1.0,
    "schedule": "trapezoid",
    "warmup_steps": 60,
    "reversal": 0.3,
    "answer_rounds": 4,
}

# Dependency labels differ between parsers, and a user may have no parser at all.
_PORTABLE = _FAST | {"relations": False, "unparsed": 0.5}

# For a model that is trained already, and must not forget.
_TUNE = _PORTABLE | {"epochs": 12, "learning_rate": 0.002, "muon_rate": 0.003, "warmup_steps": 10, "answer_rounds": 2}

_BEST = _FAST | {"pretrained": "auto"}

PRESETS: dict[str, dict[str, Any]] = {"paper": {}, "fast": _FAST, "best": _BEST, "portable": _PORTABLE, "tune": _TUNE}

# An epoch of a small training split has few updates, so its batches are smaller, and there is time for an ensemble.
SMALL_SPLIT = 5000
FOR_SMALL_SPLITS: dict[str, dict[str, Any]] = {
    "fast": {"batch_size": 64, "members": 3},
    "portable": {"batch_size": 64},
    "tune": {"batch_size": 32},
}

# Of a trained model's settings, those that leave its weights' shapes and meanings alone.
_CHANGEABLE = {"beam", "max_symbols", "plausibility", "role_ranking", "min_word_count", "min_constant_count"}
_CHANGEABLE |= {"dropout", "encoder_dropout", "word_dropout"}


def resolve(
    model: str, preset: str, overrides: Mapping[str, Any], training_size: int = SMALL_SPLIT
) -> tuple[Settings, TrainingSettings]:
    """The model's and the trainer's settings. Of a preset, a model takes only the settings that it has."""
    if preset not in PRESETS:
        raise unknown("preset", preset, list(PRESETS))
    model_type, defining = find_model(model)
    model_names, training_names = model_type.settings_type.model_fields, TrainingSettings.model_fields
    for name in overrides:
        if name in defining:
            raise SettingError(f"setting {name} is what makes the model {model}, and cannot be changed")
        if name not in model_names and name not in training_names:
            raise unknown("setting", name, [*model_names, *training_names])
    sized = FOR_SMALL_SPLITS.get(preset, {}) if training_size < SMALL_SPLIT else {}
    values = {**PRESETS[preset], **sized, **defining, **overrides}
    return (
        model_type.settings_type.checked({name: value for name, value in values.items() if name in model_names}),
        TrainingSettings.checked({name: value for name, value in values.items() if name in training_names}),
    )


def inherited(trained: Settings, overrides: Mapping[str, Any]) -> Settings:
    """A trained model keeps its own settings, whatever the preset's are."""
    own = {name: value for name, value in overrides.items() if name in type(trained).model_fields}
    if fixed := sorted({*own, *{"members"} & set(overrides)} - _CHANGEABLE):
        raise SettingError(f"setting {fixed[0]} belongs to the model of --init, and cannot be changed")
    return trained.checked(trained.model_dump() | own)


def differences_from_paper(*groups: Settings) -> dict[str, Any]:
    return {name: value for group in groups for name, value in group.model_dump(exclude_defaults=True).items()}


def describe_settings() -> str:
    fields = HmsSettings.model_fields | TrainingSettings.model_fields
    return "\n".join(f"  {f'{name}={field.default}':<26}{field.description}" for name, field in fields.items())
