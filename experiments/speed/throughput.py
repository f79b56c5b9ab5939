"""Time a model's training against the machine's limit."""

from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any

import torch

from experiments.speed.timing import product_rate, seconds, spread, useful_gflop
from experiments.training.batching import loaded
from experiments.training.hardware import Hardware
from experiments.training.settings import TrainingSettings
from experiments.training.trainer import Task, Trainer
from experiments.training.world import World
from hms_dgl.models.learner import Learner


@dataclass(frozen=True)
class Effort:
    rounds: int = 5
    steps: int = 6  # in a round
    warm_up: int = 60  # steps, in which oneDNN compiles most of its kernels
    searched: int = 1000


def time_training(
    model: Learner, task: Task, settings: TrainingSettings, hardware: Hardware, effort: Effort
) -> dict[str, Any]:
    """Whole steps on batches that were not seen before. Each round is set against the limit just beside it."""
    device = hardware.device
    trainer = Trainer(model, task, settings, 0, hardware, World())
    plans = chain.from_iterable(map(trainer.plan, count()))

    def timed_round(world: World, first: int) -> dict[str, float]:
        """The limit is the sum of what the run's processes reach at the same time."""
        plan = list(islice(plans, effort.steps))
        before = world.total(product_rate(hardware.arithmetic.dtype, device))
        taken = seconds(lambda: list(trainer.steps(plan, first)), device)
        limit = max(before, world.total(product_rate(hardware.arithmetic.dtype, device)))
        with torch.no_grad(), hardware.arithmetic.forward_pass():
            shares = [share for examples in plan if len(share := world.own_share(examples))]
            work, problems = world.total(useful_gflop(model, loaded(task.batch, shares, device))), sum(map(len, plan))
        return {
            "problems_per_second": problems / taken,
            "gflop_per_problem": work / problems,
            "limit_gflops": limit,
            "fraction_of_limit": work / taken / limit,
        }

    def rounds(world: World) -> list[dict[str, float]]:
        list(trainer.steps(list(islice(plans, effort.warm_up)), 0))
        return [timed_round(world, effort.warm_up + number * effort.steps) for number in range(effort.rounds)]

    return summary(trainer.on_all_cores(rounds))


def summary(rounds: list[dict[str, float]]) -> dict[str, Any]:
    return {name: spread([figures[name] for figures in rounds]) for name in rounds[0]}
