"""The processes that train together: one on its own, or those that torchrun starts. `forks.py` has a third kind."""

import gc
import importlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, distributed, nn

from hms_dgl.problems.indices import Indices


@dataclass(frozen=True)
class World:
    """A world of one, in which there is nothing to exchange."""

    rank: int = 0
    size: int = 1

    @staticmethod
    @contextmanager
    def joined(device: torch.device) -> Iterator["World"]:
        """Nothing may hold the group once this ends: its threads would abort the process as Python exits."""
        if int(os.environ.get("WORLD_SIZE", 1)) == 1:
            yield World()
            return
        importlib.import_module("torch.distributed.nn")  # imported later, it keeps the group as a default argument
        distributed.init_process_group("cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo")
        try:
            yield _Launched(distributed.get_rank(), distributed.get_world_size())
        finally:
            gc.collect()
            distributed.destroy_process_group()

    @property
    def writes(self) -> bool:
        """One process writes the run's files and prints. The others need not even see its folder."""
        return self.rank == 0

    def say(self, text: str) -> None:
        if self.writes:
            print(text, flush=True)

    def own_share(self, problems: Indices) -> Indices:
        return problems[self.rank :: self.size]

    def total(self, value: float) -> float:
        """No process goes on until all have come here."""
        return value

    def from_writer(self, content: bytes) -> bytes:
        """Give every process the writer's bytes."""
        return content

    def start_alike(self, model: nn.Module) -> None:
        """Give every process the writer's weights."""

    @contextmanager
    def updating(self, weights: Sequence[nn.Parameter]) -> Iterator[None]:
        """Within this, each weight that this process is to update has all the processes' summed gradient.

        The others have none. Nor has a weight that nobody used, as a batch with no subtree leaves that gate.
        """
        yield

    def whole_norm(self, norm: Tensor) -> Tensor:
        """Of all the gradients, from that of those which this process updates."""
        return norm

    def whole_state(self, states: dict[nn.Parameter, dict[str, Tensor]]) -> dict[str, Tensor]:
        """The writer gets each weight's tensors from the process that updates it."""
        return {name: value for state in states.values() for name, value in state.items()}


class _Launched(World):
    """Each has its own weights, perhaps on another machine, and makes the whole update."""

    def total(self, value: float) -> float:
        distributed.all_reduce(tensor := torch.tensor(value, dtype=torch.float64))
        return tensor.item()

    def from_writer(self, content: bytes) -> bytes:
        length = int(self.total(len(content) if self.writes else 0))
        if not length:
            return b""
        buffer = bytearray(content if self.writes else length)
        distributed.broadcast(torch.frombuffer(buffer, dtype=torch.uint8), 0)
        return bytes(buffer)

    def start_alike(self, model: nn.Module) -> None:
        for value in model.state_dict().values():
            distributed.broadcast(value, 0)

    @contextmanager
    def updating(self, weights: Sequence[nn.Parameter]) -> Iterator[None]:
        distributed.all_reduce(users := torch.tensor([int(weight.grad is not None) for weight in weights]))
        used = [weight for weight, count in zip(weights, users.tolist(), strict=True) if count]
        flat = torch.cat([(torch.zeros_like(one) if one.grad is None else one.grad).flatten() for one in used])
        distributed.all_reduce(flat)
        for weight, gradient in zip(used, flat.split([weight.numel() for weight in used]), strict=True):
            weight.grad = gradient.view_as(weight)
        yield
