"""The one training loop. It knows a task and a model, and nothing of word problems."""

import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from tqdm import tqdm

from experiments.training.batching import drawn_by_weight, loaded, shuffled_batches
from experiments.training.forks import in_forks, process_count
from experiments.training.hardware import Hardware
from experiments.training.memory import limit_kept_memory
from experiments.training.optimiser import Optimiser
from experiments.training.resume import Epoch, ResumePoint, best_epoch
from experiments.training.settings import TrainingSettings
from experiments.training.world import World
from hms_dgl.errors import SettingError
from hms_dgl.models.learner import Learner
from hms_dgl.problems.indices import Indices

Result = TypeVar("Result")
Watch = Callable[[World], float]

_STEPS_BETWEEN_CHECKS = 50  # reading the loss makes the host wait for an accelerator


class Task(Protocol):
    lengths: Indices  # of each training example

    @property
    def weights(self) -> NDArray[np.float64] | None:
        """How often a pass draws each, on average; by default once."""

    def batch(self, examples: Indices) -> Any: ...

    def validate(self, hardware: Hardware, world: World) -> float:
        """The model's score on validation data. Higher is better."""


class Trainer:
    def __init__(
        self, model: Learner, task: Task, settings: TrainingSettings, seed: int, hardware: Hardware, world: World
    ) -> None:
        self._model, self._task, self._settings, self._seed = model.to(hardware.device), task, settings, seed
        self._hardware, self._world = hardware, world
        self._draws = len(task.lengths) if task.weights is None else max(1, round(task.weights.sum()))
        self._steps_per_pass = math.ceil(self._draws / settings.batch_size)
        self._steps_per_epoch = settings.epoch_steps or self._steps_per_pass
        self._batches_of_pass = lru_cache(maxsize=1)(self._shuffled)
        self._optimiser = Optimiser(model, settings, self._steps_per_epoch)
        world.start_alike(model)
        steps = settings.epochs * self._steps_per_epoch
        self.processes = process_count(hardware.device, settings.batch_size, steps) if world.size == 1 else 1

    def fit(self, resume_path: Path, label: str = "Training", watch: Watch | None = None) -> list[Epoch]:
        """Train to the last epoch, and leave the model with the weights that did best on validation data.

        `watch` gives a score that is only recorded.
        """
        point = self._resume(resume_path)
        if self.processes > 1:
            self._world.say(f"{self.processes} processes share each batch")
        self.on_all_cores(lambda _: self._epochs(point, resume_path, label, watch))
        self._model.load_state_dict(point.best_weights)
        return point.history

    def on_all_cores(self, work: Callable[[World], Result]) -> Result:
        """Within `work`, the processes take their `steps` together. The optimiser's state ends with it."""

        def within(world: World) -> Result:
            self._world = world
            return work(world)

        outer = self._world
        try:
            return in_forks(within, self._model, self.processes) if self.processes > 1 else work(outer)
        finally:
            self._world = outer

    def _epochs(self, point: ResumePoint, resume_path: Path, label: str, watch: Watch | None) -> None:
        epochs, world = self._settings.epochs, self._world
        with tqdm(
            desc=label,
            total=epochs * self._steps_per_epoch,
            initial=len(point.history) * self._steps_per_epoch,
            unit=" steps",
            smoothing=0,  # so that the time left includes validation
            mininterval=0.5 if sys.stderr.isatty() else 60,
            maxinterval=60,
            bar_format=None if sys.stderr.isatty() else "{desc}: {percentage:.0f}%, {remaining} left\n",
            disable=not world.writes,
        ) as progress:
            for epoch in range(len(point.history), epochs):
                result = self._epoch(epoch, progress)
                point.history.append(replace(result, test=watch(world)) if watch else result)
                point.weights, point.optimiser = self._model.state_dict(), self._optimiser.tensors(world)
                if best_epoch(point.history) == epoch + 1:
                    point.best_weights = {name: value.to("cpu", copy=True) for name, value in point.weights.items()}
                if world.writes:
                    point.save(resume_path)
                    _announce(f"epoch {epoch + 1}/{epochs}: {result}", progress)

    def plan(self, epoch: int) -> list[Indices]:
        steps = range(epoch * self._steps_per_epoch, (epoch + 1) * self._steps_per_epoch)
        return [self._batches_of_pass(step // self._steps_per_pass)[step % self._steps_per_pass] for step in steps]

    def _shuffled(self, number: int) -> list[Indices]:
        chance = np.random.default_rng([self._seed, number])
        lengths, weights, size = self._task.lengths, self._task.weights, self._settings.batch_size
        if weights is None or (weights == 1).all():
            return shuffled_batches(lengths, size, chance)
        drawn = drawn_by_weight(weights, self._draws, chance)
        return [drawn[batch] for batch in shuffled_batches(lengths[drawn], size, chance)]

    def steps(self, plan: Sequence[Indices], first_step: int) -> Iterator[Tensor]:
        """Make one update for each batch of the plan, and yield this process's summed loss."""
        self._model.train()
        shares = [self._world.own_share(examples) for examples in plan]
        # A process with no share must still join the update, so it takes one example with no weight.
        taken = [share if len(share) else examples[:1] for share, examples in zip(shares, plan, strict=True)]
        for index, batch in enumerate(loaded(self._task.batch, taken, self._hardware.device)):
            with self._hardware.arithmetic.forward_pass():
                loss = self._model(batch).sum() * bool(len(shares[index]))
            (loss / len(plan[index])).backward()
            self._optimiser.update(first_step + index, self._world)
            limit_kept_memory()
            yield loss.detach()

    def _epoch(self, epoch: int, progress: "tqdm[Any]") -> Epoch:
        start = time.perf_counter()
        torch.manual_seed(int(np.random.SeedSequence([self._seed, epoch, self._world.rank]).generate_state(1)[0]))
        total, plan = torch.zeros((), device=self._hardware.device), self.plan(epoch)
        for step, loss in enumerate(self.steps(plan, epoch * self._steps_per_epoch), 1):
            total += loss
            progress.update()
            if step % _STEPS_BETWEEN_CHECKS == 0:
                self._finite_total(total, epoch)
        mean_loss = self._finite_total(total, epoch) / sum(map(len, plan))
        return Epoch(mean_loss, self._task.validate(self._hardware, self._world), time.perf_counter() - start)

    def _finite_total(self, loss: Tensor, epoch: int) -> float:
        """Summed over the processes, so that they all stop together."""
        if not math.isfinite(total := self._world.total(loss.item())):
            advice = "lower the learning rates" + ("" if self._settings.clip else ", or set clip")
            raise SettingError(f"training diverged in epoch {epoch + 1}: {advice}")
        return total

    def _resume(self, path: Path) -> ResumePoint:
        saved = self._world.writes and path.exists()
        if not self._world.total(saved):
            return ResumePoint()
        point = ResumePoint.parse(self._world.from_writer(path.read_bytes() if saved else b""), path)
        self._model.load_state_dict(point.weights)
        self._optimiser.restore(point.optimiser)
        self._world.say(f"Resuming after epoch {len(point.history)}.")
        return point


def _announce(line: str, progress: "tqdm[Any]") -> None:
    """Above the bar on a terminal. In a log, on a line of its own and at once."""
    if sys.stderr.isatty():
        progress.write(line)
    else:
        print(line, flush=True)
