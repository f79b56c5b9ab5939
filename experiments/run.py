"""python -m experiments.run --dataset math23k"""

import argparse
import statistics
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from experiments.folders.run_folder import RunFolder
from experiments.recipes.config import RunConfig
from experiments.recipes.presets import CHARACTER_PRESETS, PRESETS, describe_settings, resolve
from experiments.recipes.seeds import add_seeds, seeds_of
from experiments.tasks import TASKS, task_of
from experiments.training.hardware import Hardware
from experiments.training.world import World
from hms_dgl.errors import SettingError, run_command
from hms_dgl.models.registry import MODELS
from preprocess.datasets import CHOICES
from preprocess.mathematics.selection import NAME as MATHEMATICS
from preprocess.mathematics.selection import Selection
from preprocess.options import DataOptions, positive


def main(words: list[str] | None = None) -> None:
    arguments = _command().parse_args(words)
    task, overrides, seeds = task_of(arguments.dataset), _overrides(arguments), seeds_of(arguments)
    arguments.model = arguments.model or task.default_model
    arguments.preset = arguments.preset or ("tune" if arguments.init else "fast")
    task.check(arguments)
    resolve(arguments.model, arguments.preset, overrides)  # a wrong setting fails before any work
    hardware = Hardware.from_arguments(arguments)
    config, caveats, experiment_of = task.prepare(arguments, overrides)
    split, accuracies = "validation" if arguments.no_test else "test", []
    with World.joined(hardware.device) as world:
        for seed in seeds:
            config = replace(config, seed=seed)
            out = arguments.out / f"seed-{seed}" if arguments.out and arguments.seeds else arguments.out
            folder = RunFolder(out or config.default_folder())
            kept = folder.as_finished(config)
            if changes := kept.differences(config):
                world.say(f"{folder.path} was trained with {'; '.join(changes)}. To train anew, give another --out.")
            experiment = experiment_of(kept, folder, hardware, world)
            with folder.claimed(kept) if world.writes else nullcontext():
                world.say("\n".join([_heading(kept, hardware, world, folder), *caveats]))
                if (kept.data_digest, kept.init_digest) == (config.data_digest, config.init_digest):
                    experiment.train()
                    metrics = experiment.measure(test=split == "test") if world.writes else None
                else:
                    world.say(f"{folder.path} is trained already, by another release: its scores stand as they were.")
                    metrics = folder.metrics() if world.writes else None
            if metrics:
                split = split if split in metrics else "validation"
                print(experiment.summary(metrics, split), *caveats, sep="\n")
                print(f"More tables: python -m experiments.evaluate {folder.path}")
                accuracies.append(metrics[split]["accuracy"])
    if len(accuracies) > 1:
        mean, deviation = statistics.mean(accuracies), statistics.stdev(accuracies)
        print(f"\n{split} over {len(seeds)} seeds: mean {mean:.1%}, standard deviation {100 * deviation:.1f} points")


def _command() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(
        prog="python -m experiments.run",
        description="Train a model and score it. Run again after an interruption, it carries on.",
        epilog=describe_settings(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    presets = f"{', '.join(PRESETS)}; for {MATHEMATICS}, {', '.join(CHARACTER_PRESETS)}"
    command.add_argument("--dataset", required=True, help=", ".join([*TASKS, CHOICES]))
    command.add_argument("--model", help=f"{', '.join(MODELS)}, or your_package:YourModel")
    command.add_argument("--preset", help=f"{presets}; by default fast, or tune with --init")
    command.add_argument("--init", default="", metavar="MODEL", help="start from bundled, en, zh or a run's folder")
    command.add_argument("--epochs", type=positive, help="short for --set epochs=N")
    command.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")
    seeds = command.add_mutually_exclusive_group()
    seeds.add_argument("--seed", type=int, default=0)
    add_seeds(seeds, default=[])
    command.add_argument("--folds", type=positive, metavar="K", help="cross-validate, whatever the data set's protocol")
    command.add_argument("--no-test", action="store_true", help="score validation data only")
    command.add_argument("--out", type=Path, metavar="DIR", help="the run's folder; by default one under runs/")
    DataOptions.add_arguments(command)
    Selection.add_arguments(command)
    Hardware.add_arguments(command)
    return command


def _overrides(arguments: argparse.Namespace) -> dict[str, str]:
    overrides = {"epochs": str(arguments.epochs)} if arguments.epochs else {}
    for assignment in arguments.set:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise SettingError(f"--set {assignment}: write it as NAME=VALUE")
        if overrides.setdefault(name, value) != value:
            raise SettingError(f"setting {name} is given as both {overrides[name]} and {value}")
    return overrides


def _heading(config: RunConfig, hardware: Hardware, world: World, folder: RunFolder) -> str:
    machine = hardware.describe()
    rows = {
        "run": f"{config.model} on {config.dataset}, seed {config.seed}, in {folder.path}",
        "preset": f"{config.preset}, which differs from the paper in {config.departures()}",
        "parser": config.parser + f" ({config.parser_version})" * bool(config.parser_version),
        "device": f"{machine['device']}; threads: {machine['threads']}"
        + f"; processes: {world.size}" * (world.size > 1),
        "precision": machine["precision"],
        "kernels": machine["kernels"],
    }
    return "\n".join(f"{label:<11}{text}" for label, text in rows.items())


if __name__ == "__main__":
    run_command(main)
