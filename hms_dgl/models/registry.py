"""The names that --model takes."""

from importlib import import_module
from typing import Any

from hms_dgl.errors import SettingError
from hms_dgl.models.base import Model
from hms_dgl.models.hms import Hms
from hms_dgl.settings import unknown

# name: (class, the settings that make it that model)
MODELS: dict[str, tuple[type[Model], dict[str, Any]]] = {
    "hms": (Hms, {}),
    "hms-no-hierarchy": (Hms, {"hierarchy": False}),
    "hms-no-dependency": (Hms, {"dependency": False}),
    "hms-no-pointer": (Hms, {"pointer": False}),
}


def find_model(name: str) -> tuple[type[Model], dict[str, Any]]:
    """A name above, or `package.module:Class`."""
    if name in MODELS:
        return MODELS[name]
    module, colon, attribute = name.partition(":")
    if not colon:
        raise unknown("model", name, list(MODELS))
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError, ValueError) as error:
        raise SettingError(f"model {name} cannot be imported: {error}") from error
    if not (isinstance(found, type) and issubclass(found, Model)):
        raise SettingError(f"model {name} is not a subclass of hms_dgl.models.base.Model")
    return found, {}
