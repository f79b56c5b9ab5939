"""What `experiments.evaluate` does for a bundled model, or a run's with --as-typed."""

import argparse
import json
import shlex

import numpy as np

from experiments.coverage import agrees, coverage, coverage_table
from experiments.run_folder import FORMAT_VERSION
from hms_dgl import __version__
from hms_dgl.corpus import gold_answer
from hms_dgl.errors import SettingError
from hms_dgl.solving.solver import Solver
from preprocess.datasets import read_dataset
from preprocess.options import DataOptions

_AS_TYPED = {"math23k": "math23k-typed"}


def evaluate_solver(arguments: argparse.Namespace) -> None:
    if not arguments.dataset:
        raise SettingError(f"name the problems to try {arguments.folder} on, with --dataset")
    name, split = _AS_TYPED.get(arguments.dataset, arguments.dataset), arguments.split or "test"
    dataset = read_dataset(name, DataOptions.from_arguments(arguments))
    problems = [dataset.records[at] for at in np.unique(np.concatenate([getattr(one, split) for one in dataset.folds]))]
    solver = Solver.load(arguments.folder, parser=arguments.parser or "auto", trust=arguments.model)
    if dataset.language not in solver.languages:
        raise SettingError(f"the model {arguments.folder} does not read the language of {arguments.dataset}")
    solutions = solver.solve_many(problem.text for problem in problems)
    right = [agrees(solution, gold_answer(problem)) for solution, problem in zip(solutions, problems, strict=True)]
    if arguments.errors:
        for problem, solution, is_right in zip(problems, solutions, right, strict=True):
            if not is_right and arguments.json:
                print(
                    json.dumps(
                        {"id": problem.id, "gold": problem.equation or problem.answer, **solution.to_dict()},
                        ensure_ascii=False,
                    )
                )
            elif not is_right:
                print(f"{problem.id}: {problem.text}\n  gold       {problem.equation or problem.answer}")
                print(f"  {solution.status:<11}{solution.expression or solution.reason}")
        return
    parser, scores = solver.parser_for(dataset.language), coverage(solutions, right)
    if not arguments.json:
        print(f"{arguments.folder} on {name}, {split}, with parser {parser}\n\n{coverage_table(scores)}")
        return
    words = [
        arguments.folder,
        "--as-typed",
        "--dataset",
        arguments.dataset,
        "--split",
        split,
        "--parser",
        parser,
        "--json",
    ]
    heading = {"format_version": FORMAT_VERSION, "dataset": name, "model": arguments.folder, "parser": parser}
    heading |= {"command": f"python -m experiments.evaluate {shlex.join(words)}", "release": __version__}
    print(json.dumps(heading | {split: scores}, indent=1))
