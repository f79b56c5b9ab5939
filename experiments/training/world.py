"""The processes that train together under torchrun. A process on its own is a world of one."""

import gc
import importlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import distributed, nn

from hms_dgl.problems.indices import Indices


@dataclass(frozen=True)
class World:
    rank: int = 0
    size: int = 1

    @classmethod
    @contextmanager
    def joined(cls, device: torch.device) -> Iterator["World"]:
        """Nothing may hold the group once this ends: its threads would abort the process as Python exits."""
        if int(os.environ.get("WORLD_SIZE", 1)) == 1:
            yield cls()
            return
        importlib.import_module("torch.distributed.nn")  # imported later, it keeps the group as a default argument
        distributed.init_process_group("cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo")
        try:
            yield cls(distributed.get_rank(), distributed.get_world_size())
        finally:
            gc.collect()  # a finished trainer holds the group from a reference cycle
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

    def synchronised(self, model: nn.Module) -> nn.Module:
        if self.size == 1:
            return model
        # A batch with no nested expression, for one, leaves the subtree gate unused.
        return nn.parallel.DistributedDataParallel(model, find_unused_parameters=True)

    def total(self, value: float) -> float:
        if self.size == 1:
            return value
        tensor = torch.tensor(value, dtype=torch.float64)
        distributed.all_reduce(tensor)
        return tensor.item()

    def from_writer(self, content: bytes) -> bytes:
        """Give every process the writer's bytes."""
        if self.size == 1:
            return content
        length = int(self.total(len(content) if self.writes else 0))
        if not length:
            return b""
        buffer = bytearray(content if self.writes else length)
        distributed.broadcast(torch.frombuffer(buffer, dtype=torch.uint8), 0)
        return bytes(buffer)
