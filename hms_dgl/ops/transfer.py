"""Move a whole batch to a device in one copy."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import torch
from torch import Tensor

Structure = TypeVar("Structure")


def to_device(structure: Structure, device: torch.device) -> Structure:
    """Move every tensor in nested dataclasses, lists and tuples, with one copy for each dtype among them."""
    if device.type == "cpu":
        return structure
    groups: dict[torch.dtype, list[Tensor]] = {}
    _map_tensors(structure, lambda tensor: groups.setdefault(tensor.dtype, []).append(tensor))
    moved = {}
    for tensors in groups.values():
        joined = torch.cat([tensor.flatten() for tensor in tensors])
        if device.type == "cuda":
            joined = joined.pin_memory()
        parts = joined.to(device, non_blocking=True).split([tensor.numel() for tensor in tensors])
        moved.update({id(tensor): part.view(tensor.shape) for tensor, part in zip(tensors, parts, strict=True)})
    result: Structure = _map_tensors(structure, lambda tensor: moved[id(tensor)])
    return result


def _map_tensors(value: Any, function: Callable[[Tensor], Any]) -> Any:
    if isinstance(value, Tensor):
        return function(value)
    if type(value) in (list, tuple):
        return type(value)(_map_tensors(item, function) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in fields(value) if not field.metadata.get("host")]
        return replace(value, **{name: _map_tensors(getattr(value, name), function) for name in names})
    return value
