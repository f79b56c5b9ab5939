"""What `experiments.evaluate` does for a run on word problems: the tables of the paper."""

import argparse
import json
import sys
from collections.abc import Sequence

from experiments.folders.rows import read_rows, write_rows
from experiments.folders.run_folder import FORMAT_VERSION, PREDICTIONS, RunFolder, TrainingRecord
from experiments.scoring.plots import plot_accuracy, plot_learning_curve
from experiments.scoring.scores import GROUPINGS, score, table
from experiments.training.hardware import Hardware
from experiments.word_problems.loading import load_for
from experiments.word_problems.measuring import try_model
from experiments.word_problems.outcomes import Outcome, equation
from hms_dgl.errors import StorageError
from preprocess.job import load_data
from preprocess.options import DataOptions


def evaluate_run(run: RunFolder, split: str, arguments: argparse.Namespace) -> None:
    config = run.config()
    folder = run.path / f"on-{arguments.dataset}-{split}" if arguments.dataset else run.path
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
