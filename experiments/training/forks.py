"""Train on all of a CPU's cores. A step is many small operations, which threads share badly, so the process forks.

The forks inherit the data, and the weights lie in memory that they all share. Each learns from its share of a batch.
Each weight has one owner, which adds up its gradients, always in the same order, and updates it for all.
"""

import mmap
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from traceback import format_exc
from typing import Any, TypeVar

import safetensors.torch
import torch
from torch import Tensor, nn

from experiments.training.hardware import use_threads
from experiments.training.memory import note_forks, private_memory_mb, return_freed_memory
from experiments.training.world import World
from hms_dgl.errors import SettingError
from hms_dgl.workers import start_worker

Result = TypeVar("Result")

_LEAST_SHARE = 16  # examples of a batch; with fewer, a step is all overhead
_LEAST_WORK = 5000  # examples in the whole training
_MOST_PROCESSES = 4  # each has its own kernels and gradients in memory; further cores become threads


def process_count(device: torch.device, batch_size: int, steps: int) -> int:
    """Forking is safe only on Linux, and only if autograd has started no thread for an accelerator."""
    if device.type != "cpu" or sys.platform != "linux" or torch.cuda.is_available() or batch_size * steps < _LEAST_WORK:
        return 1
    cores = torch.get_num_threads()
    counts = range(1, max(1, min(cores, batch_size // _LEAST_SHARE, _MOST_PROCESSES)) + 1)
    return max(counts, key=lambda count: (cores - cores % count >= 0.8 * cores, count))


def in_forks(work: Callable[[World], Result], model: nn.Module, count: int) -> Result:
    """Do the same work in this process and in `count - 1` forks of it, and give this one's result."""
    weights, cores = [weight for weight in model.parameters() if weight.requires_grad], torch.get_num_threads()
    context, forks = multiprocessing.get_context("fork"), []
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")  # its threads do not survive a fork
    for weight in weights:
        weight.data = _shared(weight, 1)[0].copy_(weight.data)
    world = _Forked(0, count, _owners(weights, count), {weight: _shared(weight, count) for weight in weights})
    return_freed_memory()  # or each process would copy it as it writes there
    try:
        use_threads(cores // count)
        for rank in range(1, count):
            near, far = context.Pipe()
            with far:
                fork = context.Process(
                    target=_serve, args=(work, replace(world, rank=rank, pipes=[far]), cores // count)
                )
                fork.start()
            forks.append(fork)
            world.pipes.append(near)
        result = work(world)
        note_forks(world.total(0))
        return result
    finally:
        for fork in forks:
            fork.kill()
            fork.join()
        use_threads(cores)
        for weight in weights:
            weight.data = weight.data.clone()


@dataclass(frozen=True)
class _Forked(World):
    owners: dict[nn.Parameter, int] = field(default_factory=dict)
    gradients: dict[nn.Parameter, Tensor] = field(default_factory=dict)  # (processes, ...) on their way to the owner
    pipes: list[Connection] = field(default_factory=list)  # the writer's to every fork, or a fork's to the writer

    def total(self, value: float) -> float:
        return float(sum(self._everyones(value)))

    @contextmanager
    def updating(self, weights: Sequence[nn.Parameter]) -> Iterator[None]:
        used = [weight.grad is not None for weight in weights]
        for weight in weights:
            if weight.grad is not None and self.owners[weight] != self.rank:
                self.gradients[weight][self.rank] = weight.grad
                weight.grad = None
        for rank, own in enumerate(self._everyones(used)):
            for weight, is_used in zip(weights, own, strict=True):
                if is_used and self.owners[weight] == self.rank != rank:
                    given = self.gradients[weight][rank]
                    weight.grad = given if weight.grad is None else weight.grad.add_(given)
        yield
        self.total(0)

    def whole_norm(self, norm: Tensor) -> Tensor:
        return norm.new_tensor(self.total(norm.item() ** 2) ** 0.5)

    def whole_state(self, states: dict[nn.Parameter, dict[str, Tensor]]) -> dict[str, Tensor]:
        own = super().whole_state({one: state for one, state in states.items() if self.owners[one] == self.rank})
        if not self.writes:
            self.pipes[0].send(safetensors.torch.save(own))
            return {}
        return own | {name: value for part in self._received() for name, value in safetensors.torch.load(part).items()}

    def _everyones(self, value: Any) -> list[Any]:
        if not self.writes:
            self.pipes[0].send(value)
            return list(self.pipes[0].recv())
        values = [value, *self._received()]
        for pipe in self.pipes:
            with suppress(ConnectionError):  # the next read reports it
                pipe.send(values)
        return values

    def _received(self) -> Iterator[Any]:
        for pipe in self.pipes:
            try:
                message = pipe.recv()
            except (EOFError, OSError):
                cause = "a training process died, perhaps for lack of memory: run again with --threads 1"
                raise SettingError(cause) from None
            if isinstance(message, Exception):
                raise message
            yield message


def _serve(work: Callable[[World], object], world: _Forked, threads: int) -> None:
    """A fork's life. Its failure is the writer's to report."""

    def run() -> None:
        use_threads(threads)
        work(world)
        world.total(private_memory_mb())

    start_worker()
    try:
        if threads == 1:
            run()
        else:  # OpenMP would wait for the threads that the forking thread had, which a fork lacks
            ThreadPoolExecutor(1).submit(run).result()
    except Exception as error:
        error.add_note(f"In training process {world.rank}:\n{format_exc()}")
        with suppress(OSError):
            world.pipes[0].send(error)


def _shared(weight: Tensor, copies: int) -> Tensor:
    """Anonymous memory needs no room in /dev/shm, of which a container has little, and leaves no file after a kill."""
    memory = mmap.mmap(-1, copies * weight.nbytes)
    return torch.frombuffer(memory, dtype=weight.dtype).view(copies, *weight.shape)


def _owners(weights: Sequence[nn.Parameter], count: int) -> dict[nn.Parameter, int]:
    owners, loads = {}, [0] * count
    for weight in sorted(weights, key=torch.numel, reverse=True):
        owners[weight] = loads.index(min(loads))
        loads[owners[weight]] += weight.numel()
    return owners
