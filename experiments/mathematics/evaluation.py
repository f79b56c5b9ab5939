"""What `experiments.evaluate` does for a run on the Mathematics Dataset."""

import argparse
import json
import sys

from experiments.folders.rows import read_rows, write_rows
from experiments.folders.run_folder import PREDICTIONS, RunFolder
from experiments.mathematics.scores import Attempt, failure_analysis, module_table
from hms_dgl.errors import SettingError


def evaluate_mathematics(run: RunFolder, split: str, arguments: argparse.Namespace) -> None:
    if arguments.dataset or arguments.clauses:
        raise SettingError(f"--dataset and --clauses are for word problems, and {run.path} is a run on mathematics")
    if arguments.export:
        write_rows(arguments.export, read_rows(run.path / PREDICTIONS[split], Attempt))
    if arguments.errors:
        attempts = read_rows(run.path / PREDICTIONS[split], Attempt)
        errors = [attempt for attempt in attempts if not attempt.right]
        for one in errors:
            plain = f"{one.module}: {one.text}\n  gold       {one.gold}\n  predicted  {one.predicted}"
            print(json.dumps(vars(one)) if arguments.json else plain)
        print(f"{len(errors)} of {len(attempts)} are wrong", file=sys.stderr)
    elif arguments.json:
        print(json.dumps(run.metrics()))
    else:
        print(module_table(run.metrics(), split), failure_analysis(run.metrics()[split]), sep="\n\n")
