"""The point from which an interrupted run carries on: one safetensors file, with its history as JSON inside."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from hms_dgl.errors import StorageError
from hms_dgl.storage import parse_json, replacing

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Epoch:
    loss: float  # per problem
    validation: float
    seconds: float
    test: float | None = None  # under `watch_test`

    def __str__(self) -> str:
        return f"loss {self.loss:.3f}, validation {self.validation:.1%}, {self.seconds:.0f} s"


def best_epoch(history: list[Epoch]) -> int:
    """Counted from 1. A tie goes to the later epoch, which has had more training."""
    return max(range(len(history)), key=lambda index: (history[index].validation, index)) + 1


@dataclass
class ResumePoint:
    """No random state is kept, since each epoch seeds itself."""

    history: list[Epoch] = field(default_factory=list)
    weights: dict[str, Tensor] = field(default_factory=dict)
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    optimiser: dict[str, Tensor] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        groups = {"weights": self.weights, "best_weights": self.best_weights, "optimiser": self.optimiser}
        tensors = {f"{group}:{name}": value.cpu() for group, own in groups.items() for name, value in own.items()}
        history = [asdict(epoch) for epoch in self.history]
        header = json.dumps({"format_version": FORMAT_VERSION, "history": history, "sha256": _digest(tensors)})
        tensors["header"] = torch.frombuffer(bytearray(header.encode()), dtype=torch.uint8)
        with replacing(path) as partial:
            try:
                safetensors.torch.save_file(tensors, partial)
            except SafetensorError as error:
                raise StorageError(f"cannot write {path}: {error}") from error

    @classmethod
    def parse(cls, content: bytes, path: Path) -> "ResumePoint":
        damaged = StorageError(f"{path} is damaged: delete it to train this fold from the start")
        try:
            tensors = safetensors.torch.load(content)
            header = parse_json(tensors.pop("header").numpy().tobytes(), FORMAT_VERSION, path)
        except (SafetensorError, KeyError) as error:
            raise damaged from error
        if header.get("sha256") != _digest(tensors):
            raise damaged
        point = cls([Epoch(**epoch) for epoch in header["history"]])
        for label, value in tensors.items():
            group, _, name = label.partition(":")
            getattr(point, group)[name] = value
        return point


def _digest(tensors: dict[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(name.encode())
        digest.update(tensors[name].reshape(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()
