"""Time a model's training against the machine's limit."""

from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any

import numpy as np
import torch

from experiments.speed.timing import product_rates, seconds, spread, useful_gflop
from experiments.training.batching import loaded
from experiments.training.hardware import Hardware
from experiments.training.settings import TrainingSettings
from experiments.training.trainer import Task, Trainer
from experiments.training.world import World
from hms_dgl.models.learner import Learner


@dataclass(frozen=True)
class Effort:
    rounds: int = 5
    steps: int = 4  # in a round
    warm_up: int = 30  # steps, in which oneDNN compiles most of its kernels
    searched: int = 1000


def time_training(
    model: Learner, task: Task, settings: TrainingSettings, hardware: Hardware, effort: Effort
) -> dict[str, Any]:
    """Whole steps on batches that were not seen before. Each round is set against the limit just beside it."""
    device = hardware.device
    trainer = Trainer(model, task, settings, 0, hardware, World())
    plans = chain.from_iterable(map(trainer.plan, count()))
    list(trainer.steps(list(islice(plans, effort.warm_up)), 0))
    rounds = []
    for first in range(effort.warm_up, effort.warm_up + effort.rounds * effort.steps, effort.steps):
        plan = list(islice(plans, effort.steps))
        before = product_rates(hardware.arithmetic.dtype, device)
        taken = seconds(lambda: list(trainer.steps(plan, first)), device)  # noqa: B023
        limit, fastest = np.mean([before, product_rates(hardware.arithmetic.dtype, device)], axis=0).tolist()
        with torch.no_grad(), hardware.arithmetic.forward_pass():
            work, problems = useful_gflop(model, loaded(task.batch, plan, device)), sum(map(len, plan))
        rounds.append(
            {
                "problems_per_second": problems / taken,
                "gflop_per_problem": work / problems,
                "limit_gflops": limit,
                "fraction_of_limit": work / taken / limit,
                "fastest_product_gflops": fastest,
                "fraction_of_fastest_product": work / taken / fastest,
            }
        )
    return summary(rounds)


def summary(rounds: list[dict[str, float]]) -> dict[str, Any]:
    return {name: spread([figures[name] for figures in rounds]) for name in rounds[0]}
