"""The names that --model takes."""

from importlib import import_module
from typing import Any

from hms_dgl.errors import SettingError
from hms_dgl.models.base import Model
from hms_dgl.models.learner import Learner
from hms_dgl.settings import unknown

# name: (its class, which is imported when it is asked for; the settings that make it that model)
MODELS: dict[str, tuple[str, dict[str, Any]]] = {
    "hms": ("hms_dgl.models.hms:Hms", {}),
    "hms-no-hierarchy": ("hms_dgl.models.hms:Hms", {"hierarchy": False}),
    "hms-no-dependency": ("hms_dgl.models.hms:Hms", {"dependency": False}),
    "hms-no-pointer": ("hms_dgl.models.hms:Hms", {"pointer": False}),
    "gts": ("hms_dgl.baselines.gts:Gts", {"hierarchy": False, "dependency": False, "pointer": False}),
    "dns": ("hms_dgl.baselines.dns:Dns", {}),
    "dns-hybrid": ("hms_dgl.baselines.dns_hybrid:DnsHybrid", {}),
    "math-en": ("hms_dgl.baselines.math_en:MathEn", {}),
    "t-rnn": ("hms_dgl.baselines.t_rnn:TRnn", {}),
    "group-att": ("hms_dgl.baselines.group_att:GroupAtt", {}),
    "tp-transformer": ("hms_dgl.mathematics.transformer:Transformer", {"roles": True}),
    "transformer": ("hms_dgl.mathematics.transformer:Transformer", {"roles": False}),
}


def find_learner(name: str) -> tuple[type[Learner], dict[str, Any]]:
    """A name above, or `package.module:Class`."""
    home, defining = MODELS.get(name, (name, {}))
    module, colon, attribute = home.partition(":")
    if not colon:
        raise unknown("model", name, list(MODELS))
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError, ValueError) as error:
        raise SettingError(f"model {name} cannot be imported: {error}") from error
    if not (isinstance(found, type) and issubclass(found, Learner)):
        raise SettingError(f"model {name} is not a subclass of hms_dgl.models.base.Model")
    return found, defining


def find_model(name: str) -> tuple[type[Model], dict[str, Any]]:
    """As `find_learner`, for a model of word problems."""
    found, defining = find_learner(name)
    if not issubclass(found, Model):
        raise SettingError(f"model {name} is for --dataset mathematics, and does not read word problems")
    return found, defining
