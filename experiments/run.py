"""python -m experiments.run --dataset math23k"""

import argparse
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path

from experiments.experiment import Experiment
from experiments.hardware import Hardware
from experiments.measuring import measure
from experiments.presets import PRESETS, describe_settings, inherited, resolve
from experiments.run_config import RunConfig, digest_of
from experiments.run_folder import RunFolder
from experiments.scores import summary_line, table
from experiments.start import Start
from experiments.world import World
from hms_dgl.banks.columns import Columns
from hms_dgl.errors import SettingError, run_command
from hms_dgl.models.registry import MODELS
from hms_dgl.solving.defaults import model_folder
from preprocess.datasets import CHOICES
from preprocess.job import Data, load_data
from preprocess.options import DataOptions, positive


def main(words: list[str] | None = None) -> None:
    arguments = _command().parse_args(words)
    overrides = _overrides(arguments)
    arguments.preset = arguments.preset or ("tune" if arguments.init else "fast")
    resolve(arguments.model, arguments.preset, overrides)  # a wrong setting fails before any work
    if arguments.init not in ("", "bundled"):
        model_folder(arguments.init)
    hardware, options = Hardware.from_arguments(arguments), DataOptions.from_arguments(arguments)
    data = load_data(arguments.dataset, options, arguments.folds)
    config = _config(arguments, overrides, data)
    folder = RunFolder(arguments.out or config.default_folder())
    with World.joined(hardware.device) as world, folder.claimed(config) if world.writes else nullcontext():
        if world.writes:
            print(_heading(config, hardware, world, folder), *data.caveats, sep="\n", flush=True)
        experiment = Experiment(config, data, folder, hardware, world, options.cache_dir)
        experiment.train()
        if world.writes:
            split = "validation" if arguments.no_test else "test"
            metrics = measure(experiment, test=not arguments.no_test)
            before = [summary_line("before training", metrics["before"][split])] if config.init else []
            print(table(metrics[split], split, ["by_clauses"]), *before, *data.caveats, sep="\n")
            print(f"More tables: python -m experiments.evaluate {folder.path}")


def _command() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(
        prog="python -m experiments.run",
        description="Train a model and score it. Run again after an interruption, it carries on.",
        epilog=f"settings of HMS and the trainer, with the paper's values:\n{describe_settings()}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.add_argument("--dataset", required=True, help=CHOICES)
    command.add_argument("--model", default="hms", help=f"{', '.join(MODELS)}, or your_package:YourModel")
    command.add_argument("--preset", help=f"{', '.join(PRESETS)}; by default fast, or tune with --init")
    command.add_argument("--init", default="", metavar="MODEL", help="start from bundled, en, zh or a run's folder")
    command.add_argument("--epochs", type=positive, help="short for --set epochs=N")
    command.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")
    command.add_argument("--seed", type=int, default=0)
    command.add_argument("--folds", type=positive, metavar="K", help="cross-validate, whatever the data set's protocol")
    command.add_argument("--no-test", action="store_true", help="score validation data only")
    command.add_argument("--out", type=Path, metavar="DIR", help="the run's folder; by default one under runs/")
    DataOptions.add_arguments(command)
    Hardware.add_arguments(command)
    return command


def _overrides(arguments: argparse.Namespace) -> dict[str, str]:
    if not 0 <= arguments.seed < 2**32:
        raise SettingError(f"--seed {arguments.seed}: choose from 0 to {2**32 - 1}")
    overrides = {"epochs": str(arguments.epochs)} if arguments.epochs else {}
    for assignment in arguments.set:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise SettingError(f"--set {assignment}: write it as NAME=VALUE")
        if overrides.setdefault(name, value) != value:
            raise SettingError(f"setting {name} is given as both {overrides[name]} and {value}")
    return overrides


def _config(arguments: argparse.Namespace, overrides: dict[str, str], data: Data) -> RunConfig:
    model, training = resolve(arguments.model, arguments.preset, overrides, len(data.folds[0].train))
    name, digest = arguments.model, ""
    if arguments.init:
        start = Start.load(arguments.init, data.corpus.language, arguments.model)
        name, model, digest = start.origin.model, inherited(start.settings(), overrides), start.digest
    was_found = arguments.parser == "auto" and data.parser.name != "conllu"
    return RunConfig(
        dataset=arguments.dataset,
        folds=arguments.folds,
        data_digest=digest_of(data.corpus),
        parser=data.parser.name,
        parser_version=data.parser.version,
        parser_flag=data.parser.name if was_found else arguments.parser,
        model=name,
        preset=arguments.preset,
        overrides=overrides,
        seed=arguments.seed,
        precision=arguments.precision,
        model_settings=model.model_dump(),
        training_settings=training.model_dump(),
        init=arguments.init,
        init_digest=digest,
        columns={role: name for role, name in asdict(Columns.from_arguments(arguments)).items() if name},
    )


def _heading(config: RunConfig, hardware: Hardware, world: World, folder: RunFolder) -> str:
    machine = hardware.describe()
    rows = {
        "run": f"{config.model} on {config.dataset}, seed {config.seed}, in {folder.path}",
        "preset": f"{config.preset}, which differs from the paper in {config.departures()}",
        "parser": f"{config.parser} ({config.parser_version})",
        "device": f"{machine['device']}; threads: {machine['threads']}; processes: {world.size}",
        "precision": machine["precision"],
        "kernels": machine["kernels"],
    }
    return "\n".join(f"{label:<11}{text}" for label, text in rows.items())


if __name__ == "__main__":
    run_command(main)
