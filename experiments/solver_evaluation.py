"""What `experiments.evaluate` does for a bundled model, or a run's with --as-typed."""

import argparse
import json
import shlex

from experiments.coverage import agrees, coverage, coverage_table
from experiments.run_folder import FORMAT_VERSION
from hms_dgl import __version__
from hms_dgl.errors import SettingError
from hms_dgl.solving.solver import Solver
from preprocess.datasets import held_out_records, is_file_name
from preprocess.options import DataOptions


def evaluate_solver(arguments: argparse.Namespace) -> None:
    if not arguments.dataset:
        raise SettingError(f"name the problems to try {arguments.folder} on, with --dataset")
    name, split = arguments.dataset, arguments.split or ("all" if is_file_name(arguments.dataset) else "test")
    language, problems = held_out_records(name, arguments.split, DataOptions.from_arguments(arguments))
    solver = Solver.load(arguments.folder, parser=arguments.parser or "auto", trust=arguments.model)
    if language not in solver.languages:
        raise SettingError(f"the model {arguments.folder} does not read the language of {name}")
    solutions = solver.solve_many(problem.text for problem in problems)
    right = [agrees(solution, problem) for solution, problem in zip(solutions, problems, strict=True)]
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
    parser, scores = solver.parser_for(language), coverage(solutions, right)
    if not arguments.json:
        print(f"{arguments.folder} on {name}, {split}, with parser {parser}\n\n{coverage_table(scores)}")
        return
    words = [arguments.folder, "--as-typed", "--dataset", name, "--parser", parser, "--json"]
    words += ["--split", split] * bool(arguments.split)
    heading = {"format_version": FORMAT_VERSION, "dataset": name, "model": arguments.folder, "parser": parser}
    heading |= {"command": f"python -m experiments.evaluate {shlex.join(words)}", "release": __version__}
    print(json.dumps(heading | {split: scores}, indent=1))
