"""python -m experiments.benchmark [--json]"""

import argparse
import json
import sys
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch

from experiments.batching import loaded
from experiments.hardware import Hardware, has_bfloat16
from experiments.memory import peak_memory_mb, return_freed_memory
from experiments.presets import resolve
from experiments.reference import Reference
from experiments.timing import product_rates, seconds, spread, useful_gflop
from experiments.training import Trainer
from experiments.training_settings import TrainingSettings
from experiments.word_problems import WordProblems, in_batches, is_right, new_model, predict
from experiments.world import World
from hms_dgl.corpus import Corpus
from hms_dgl.errors import SettingError, run_command
from hms_dgl.models.base import Model
from hms_dgl.models.hms import Hms
from hms_dgl.models.saving import load_model
from preprocess.downloads import is_present
from preprocess.job import load_data
from preprocess.options import DataOptions

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Effort:
    rounds: int = 5
    steps: int = 4  # in a round
    warm_up: int = 30  # steps, in which oneDNN compiles most of its kernels
    searched: int = 1000


@dataclass(frozen=True)
class Benchmark:
    training: Corpus
    validation: Corpus
    cache_dir: Path
    effort: Effort

    def train(self, preset: str, hardware: Hardware) -> tuple[Model, dict[str, Any]]:
        """Whole steps on batches that were not seen before. Each round is set against the limit just beside it."""
        model_settings, settings = resolve("hms", preset, {"word2vec": False})
        model = new_model("hms", model_settings, self.training, 0, self.cache_dir)
        task = WordProblems(model, self.training, self.validation, settings)
        effort, device = self.effort, hardware.device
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
        return model, _summary(rounds)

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
        return _summary(rounds)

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
        return _summary([{"problems_per_second": self.effort.steps / each} for each in taken])


def _summary(rounds: list[dict[str, float]]) -> dict[str, Any]:
    return {name: spread([figures[name] for figures in rounds]) for name in rounds[0]}


def main(words: list[str] | None = None) -> None:
    command = argparse.ArgumentParser(prog="python -m experiments.benchmark", description="Measure speed and memory.")
    command.add_argument("--json", action="store_true", help="print JSON in place of the table")
    command.add_argument("--dataset", help="by default math23k if its files are here, else sample")
    command.add_argument(
        "--model", type=Path, metavar="DIR", help="search with this model, not with the one that the benchmark trains"
    )
    command.add_argument("--quick", action="store_true", help="a few steps only, to see that it runs")
    DataOptions.add_arguments(command)
    Hardware.add_arguments(command)
    arguments = command.parse_args(words)
    figures = _measure(arguments)
    print(json.dumps(figures, indent=1) if arguments.json else _table(figures))


def _measure(arguments: argparse.Namespace) -> dict[str, Any]:
    device, options = Hardware.from_arguments(arguments).device, DataOptions.from_arguments(arguments)
    given = load_model(arguments.model) if arguments.model else None
    dataset = arguments.dataset or ("math23k" if is_present("math23k/Math_23K.json", options) else "sample")
    data = load_data(dataset, options)
    if given and given[1].language != data.corpus.language:
        raise SettingError(f"--model {arguments.model} does not read the language of {dataset}")
    training, validation = (data.corpus.select(split) for split in (data.folds[0].train, data.folds[0].validation))
    benchmark = Benchmark(training, validation, options.cache_dir, Effort(1, 1, 0, 16) if arguments.quick else Effort())
    exact = Hardware.choose(arguments.device, "float32", arguments.kernels)
    choices = {"float32": exact}
    if has_bfloat16(device) and arguments.precision != "float32":
        choices["bfloat16"] = Hardware.choose(arguments.device, "bfloat16", arguments.kernels)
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
        "format_version": FORMAT_VERSION,
        "dataset": dataset,
        "parser": data.parser.name,
        "hardware": exact.describe(),
        "train_fraction_of_limit": paper["fraction_of_limit"]["median"],
        "train_fraction_of_fastest_product": paper["fraction_of_fastest_product"]["median"],
        "train_over_reference": paper["problems_per_second"]["median"] / reference["problems_per_second"]["median"],
        "search_over_forward": parts["search_float32"]["search_over_forward"]["median"],
        "peak_memory_mb": peak_memory_mb(),
        "parts": parts,
    }


def _table(figures: dict[str, Any]) -> str:
    machine = ", ".join(f"{name} {value}" for name, value in figures["hardware"].items() if name != "precision")
    lines = [f"{figures['dataset']}, parser {figures['parser']}; {machine}"]
    for title, part in figures["parts"].items():
        lines.append(f"\n{title.replace('_', ' '):<36}{'median':>9}{'min':>9}{'max':>9}")
        for name, values in part.items():
            lines.append(f"  {name.replace('_', ' '):<34}" + "".join(f"{value:>9.2f}" for value in values.values()))
    headlines = {name: value for name, value in figures.items() if isinstance(value, float)}
    return "\n".join([*lines, "", *(f"{name.replace('_', ' '):<36}{value:>9.2f}" for name, value in headlines.items())])


if __name__ == "__main__":
    run_command(main)
