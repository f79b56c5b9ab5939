"""Make tensors of a whole batch, and move them to a device in one copy."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

Structure = TypeVar("Structure")


def as_tensors(structure: Structure) -> Structure:
    """Every NumPy array in nested dataclasses, lists and tuples becomes a tensor over the same memory."""
    result: Structure = _mapped(structure, np.ndarray, torch.from_numpy)
    return result


def to_device(structure: Structure, device: torch.device) -> Structure:
    """Move every tensor in nested dataclasses, lists and tuples, with one copy for each dtype among them."""
    if device.type == "cpu":
        return structure
    groups: dict[torch.dtype, list[Tensor]] = {}
    _mapped(structure, Tensor, lambda tensor: groups.setdefault(tensor.dtype, []).append(tensor))
    moved = {}
    for tensors in groups.values():
        joined = torch.cat([tensor.flatten() for tensor in tensors])
        if device.type == "cuda":
            joined = joined.pin_memory()
        parts = joined.to(device, non_blocking=True).split([tensor.numel() for tensor in tensors])
        moved.update({id(tensor): part.view(tensor.shape) for tensor, part in zip(tensors, parts, strict=True)})
    result: Structure = _mapped(structure, Tensor, lambda tensor: moved[id(tensor)])
    return result


def _mapped(value: Any, kind: type, function: Callable[[Any], Any]) -> Any:
    if isinstance(value, kind):
        return function(value)
    if type(value) in (list, tuple):
        return type(value)([_mapped(item, kind, function) for item in value])
    if is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in fields(value) if not field.metadata.get("host")]
        return replace(value, **{name: _mapped(getattr(value, name), kind, function) for name in names})
    return value
