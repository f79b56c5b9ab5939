"""Score the solver on a bank, as its users meet it: from typed text, with its refusals and its confidence."""

import argparse
import json
import re
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from experiments.folders.run_folder import FORMAT_VERSION, TrainingRecord, row_digest
from experiments.scoring.scores import GROUPINGS, accuracy_of, group_lines
from experiments.word_problems.coverage import agrees, column_table, coverage, coverage_table, shares
from experiments.word_problems.outcomes import fingerprints
from hms_dgl import __version__
from hms_dgl.errors import DataError, SettingError, TextError
from hms_dgl.parsers.trees import NoParser
from hms_dgl.problems.corpus import Corpus, to_example
from hms_dgl.problems.records import Record
from hms_dgl.settings import unknown
from hms_dgl.solving.defaults import model_folder
from hms_dgl.solving.solution import Solution
from hms_dgl.solving.solver import Solver
from hms_dgl.storage import write_bytes
from hms_dgl.text.problem import Language, Problem
from hms_dgl.text.typed import read_typed
from preprocess.datasets import held_out_records, is_file_name
from preprocess.options import DataOptions
from preprocess.user_file import labelled_rows

_CLAUSES = GROUPINGS["by_clauses"]


@dataclass(frozen=True)
class Attempt:
    record: Record
    solution: Solution
    right: bool
    clauses: str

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
    options = DataOptions.from_arguments(arguments)
    if is_file_name(name):
        records, trained = _untrained(model, _of_file(name, arguments.split, options, solver))
    else:
        records, trained = held_out_records(name, arguments.split, options)[1], 0
    problems = list(map(_reading, records))
    if not (languages := sorted({language for language, _ in problems if language in solver.languages})):
        if solver.writes_expressions:
            raise SettingError(f"the model {model} does not read the language of {name}")
        languages = solver.languages
    columns = [_column_called(wanted, records) for wanted in arguments.by]
    attempts = [
        Attempt(record, solution, agrees(solution, record, problem), _CLAUSES.label_of(len(problem.clauses)))
        for record, (_, problem), solution in zip(
            records, problems, solver.solve_many(one.text for one in records), strict=True
        )
    ]
    if arguments.export:
        write_bytes(arguments.export, "".join(f"{attempt.as_json()}\n" for attempt in attempts).encode())
    if arguments.errors:
        chosen = [one for one in attempts if one.clauses in (arguments.clauses or _CLAUSES.labels)]
        errors = [one for one in chosen if not one.right]
        sys.stdout.writelines(f"{one.as_json() if arguments.json else one}\n" for one in errors)
        print(f"{len(errors)} of {len(chosen)} are wrong", file=sys.stderr)
        return
    scores, parsers = _scores(attempts, columns), sorted(set(map(solver.parser_for, languages)))
    scores, parser = scores | ({"trained_rows_left_out": trained} if trained else {}), " and ".join(parsers)
    split = arguments.split or ("all" if is_file_name(name) else "test")
    if not arguments.json:
        tables = [column_table(column, groups) for column, groups in scores.get("by", {}).items()]
        print(f"{model} on {name}, {split}, with parser {parser}")
        print(*(tables or group_lines(scores, "by_clauses")), f"\n{coverage_table(scores)}", sep="\n")
        return
    words = [model, "--as-typed", "--dataset", name, "--parser", "auto" if parsers[1:] else parser]
    words += ["--split", split] * bool(arguments.split) + options.columns.flags()
    words += [word for column in columns for word in ("--by", column)]
    heading = {"format_version": FORMAT_VERSION, "dataset": name, "model": model, "parser": parser}
    heading |= {"command": f"python -m experiments.evaluate {shlex.join(words)} --json", "release": __version__}
    print(json.dumps(heading | {split: scores}, indent=1))


def _reading(record: Record) -> tuple[Language | None, Problem]:
    try:
        reading = read_typed(record.text)
    except TextError:
        return None, Problem((), ())
    return reading.language, reading.problem


def _of_file(name: str, split: str | None, options: DataOptions, solver: Solver) -> list[Record]:
    """In every language, and with the rows that the solver will refuse."""
    rows = labelled_rows(Path(name), options, None if solver.writes_expressions else lambda one: bool(one.answer))
    if split and not any(row.split == split for row in rows):
        return held_out_records(name, split, options)[1]
    if not rows:
        raise DataError(f"{name} has no row to score")
    return [row.record for row in rows if split in (None, row.split)]


def _untrained(model: str, records: list[Record]) -> tuple[list[Record], int]:
    """And how many the model trained on."""
    if model == "bundled" or not TrainingRecord.exists(folder := model_folder(model)):
        return records, 0
    seen = set(TrainingRecord.read(folder).rows)
    kept = [one for one in records if not seen & {row_digest(one.text), _wording(one)}]
    if not kept:
        raise DataError(f"{model} trained on every one of these {len(records):,} rows: give it others")
    if trained := len(records) - len(kept):
        print(f"Left out {trained:,} of {len(records):,} rows, which {model} trained on", file=sys.stderr)
    return kept, trained


def _wording(record: Record) -> str:
    """What stands for a row in a run that kept only its wordings."""
    language, problem = _reading(record)
    return (
        fingerprints(Corpus.parsed(language, [to_example(record, problem)], [problem], NoParser()))[0]
        if language
        else ""
    )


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
