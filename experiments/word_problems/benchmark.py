"""What `experiments.benchmark` does for word problems."""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from experiments.recipes.presets import resolve
from experiments.speed.reference import Reference
from experiments.speed.throughput import Effort, summary, time_training
from experiments.speed.timing import seconds
from experiments.training.hardware import Hardware
from experiments.training.memory import peak_memory_mb, return_freed_memory
from experiments.training.settings import TrainingSettings
from experiments.word_problems.task import WordProblems, in_batches, new_model, predict
from hms_dgl.errors import SettingError
from hms_dgl.models.base import Model
from hms_dgl.models.hms import Hms
from hms_dgl.models.saving import load_model
from hms_dgl.problems.corpus import Corpus
from hms_dgl.search.prediction import is_right
from preprocess.downloads import is_present
from preprocess.job import load_data
from preprocess.options import DataOptions


@dataclass(frozen=True)
class Benchmark:
    training: Corpus
    validation: Corpus
    cache_dir: Path
    effort: Effort

    def train(self, preset: str, hardware: Hardware) -> tuple[Model, dict[str, Any]]:
        model_settings, settings = resolve("hms", preset, {"word2vec": False})
        model = new_model("hms", model_settings, self.training, 0, self.cache_dir)
        task = WordProblems(model, self.training, self.validation, settings)
        return model, time_training(model, task, settings, hardware, self.effort)

    def search(self, model: Model, hardware: Hardware) -> dict[str, Any]:
        """Both sides include cutting their batches."""
        usable = np.flatnonzero([not model.obstacle(example) for example in self.validation.examples])
        problems = self.validation.select(np.resize(usable, self.effort.searched))

        def forward() -> None:
            with torch.no_grad(), hardware.arithmetic.forward_pass():
                for _, batch in in_batches(model, problems, hardware, targets=True):
                    model(batch)

        right = sum(map(is_right, predict(model, problems, hardware), problems.examples))
        forward()
        rounds = []
        for _ in range(min(3, self.effort.rounds)):
            forced = seconds(forward, hardware.device)
            searched = seconds(lambda: predict(model, problems, hardware), hardware.device)
            rounds.append(
                {
                    "problems_per_second": len(problems) / searched,
                    "search_over_forward": searched / forced,
                    "model_accuracy": right / len(problems),
                }
            )
        return summary(rounds)

    def reference(self, model: Model) -> dict[str, Any]:
        """Forward and backward one problem at a time on the CPU, with no optimiser."""
        assert isinstance(model, Hms)
        task, chance = (
            WordProblems(model.cpu(), self.training, self.validation, TrainingSettings()),
            np.random.default_rng(0),
        )

        def learn() -> None:
            for index in chance.integers(len(task.training), size=(self.effort.steps, 1)):
                problem = task.training.select(index)
                loss = Reference(model, problem, task.batch(index).features).loss(problem.examples[0].template or ())
                loss.backward()

        taken = [seconds(learn, torch.device("cpu")) for _ in range(self.effort.rounds)]
        return summary([{"problems_per_second": self.effort.steps / each} for each in taken])


def time_hms(
    arguments: argparse.Namespace, options: DataOptions, choices: dict[str, Hardware], effort: Effort
) -> dict[str, Any]:
    given = load_model(arguments.model) if arguments.model else None
    dataset = arguments.dataset or ("math23k" if is_present("math23k/Math_23K.json", options) else "sample")
    data = load_data(dataset, options)
    if given and given[1].language != data.corpus.language:
        raise SettingError(f"--model {arguments.model} does not read the language of {dataset}")
    training, validation = (data.corpus.select(split) for split in (data.folds[0].train, data.folds[0].validation))
    benchmark = Benchmark(training, validation, options.cache_dir, effort)
    parts = {}
    for precision, hardware in choices.items():
        for preset in ("paper", "fast"):
            print(f"Timing {preset} in {precision}", file=sys.stderr)
            model, parts[f"train_{preset}_{precision}"] = benchmark.train(preset, hardware)
            if (preset, precision) == ("fast", "float32"):
                parts["search_float32"] = benchmark.search(given[0] if given else model, hardware)
            elif precision == "float32":
                parts["reference"] = benchmark.reference(model)
            del model
            return_freed_memory()  # so that the peak is one run's, and not all four together
    paper, reference = parts["train_paper_float32"], parts["reference"]
    return {
        "dataset": dataset,
        "parser": data.parser.name,
        "train_fraction_of_limit": paper["fraction_of_limit"]["median"],
        "train_over_reference": paper["problems_per_second"]["median"] / reference["problems_per_second"]["median"],
        "search_over_forward": parts["search_float32"]["search_over_forward"]["median"],
        "peak_memory_mb": peak_memory_mb(),
        "parts": parts,
    }
