"""What the commands do for the Mathematics Dataset."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from experiments.folders.run_folder import RunFolder
from experiments.mathematics.benchmark import time_transformers
from experiments.mathematics.evaluation import evaluate_mathematics
from experiments.mathematics.experiment import MathematicsExperiment
from experiments.recipes.config import RunConfig
from experiments.speed.throughput import Effort
from experiments.training.hardware import Hardware
from experiments.training.world import World
from hms_dgl.errors import SettingError
from hms_dgl.mathematics.transformer import Transformer
from hms_dgl.models.registry import find_learner
from preprocess.mathematics.job import load_questions
from preprocess.mathematics.selection import NAME, Selection
from preprocess.options import DataOptions


class MathematicsTask:
    default_model = "tp-transformer"

    def check(self, arguments: argparse.Namespace) -> None:
        if not issubclass(find_learner(arguments.model)[0], Transformer):
            raise SettingError(f"--dataset {NAME} needs --model tp-transformer or transformer")
        if arguments.init or arguments.folds or arguments.validation or arguments.test:
            raise SettingError(
                f"--init, --folds, --validation and --test are for word problems, not for --dataset {NAME}"
            )

    def prepare(
        self, arguments: argparse.Namespace, overrides: dict[str, str]
    ) -> tuple[RunConfig, list[str], Callable[[RunConfig, RunFolder, Hardware, World], MathematicsExperiment]]:
        selection = Selection.from_arguments(arguments)
        data = load_questions(selection, DataOptions.from_arguments(arguments))
        return (
            replace(
                RunConfig.of(arguments, overrides, len(data.splits["train"]), data.digest), selection=selection.flags()
            ),
            data.caveats,
            lambda config, folder, hardware, world: MathematicsExperiment(config, data, folder, hardware, world),
        )

    def evaluate(self, run: RunFolder, split: str, arguments: argparse.Namespace) -> None:
        evaluate_mathematics(run, split, arguments)

    def benchmark(self, arguments: argparse.Namespace, choices: dict[str, Hardware], effort: Effort) -> dict[str, Any]:
        return time_transformers(
            Selection.from_arguments(arguments), DataOptions.from_arguments(arguments), choices, effort
        )
