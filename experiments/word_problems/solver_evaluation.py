"""What `experiments.evaluate` does for a bundled model, a user's file, or --as-typed."""

import argparse
import json
import shlex

from experiments.folders.run_folder import FORMAT_VERSION
from experiments.scoring.scores import GROUPINGS, accuracy_of, group_lines
from experiments.word_problems.coverage import agrees, coverage, coverage_table
from hms_dgl import __version__
from hms_dgl.errors import SettingError
from hms_dgl.problems.records import Record
from hms_dgl.solving.solution import Solution
from hms_dgl.solving.solver import Solver
from hms_dgl.text.typed import read_typed
from preprocess.datasets import held_out_records, is_file_name
from preprocess.options import DataOptions

_CLAUSES = GROUPINGS["by_clauses"]


def evaluate_solver(arguments: argparse.Namespace) -> None:
    name, model = arguments.dataset, arguments.folder
    if not name:
        raise SettingError(f"name the problems to try {model} on, with --dataset")
    solver = Solver.load(model, parser=arguments.parser or "auto", trust=arguments.trust)
    language, problems = held_out_records(name, arguments.split, DataOptions.from_arguments(arguments))
    if language not in solver.languages:
        raise SettingError(f"the model {model} does not read the language of {name}")
    solutions = solver.solve_many(problem.text for problem in problems)
    right = list(map(agrees, solutions, problems))
    groups = [_CLAUSES.label_of(len(read_typed(problem.text, language).problem.clauses)) for problem in problems]
    if arguments.errors:
        for problem, solution, is_right, group in zip(problems, solutions, right, groups, strict=True):
            if not is_right and group in (arguments.clauses or _CLAUSES.labels):
                _print_error(problem, solution, arguments.json)
        return
    scores, parser = coverage(solutions, right), solver.parser_for(language)
    scores["by_clauses"] = {
        label: accuracy_of([one for one, group in zip(right, groups, strict=True) if group == label])
        for label in _CLAUSES.labels
    }
    split = arguments.split or ("all" if is_file_name(name) else "test")
    if not arguments.json:
        print(f"{model} on {name}, {split}, with parser {parser}", *group_lines(scores, "by_clauses"), sep="\n")
        print(f"\n{coverage_table(scores)}")
        return
    words = [model, "--as-typed", "--dataset", name, "--parser", parser, *["--split", split] * bool(arguments.split)]
    heading = {"format_version": FORMAT_VERSION, "dataset": name, "model": model, "parser": parser}
    heading |= {"command": f"python -m experiments.evaluate {shlex.join(words)} --json", "release": __version__}
    print(json.dumps(heading | {split: scores}, indent=1))


def _print_error(problem: Record, solution: Solution, as_json: bool) -> None:
    gold = problem.equation or problem.answer
    if as_json:
        print(json.dumps({"id": problem.id, "gold": gold, **solution.to_dict()}, ensure_ascii=False))
    else:
        print(f"{problem.id}: {problem.text}\n  gold       {gold}")
        print(f"  {solution.status:<11}{solution.expression or solution.reason}")
