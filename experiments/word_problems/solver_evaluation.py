"""Score the solver on a bank, as its users meet it: from typed text, with its refusals and its confidence."""

import argparse
import json
import re
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from experiments.folders.run_folder import FORMAT_VERSION
from experiments.scoring.scores import GROUPINGS, accuracy_of, group_lines
from experiments.word_problems.coverage import agrees, column_table, coverage, coverage_table, shares
from hms_dgl import __version__
from hms_dgl.errors import SettingError, TextError
from hms_dgl.problems.records import Record
from hms_dgl.settings import unknown
from hms_dgl.solving.solution import Solution
from hms_dgl.solving.solver import Solver
from hms_dgl.storage import write_bytes
from hms_dgl.text.problem import Problem
from hms_dgl.text.typed import read_typed
from preprocess.datasets import held_out_records, is_file_name
from preprocess.options import DataOptions

_CLAUSES = GROUPINGS["by_clauses"]


@dataclass(frozen=True)
class Attempt:
    record: Record
    solution: Solution
    right: bool
    clauses: str

    @classmethod
    def of(cls, record: Record, solution: Solution) -> "Attempt":
        try:
            problem = read_typed(record.text).problem
        except TextError:
            problem = Problem((), ())
        return cls(record, solution, agrees(solution, record, problem), _CLAUSES.label_of(len(problem.clauses)))

    def as_json(self) -> str:
        record = self.record
        known = {"id": record.id, "gold": record.equation or record.answer, "key": record.answer, "right": self.right}
        return json.dumps({**known, "columns": record.columns, **self.solution.to_dict()}, ensure_ascii=False)

    def __str__(self) -> str:
        record, solution = self.record, self.solution
        gold = " = ".join(filter(None, [record.equation.removeprefix("x="), record.answer]))
        found = solution.reason if solution.exact is None else f"{solution.expression or '?'} = {solution.exact}"
        confidence = "" if solution.confidence is None else f" ({solution.confidence:.0%})"
        return f"{record.id}: {record.text}\n  gold       {gold}\n  {solution.status:<11}{found}{confidence}"


def evaluate_solver(arguments: argparse.Namespace) -> None:
    name, model = arguments.dataset, arguments.folder
    if not name:
        raise SettingError(f"name the problems to try {model} on, with --dataset")
    solver = Solver.load(model, parser=arguments.parser or "auto", trust=arguments.trust)
    language, records = held_out_records(name, arguments.split, DataOptions.from_arguments(arguments))
    if language not in solver.languages:
        raise SettingError(f"the model {model} does not read the language of {name}")
    columns = [_column_called(wanted, records) for wanted in arguments.by]
    attempts = list(map(Attempt.of, records, solver.solve_many(record.text for record in records)))
    if arguments.export:
        write_bytes(arguments.export, "".join(f"{attempt.as_json()}\n" for attempt in attempts).encode())
    if arguments.errors:
        chosen = [one for one in attempts if one.clauses in (arguments.clauses or _CLAUSES.labels)]
        errors = [one for one in chosen if not one.right]
        sys.stdout.writelines(f"{one.as_json() if arguments.json else one}\n" for one in errors)
        print(f"{len(errors)} of {len(chosen)} are wrong", file=sys.stderr)
        return
    scores, parser = _scores(attempts, columns), solver.parser_for(language)
    split = arguments.split or ("all" if is_file_name(name) else "test")
    if not arguments.json:
        tables = [column_table(column, groups) for column, groups in scores.get("by", {}).items()]
        print(f"{model} on {name}, {split}, with parser {parser}")
        print(*(tables or group_lines(scores, "by_clauses")), f"\n{coverage_table(scores)}", sep="\n")
        return
    words = [model, "--as-typed", "--dataset", name, "--parser", parser, *["--split", split] * bool(arguments.split)]
    words += [word for column in columns for word in ("--by", column)]
    heading = {"format_version": FORMAT_VERSION, "dataset": name, "model": model, "parser": parser}
    heading |= {"command": f"python -m experiments.evaluate {shlex.join(words)} --json", "release": __version__}
    print(json.dumps(heading | {split: scores}, indent=1))


def _column_called(wanted: str, records: Sequence[Record]) -> str:
    names = {name.casefold(): name for record in records for name in record.columns}
    if not names:
        raise SettingError(f"--by {wanted}: these problems have no columns")
    if wanted.casefold() not in names:
        raise unknown("column", wanted, list(names.values()))
    return names[wanted.casefold()]


def _scores(attempts: Sequence[Attempt], columns: Sequence[str]) -> dict[str, Any]:
    def scored(score: Callable[..., dict[str, Any]], group: Sequence[Attempt]) -> dict[str, Any]:
        return score([one.solution for one in group], [one.right for one in group])

    scores = scored(coverage, attempts)
    scores["by_clauses"] = {
        label: accuracy_of([one.right for one in attempts if one.clauses == label]) for label in _CLAUSES.labels
    }
    for column in columns:
        groups: dict[str, list[Attempt]] = {}
        for attempt in attempts:
            groups.setdefault(attempt.record.columns.get(column, ""), []).append(attempt)
        in_order = sorted(groups, key=lambda label: re.sub(r"\d+", lambda digits: digits[0].zfill(20), label))
        scores.setdefault("by", {})[column] = {label: scored(shares, groups[label]) for label in in_order}
    return scores
