"""The names that --model takes."""

from importlib import import_module
from typing import Any

from hms_dgl.baselines.dns import Dns
from hms_dgl.baselines.dns_hybrid import DnsHybrid
from hms_dgl.baselines.group_att import GroupAtt
from hms_dgl.baselines.gts import Gts
from hms_dgl.baselines.math_en import MathEn
from hms_dgl.baselines.t_rnn import TRnn
from hms_dgl.errors import SettingError
from hms_dgl.mathematics.transformer import Transformer
from hms_dgl.models.base import Model
from hms_dgl.models.hms import Hms
from hms_dgl.models.learner import Learner
from hms_dgl.settings import unknown

# name: (class, the settings that make it that model)
MODELS: dict[str, tuple[type[Learner], dict[str, Any]]] = {
    "hms": (Hms, {}),
    "hms-no-hierarchy": (Hms, {"hierarchy": False}),
    "hms-no-dependency": (Hms, {"dependency": False}),
    "hms-no-pointer": (Hms, {"pointer": False}),
    "gts": (Gts, {"hierarchy": False, "dependency": False, "pointer": False}),
    "dns": (Dns, {}),
    "dns-hybrid": (DnsHybrid, {}),
    "math-en": (MathEn, {}),
    "t-rnn": (TRnn, {}),
    "group-att": (GroupAtt, {}),
    "tp-transformer": (Transformer, {"roles": True}),
    "transformer": (Transformer, {"roles": False}),
}


def find_learner(name: str) -> tuple[type[Learner], dict[str, Any]]:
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
    if not (isinstance(found, type) and issubclass(found, Model | Transformer)):
        raise SettingError(f"model {name} is not a subclass of hms_dgl.models.base.Model")
    return found, {}


def find_model(name: str) -> tuple[type[Model], dict[str, Any]]:
    """As `find_learner`, for a model of word problems."""
    found, defining = find_learner(name)
    if not issubclass(found, Model):
        raise SettingError(f"model {name} is for --dataset mathematics, and does not read word problems")
    return found, defining


def reads_characters(name: str) -> bool:
    return issubclass(find_learner(name)[0], Transformer)
