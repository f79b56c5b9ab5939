"""python -m experiments.run --dataset math23k"""

import argparse
import statistics
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from experiments.folders.run_folder import RunFolder
from experiments.mathematics.experiment import MathematicsExperiment
from experiments.recipes.config import RunConfig, digest_of
from experiments.recipes.presets import CHARACTER_PRESETS, PRESETS, describe_settings, inherited, resolve
from experiments.recipes.seeds import add_seeds, seeds_of
from experiments.training.hardware import Hardware
from experiments.training.world import World
from experiments.word_problems.experiment import Experiment
from experiments.word_problems.start import Start
from hms_dgl.banks.columns import Columns
from hms_dgl.errors import SettingError, run_command
from hms_dgl.models.registry import MODELS, find_model, reads_characters
from hms_dgl.solving.defaults import model_folder
from preprocess.datasets import CHOICES
from preprocess.job import Data, load_data
from preprocess.mathematics.job import QuestionSets, load_questions
from preprocess.mathematics.selection import NAME as MATHEMATICS
from preprocess.mathematics.selection import Selection
from preprocess.options import DataOptions, positive


def main(words: list[str] | None = None) -> None:
    arguments = _command().parse_args(words)
    overrides, seeds, selection = _overrides(arguments), seeds_of(arguments), Selection.from_arguments(arguments)
    _complete(arguments, overrides)
    hardware, options = Hardware.from_arguments(arguments), DataOptions.from_arguments(arguments)
    data: Data | QuestionSets
    if arguments.dataset == MATHEMATICS:
        data = load_questions(selection, options)
        config = _mathematics_config(arguments, overrides, data, selection)
    else:
        data = load_data(arguments.dataset, options, arguments.folds)
        if not len(data.folds[0].train) or not len(data.folds[0].validation):
            raise SettingError(
                f"{arguments.dataset} lacks a training or a validation split: it serves in a mix, or to evaluate"
            )
        arguments.no_test |= not len(data.folds[0].test)
        config = _word_config(arguments, overrides, data)
    split, accuracies = "validation" if arguments.no_test else "test", []
    with World.joined(hardware.device) as world:
        for seed in seeds:
            config = replace(config, seed=seed)
            out = arguments.out / f"seed-{seed}" if arguments.out and arguments.seeds else arguments.out
            folder = RunFolder(out or config.default_folder())
            kept = folder.as_finished(config)
            if changes := kept.differences(config):
                world.say(f"{folder.path} was trained with {'; '.join(changes)}. To train anew, give another --out.")
            experiment = (
                Experiment(kept, data, folder, hardware, world, options.cache_dir)
                if isinstance(data, Data)
                else MathematicsExperiment(kept, data, folder, hardware, world)
            )
            if metrics := _carry_out(experiment, split):
                accuracies.append(metrics[split]["accuracy"])
    if len(accuracies) > 1:
        mean, deviation = statistics.mean(accuracies), statistics.stdev(accuracies)
        print(f"\n{split} over {len(seeds)} seeds: mean {mean:.1%}, standard deviation {100 * deviation:.1f} points")


def _carry_out(experiment: Experiment | MathematicsExperiment, split: str) -> dict[str, Any] | None:
    """The metrics, in the process that writes."""
    config, folder, world, caveats = experiment.config, experiment.folder, experiment.world, experiment.data.caveats
    with folder.claimed(config) if world.writes else nullcontext():
        world.say("\n".join([_heading(config, experiment.hardware, world, folder), *caveats]))
        experiment.train()
        if not world.writes:
            return None
        metrics = experiment.measure(test=split == "test")
    print(experiment.summary(metrics, split), *caveats, sep="\n")
    print(f"More tables: python -m experiments.evaluate {folder.path}")
    return metrics


def _command() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(
        prog="python -m experiments.run",
        description="Train a model and score it. Run again after an interruption, it carries on.",
        epilog=describe_settings(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    presets = f"{', '.join(PRESETS)}; for {MATHEMATICS}, {', '.join(CHARACTER_PRESETS)}"
    command.add_argument("--dataset", required=True, help=f"{MATHEMATICS}, {CHOICES}")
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


def _complete(arguments: argparse.Namespace, overrides: dict[str, str]) -> None:
    """Fill in the defaults that depend on other flags, and fail on a wrong one before any work."""
    is_mathematics = arguments.dataset == MATHEMATICS
    arguments.model = arguments.model or ("tp-transformer" if is_mathematics else "hms")
    arguments.preset = arguments.preset or ("tune" if arguments.init else "fast")
    if not is_mathematics:
        find_model(arguments.model)
    elif not reads_characters(arguments.model):
        raise SettingError(f"--dataset {MATHEMATICS} needs --model tp-transformer or transformer")
    elif arguments.init or arguments.folds:
        raise SettingError(f"--init and --folds are for word problems, not for --dataset {MATHEMATICS}")
    resolve(arguments.model, arguments.preset, overrides)
    if arguments.init not in ("", "bundled"):
        model_folder(arguments.init)


def _config(arguments: argparse.Namespace, overrides: dict[str, str], size: int, digest: str) -> RunConfig:
    model, training = resolve(arguments.model, arguments.preset, overrides, size)
    return RunConfig(
        dataset=arguments.dataset,
        folds=arguments.folds,
        data_digest=digest,
        parser="none",
        parser_version="",
        parser_flag="",
        model=arguments.model,
        preset=arguments.preset,
        overrides=overrides,
        seed=arguments.seed,
        precision=arguments.precision,
        model_settings=model.model_dump(),
        training_settings=training.model_dump(),
    )


def _mathematics_config(
    arguments: argparse.Namespace, overrides: dict[str, str], data: QuestionSets, selection: Selection
) -> RunConfig:
    return replace(_config(arguments, overrides, len(data.splits["train"]), data.digest), selection=selection.flags())


def _word_config(arguments: argparse.Namespace, overrides: dict[str, str], data: Data) -> RunConfig:
    was_found = arguments.parser == "auto" and data.parser.name != "conllu"
    config = replace(
        _config(arguments, overrides, len(data.folds[0].train), digest_of(data.corpus)),
        parser=data.parser.name,
        parser_version=data.parser.version,
        parser_flag=data.parser.name if was_found else arguments.parser,
        columns={role: name for role, name in asdict(Columns.from_arguments(arguments)).items() if name},
    )
    if not arguments.init:
        return config
    start = Start.load(arguments.init, data.corpus.language, arguments.model)
    settings = inherited(start.settings(), overrides).model_dump()
    return replace(
        config, model=start.origin.model, model_settings=settings, init=arguments.init, init_digest=start.digest
    )


def _heading(config: RunConfig, hardware: Hardware, world: World, folder: RunFolder) -> str:
    machine = hardware.describe()
    rows = {
        "run": f"{config.model} on {config.dataset}, seed {config.seed}, in {folder.path}",
        "preset": f"{config.preset}, which differs from the paper in {config.departures()}",
        "parser": config.parser + f" ({config.parser_version})" * bool(config.parser_version),
        "device": f"{machine['device']}; threads: {machine['threads']}; processes: {world.size}",
        "precision": machine["precision"],
        "kernels": machine["kernels"],
    }
    return "\n".join(f"{label:<11}{text}" for label, text in rows.items())


if __name__ == "__main__":
    run_command(main)
