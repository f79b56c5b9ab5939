"""What the commands do for word problems."""

import argparse
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from experiments.folders.run_folder import RunFolder
from experiments.recipes.config import RunConfig, digest_of
from experiments.recipes.presets import inherited
from experiments.speed.throughput import Effort
from experiments.training.hardware import Hardware
from experiments.training.world import World
from experiments.word_problems.benchmark import time_hms
from experiments.word_problems.evaluation import evaluate_run
from experiments.word_problems.experiment import Experiment
from experiments.word_problems.start import Start
from hms_dgl.errors import SettingError
from hms_dgl.models.registry import find_model
from hms_dgl.solving.defaults import model_folder
from preprocess.job import Data, load_data
from preprocess.mathematics.selection import Selection
from preprocess.options import DataOptions


class WordProblemTask:
    default_model = "hms"

    def check(self, arguments: argparse.Namespace) -> None:
        Selection.from_arguments(arguments)  # which refuses its flags
        find_model(arguments.model)
        if arguments.init not in ("", "bundled"):
            model_folder(arguments.init)

    def prepare(
        self, arguments: argparse.Namespace, overrides: dict[str, str]
    ) -> tuple[RunConfig, list[str], Callable[[RunConfig, RunFolder, Hardware, World], Experiment]]:
        options = DataOptions.from_arguments(arguments)
        data = load_data(arguments.dataset, options, arguments.folds)
        if lacking := [split for split in ("train", "validation") if not len(getattr(data.folds[0], split))]:
            raise SettingError(f"{arguments.dataset} has no {lacking[0]} split, so a run cannot learn from it alone")
        arguments.no_test |= not len(data.folds[0].test)
        return (
            _config(arguments, overrides, data, options),
            data.caveats,
            lambda config, folder, hardware, world: Experiment(
                config, data, folder, hardware, world, options.cache_dir
            ),
        )

    def evaluate(self, run: RunFolder, split: str, arguments: argparse.Namespace) -> None:
        evaluate_run(run, split, arguments)

    def benchmark(self, arguments: argparse.Namespace, choices: dict[str, Hardware], effort: Effort) -> dict[str, Any]:
        Selection.from_arguments(arguments)
        return time_hms(arguments, DataOptions.from_arguments(arguments), choices, effort)


def _config(arguments: argparse.Namespace, overrides: dict[str, str], data: Data, options: DataOptions) -> RunConfig:
    was_found = arguments.parser == "auto" and data.parser.name != "conllu"
    config = replace(
        RunConfig.of(arguments, overrides, len(data.folds[0].train), digest_of(data.corpus, data.own_split)),
        parser=data.parser.name,
        parser_version=data.parser.version,
        parser_flag=data.parser.name if was_found else arguments.parser,
        columns={role: name for role, name in asdict(options.columns).items() if name},
        held_out={split: str(file) for split, file in options.held_out.items()},
    )
    if not arguments.init:
        return config
    start = Start.load(arguments.init, data.corpus.language, arguments.model)
    settings = inherited(start.settings(), overrides).model_dump()
    return replace(
        config, model=start.origin.model, model_settings=settings, init=arguments.init, init_digest=start.digest
    )
