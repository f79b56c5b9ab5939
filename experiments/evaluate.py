"""python -m experiments.evaluate runs/math23k-hms-fast-spacy"""

import argparse
from pathlib import Path

from experiments.folders.run_folder import PREDICTIONS, RunFolder
from experiments.scoring.scores import GROUPINGS
from experiments.tasks import task_of
from experiments.training.hardware import Hardware
from experiments.word_problems.solver_evaluation import evaluate_solver
from hms_dgl.errors import SettingError, StorageError, run_command
from hms_dgl.text.problem import LANGUAGE_NAMES
from preprocess.datasets import BENCHMARKS, CHOICES, is_mix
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
    if split == "test" and not tested:
        raise SettingError(f"{run.path} has no test score: repeat its command without --no-test")
    task_of(config.dataset).evaluate(run, split, arguments)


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


if __name__ == "__main__":
    run_command(main)
