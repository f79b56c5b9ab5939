"""What the commands ask of a kind of problem, and which kind a data set's name means."""

import argparse
from collections.abc import Callable
from typing import Any, Protocol

from experiments.folders.run_folder import RunFolder
from experiments.mathematics.commands import MathematicsTask
from experiments.recipes.config import RunConfig
from experiments.speed.throughput import Effort
from experiments.training.hardware import Hardware
from experiments.training.world import World
from experiments.word_problems.commands import WordProblemTask
from preprocess.mathematics.selection import NAME as MATHEMATICS


class Experiment(Protocol):
    """One run."""

    def train(self) -> None: ...

    def measure(self, test: bool) -> dict[str, Any]: ...

    def summary(self, metrics: dict[str, Any], split: str) -> str: ...


class Task(Protocol):
    default_model: str

    def check(self, arguments: argparse.Namespace) -> None:
        """Fail on a flag or a model that is not for this task, before any work."""

    def prepare(
        self, arguments: argparse.Namespace, overrides: dict[str, str]
    ) -> tuple[RunConfig, list[str], Callable[[RunConfig, RunFolder, Hardware, World], Experiment]]:
        """Load the data. Gives the run's recipe, the data's caveats, and what makes each seed's experiment."""

    def evaluate(self, run: RunFolder, split: str, arguments: argparse.Namespace) -> None:
        """Print a finished run's tables or errors."""

    def benchmark(self, arguments: argparse.Namespace, choices: dict[str, Hardware], effort: Effort) -> dict[str, Any]:
        """Time it in each precision."""


TASKS: dict[str, Task] = {MATHEMATICS: MathematicsTask()}


def task_of(dataset: str | None) -> Task:
    """Any data set or file that is not in the table holds word problems."""
    return TASKS.get(dataset or "", WordProblemTask())
