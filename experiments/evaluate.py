"""python -m experiments.evaluate runs/math23k-hms-fast-spacy"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from experiments.folders.rows import read_rows, write_rows
from experiments.folders.run_folder import FORMAT_VERSION, PREDICTIONS, RunFolder, TrainingRecord
from experiments.mathematics.evaluation import evaluate_mathematics
from experiments.scoring.plots import plot_accuracy, plot_learning_curve
from experiments.scoring.scores import GROUPINGS, score, table
from experiments.training.hardware import Hardware
from experiments.word_problems.loading import load_for
from experiments.word_problems.measuring import try_model
from experiments.word_problems.outcomes import Outcome, equation
from experiments.word_problems.solver_evaluation import evaluate_solver
from hms_dgl.errors import SettingError, StorageError, run_command
from hms_dgl.text.problem import LANGUAGE_NAMES
from preprocess.datasets import BENCHMARKS, CHOICES, is_mix
from preprocess.job import load_data
from preprocess.mathematics.selection import NAME as MATHEMATICS
from preprocess.options import DataOptions


def main(words: list[str] | None = None) -> None:
    arguments = _command().parse_args(words)
    if arguments.clauses and not arguments.errors:
        raise SettingError("--clauses filters the list of errors: add --errors")
    if arguments.export and arguments.export.exists():
        raise FileExistsError(f"{arguments.export} exists already: name a new file")
    if _is_for_the_solver(arguments):
        evaluate_solver(arguments)
        return
    run = RunFolder(Path(arguments.folder))
    config = run.config()
    if not (run.path / PREDICTIONS["validation"]).exists():
        raise StorageError(f"{run.path} is not finished: carry on with the command that began it")
    tested = arguments.dataset or run.is_tested()
    split = arguments.split or ("test" if tested else "validation")
    folder = run.path / f"on-{arguments.dataset}-{split}" if arguments.dataset else run.path
    if split == "test" and not tested:
        raise SettingError(f"{run.path} has no test score: repeat its command without --no-test")
    if config.dataset == MATHEMATICS:
        evaluate_mathematics(run, split, arguments)
        return
    if arguments.dataset:
        write_rows(folder / PREDICTIONS[split], _predict(run, split, arguments))
    outcomes = read_rows(folder / PREDICTIONS[split], Outcome)
    if arguments.export:
        write_rows(arguments.export, outcomes)
    if arguments.clauses:
        outcomes = [outcome for outcome in outcomes if GROUPINGS["by_clauses"].label(outcome) in arguments.clauses]
    if arguments.errors:
        _print_errors(outcomes, arguments.json)
        return
    dataset, scores = arguments.dataset or config.dataset, score(outcomes)
    if arguments.json:
        print(json.dumps({"format_version": FORMAT_VERSION, "dataset": dataset, "split": split, **scores}))
    else:
        print(f"{config.model} ({config.preset}) on {dataset}", table(scores, split), sep="\n")
    try:
        plot_accuracy(folder, scores, f"{config.model} on {dataset}, {split}")
        plot_learning_curve(run.path, [TrainingRecord.read(fold).history for fold in run.finished_folds()])
        print(f"The plots are in {folder}", file=sys.stderr)
    except (OSError, StorageError) as error:  # a read-only run still gives its tables
        print(f"No plots were written: {error}", file=sys.stderr)


def _is_for_the_solver(arguments: argparse.Namespace) -> bool:
    """Else a run's model is scored under a published benchmark's protocol, or its stored predictions are read."""
    name, run = arguments.dataset, RunFolder(Path(arguments.folder))
    if arguments.as_typed or arguments.by or arguments.folder in ("bundled", *LANGUAGE_NAMES):
        return True
    return bool(name) and (name not in BENCHMARKS or not run.exists() or is_mix(run.config().dataset))


def _command() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(
        prog="python -m experiments.evaluate",
        description="A run's accuracy by clause count, expression length and problem length.",
    )
    command.add_argument("folder", metavar="DIR", help="a run's folder; or bundled, en or zh for a bundled model")
    command.add_argument("--as-typed", action="store_true", help="score the solver: how much it solves, and how well")
    command.add_argument("--dataset", help=f"try the model on this: {CHOICES}")
    command.add_argument("--split", choices=list(PREDICTIONS), help="by default test, if the run scored it")
    command.add_argument(
        "--by", action="append", default=[], metavar="COLUMN", help="score the solver by grade, kind or any column"
    )
    command.add_argument(
        "--export", type=Path, metavar="FILE", help="also write every prediction to a new file of JSON Lines"
    )
    command.add_argument("--json", action="store_true", help="print JSON in place of tables")
    command.add_argument("--errors", action="store_true", help="list the problems that it got wrong")
    command.add_argument(
        "--clauses", nargs="+", choices=GROUPINGS["by_clauses"].labels, help="with --errors: only these clause counts"
    )
    command.add_argument("--trust", default="", metavar="PACKAGE:CLASS", help="allow the import of a model's own code")
    DataOptions.add_arguments(command, parser="")
    Hardware.add_arguments(command)
    return command


def _predict(run: RunFolder, split: str, arguments: argparse.Namespace) -> list[Outcome]:
    """On its own data set each fold's model takes that fold. On another, the first fold's model takes them all."""
    config, models = run.config(), run.finished_folds()
    own = arguments.dataset == config.dataset
    arguments.parser = arguments.parser or (config.parser_flag if own or config.parser != "conllu" else "auto")
    hardware, options = Hardware.from_arguments(arguments), DataOptions.from_arguments(arguments)
    data = load_data(arguments.dataset, options, config.folds if own else None)
    notes = list(data.caveats)
    if data.parser.name != config.parser:
        notes.append(f"The model learned from the parser {config.parser}, and here has {data.parser.name}.")
    if len(models) > 1 and not own:
        notes.append(f"Of the run's {len(models)} models this is the first, {models[0]}.")
    for note in notes:
        print(note, file=sys.stderr)
    outcomes = []
    for number, fold in enumerate(data.folds, 1):
        folder = models[number - 1 if own else 0]
        model = load_for(data.corpus, folder, arguments.trust, hardware, options.cache_dir)
        outcomes += try_model(model, folder, data.corpus.select(getattr(fold, split)), number, hardware)
    return outcomes


def _print_errors(outcomes: Sequence[Outcome], as_json: bool) -> None:
    errors = [outcome for outcome in outcomes if not outcome.right]
    for error in errors:
        if as_json:
            print(json.dumps(vars(error), ensure_ascii=False))
        else:
            print(f"{error.id}: {error.text}")
            print(f"  gold       {equation(error.gold, error.gold_value)}")
            print(f"  predicted  {equation(error.predicted, error.predicted_value)}")
    print(f"{len(errors)} of {len(outcomes)} are wrong", file=sys.stderr)


if __name__ == "__main__":
    run_command(main)
