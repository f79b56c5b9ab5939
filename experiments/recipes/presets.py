"""Named sets of settings, as differences from the paper's."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from experiments.training.settings import TrainingSettings
from hms_dgl.baselines.sequence_model import SequenceSettings
from hms_dgl.errors import SettingError
from hms_dgl.mathematics.settings import TransformerSettings
from hms_dgl.models.registry import find_learner
from hms_dgl.networks.hms_settings import HmsSettings
from hms_dgl.settings import Settings, unknown

# The code behind the paper's figures. Its L2 of 1e-5 is on a loss averaged over symbols, and ours is summed.
_PAPER = {
    "layers": 2,
    "stacked": True,
    "by_clause": True,
    "leak": 0.01,
    "fresh_masks": True,
    "kaiming": False,
    "l2": 6.5e-5,
}

_MUON: dict[str, Any] = {
    "batch_size": 128,
    "optimiser": "muon",
    "learning_rate": 0.008,
    "adam_beta2": 0.98,
    "weight_decay": 0.05,
    "clip": 1.0,
    "schedule": "trapezoid",
    "warmup_steps": 60,
}

# Only what every model of the paper's Table 2 can take alike.
_STUDY = _MUON | {
    "hidden": 256,
    "layers": 2,
    "word_dropout": 0.05,
    "encoder_dropout": 0.3,
    "dropout": 0.2,
    "min_word_count": 3,
    "word2vec": False,
    "spelling": True,
    "number_features": True,
    "epochs": 20,
}

_FAST = _STUDY | {
    "pointer": False,  # one softmax in place of the gate
    "relations": True,
    "matches": True,
    "plausibility": 1.5,
    "role_loss": 1.0,
    "epochs": 32,
    "reversal": 0.3,
    "answer_rounds": 4,
}

# Dependency labels differ between parsers, and a user may have no parser at all.
_PORTABLE = _FAST | {"relations": False, "unparsed": 0.5}

# For a model that is trained already, and must not forget.
_TUNE = _PORTABLE | {
    "spoiling": 0.05,
    "epochs": 12,
    "learning_rate": 0.002,
    "muon_rate": 0.003,
    "warmup_steps": 10,
    "answer_rounds": 2,
}

_BEST = _FAST | {"pretrained": "auto"}

# The bundled models' recipe, written out so that it stays when another preset changes.
_BUNDLED: dict[str, Any] = {
    "hidden": 224,
    "layers": 2,
    "echoes": True,
    "meanings": "auto",
    "beam_margin": 7.0,
    "operators": "+ - * / ^ floor ceil mod min max gcd lcm roundto",
    "implied": "units coins calendar bodies lists times multiples shapes places ordinals",
    "abstains": True,
    "pointer": False,
    "word_dropout": 0.08,
    "encoder_dropout": 0.2,
    "dropout": 0.15,
    "min_word_count": 3,
    "min_constant_count": 15,
    "word2vec": False,
    "spelling": True,
    "number_features": True,
    "matches": True,
    "plausibility": 1.5,
    "role_loss": 1.0,
    "epochs": 14,
    "batch_size": 128,
    "optimiser": "muon",
    "learning_rate": 0.008,
    "adam_beta2": 0.98,
    "weight_decay": 0.05,
    "clip": 1.0,
    "schedule": "trapezoid",
    "warmup_steps": 60,
    "reversal": 0.15,
    "spoiling": 0.1,
    "unparsed": 0.8,
}

PRESETS: dict[str, dict[str, Any]] = {
    "paper": _PAPER,
    "study": _STUDY,
    "fast": _FAST,
    "best": _BEST,
    "portable": _PORTABLE,
    "tune": _TUNE,
    "bundled": _BUNDLED,
}

# Schlag et al. (2019): a million steps.
_TP_PAPER: dict[str, Any] = {
    "epochs": 200,
    "epoch_steps": 5000,
    "batch_size": 1024,
    "learning_rate": 0.0001,
    "adam_beta2": 0.995,
    "clip": 0.1,
    "schedule": "constant",
}
_TP_FAST = _MUON | {"hidden": 192, "feed_forward": 768, "heads": 6, "layers": 3, "epochs": 20, "epoch_steps": 500}
# At higher rates Muon pushes the feed-forward units below zero, where ReLU would pass no gradient to bring them back.
_TP_FAST |= {"activation": "gelu", "learning_rate": 0.002, "muon_rate": 0.002, "warmup_steps": 200}

CHARACTER_PRESETS: dict[str, dict[str, Any]] = {
    "paper": _TP_PAPER,
    "paper-b": _TP_PAPER | {"hidden": 480, "feed_forward": 1920},
    "paper-c": _TP_PAPER | {"feed_forward": 512},
    "fast": _TP_FAST,
}
_FOR_WORD_PROBLEMS = {
    "pretrained_rate",
    "meanings",
    "reversal",
    "spoiling",
    "unparsed",
    "watch_test",
    "answer_rounds",
    "round_epochs",
    "equation_share",
    "members",
}

# An epoch of a small training split has few updates, so its batches are smaller, and there is time for an ensemble.
SMALL_SPLIT = 5000
FOR_SMALL_SPLITS: dict[str, dict[str, Any]] = {
    "study": {"batch_size": 64, "epochs": 30},
    "fast": {"batch_size": 64, "members": 3},
    "best": {"batch_size": 64, "members": 3, "epochs": 20},
    "portable": {"batch_size": 64},
    "tune": {"batch_size": 32},
}

# Of a trained model's settings, those that leave its weights' shapes and meanings alone.
_CHANGEABLE = {"beam", "max_symbols", "plausibility", "role_ranking", "min_word_count", "min_constant_count"}
_CHANGEABLE |= {"beam_margin", "dropout", "encoder_dropout", "word_dropout"}


@dataclass(frozen=True)
class _Recipes:
    """Those of one task."""

    presets: Mapping[str, dict[str, Any]]
    for_small_splits: Mapping[str, dict[str, Any]]
    idle: Collection[str] = ()  # the trainer's settings that mean nothing to it

    @staticmethod
    def of(settings: type[Settings]) -> "_Recipes":
        return next(_RECIPES[kind] for kind in settings.__mro__ if kind in _RECIPES)


_RECIPES: dict[type, _Recipes] = {
    Settings: _Recipes(PRESETS, FOR_SMALL_SPLITS),
    TransformerSettings: _Recipes(CHARACTER_PRESETS, {}, idle=_FOR_WORD_PROBLEMS),
}


def resolve(
    model: str, preset: str, overrides: Mapping[str, Any], training_size: int = SMALL_SPLIT
) -> tuple[Settings, TrainingSettings]:
    """The model's and the trainer's settings. Of a preset, a model takes only the settings that it has."""
    model_type, defining = find_learner(model)
    recipes = _Recipes.of(model_type.settings_type)
    presets = recipes.presets
    if preset not in presets:
        raise unknown("preset", preset, list(presets))
    model_names = model_type.settings_type.model_fields
    training_names = [name for name in TrainingSettings.model_fields if name not in recipes.idle]
    for name in overrides:
        if name in defining:
            raise SettingError(f"setting {name} is what makes the model {model}, and cannot be changed")
        if name not in model_names and name not in training_names:
            raise unknown("setting", name, [*model_names, *training_names])
    sized = recipes.for_small_splits.get(preset, {}) if training_size < SMALL_SPLIT else {}
    values = {**presets[preset], **sized, **defining, **overrides}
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


def differences_from_paper(model: Settings, training: TrainingSettings) -> dict[str, Any]:
    paper = {name: field.default for group in (model, training) for name, field in type(group).model_fields.items()}
    paper |= _Recipes.of(type(model)).presets["paper"]
    return {name: value for name, value in (model.model_dump() | training.model_dump()).items() if value != paper[name]}


def describe_settings() -> str:
    groups = {
        "HMS and GTS": HmsSettings.model_fields,
        "the other baselines, with HMS's from hidden to max_symbols": {
            name: field for name, field in SequenceSettings.model_fields.items() if name not in HmsSettings.model_fields
        },
        "the transformers": TransformerSettings.model_fields,
        "the trainer": TrainingSettings.model_fields,
    }
    lines = ["settings for --set, with the papers' values:"]
    for title, fields in groups.items():
        lines += [f"  of {title}"]
        lines += [f"    {f'{name}={field.default}':<26}{field.description}" for name, field in fields.items()]
    return "\n".join(lines)
