"""python -m preprocess --dataset math23k"""

import argparse
from pathlib import Path

from hms_dgl.errors import run_command
from hms_dgl.networks.hms_settings import HmsSettings
from hms_dgl.parsers.conllu_parser import to_conllu
from hms_dgl.problems.corpus import read_record
from hms_dgl.storage import write_bytes
from preprocess.datasets import CHOICES, read_dataset
from preprocess.mathematics.command import prepare_questions
from preprocess.mathematics.selection import NAME as MATHEMATICS
from preprocess.mathematics.selection import Selection
from preprocess.options import DataOptions

_TASKS = {MATHEMATICS: prepare_questions}  # any other data set holds word problems


def main(words: list[str] | None = None) -> None:
    command = argparse.ArgumentParser(prog="python -m preprocess", description="Turn a data set into cached graphs.")
    command.add_argument("--dataset", required=True, help=f"{MATHEMATICS}, {CHOICES}")
    command.add_argument(
        "--export-conllu", type=Path, metavar="FILE", help="only write each clause and its parse to a new CoNLL-U file"
    )
    DataOptions.add_arguments(command)
    Selection.add_arguments(command)
    arguments = command.parse_args(words)
    _TASKS.get(arguments.dataset, _prepare_word_problems)(arguments, DataOptions.from_arguments(arguments))


def _prepare_word_problems(arguments: argparse.Namespace, options: DataOptions) -> None:
    Selection.from_arguments(arguments)  # which refuses its flags here
    if arguments.export_conllu:
        _export(arguments.dataset, options, arguments.export_conllu)
    else:
        _preprocess(arguments.dataset, options)


def _preprocess(name: str, options: DataOptions) -> None:
    from preprocess import summary
    from preprocess.job import load_data
    from preprocess.word2vec import word_vectors

    data = load_data(name, options)
    for fold in data.folds:
        word_vectors(data.corpus.select(fold.train), HmsSettings().embedding, options.cache_dir)
    print(f"{name}, parsed with {data.parser.name} ({data.parser.version}), cached in {options.cache_dir}")
    for label, value in summary.statistics(data.corpus).items():
        print(f"  {label:<24}{round(value, 2):>8,}")
    for fold in data.folds:
        print(f"  {len(fold.train):,} train, {len(fold.validation):,} validation, {len(fold.test):,} test")
    unusable = summary.unusable(data.corpus, data.folds)
    print(f"{len(unusable)} problems cannot be trained on. In a validation or test split they still count.")
    for problem, reason in unusable.items():
        print(f"  {problem}: {reason}")
    if differing := summary.disagreements(data.corpus, read_dataset(name, options).records):
        print(f"In {len(differing)} the stated answer is not the equation's value, which counts: {' '.join(differing)}")
    print(*data.caveats, sep="\n", end="\n" * bool(data.caveats))


def _export(name: str, options: DataOptions, path: Path) -> None:
    from preprocess.job import choose_parser

    if path.exists():
        raise FileExistsError(f"{path} exists already: name a new file")
    dataset = read_dataset(name, options)
    problems = (read_record(record, dataset.language, dataset.typed) for record in dataset.records)
    clauses = list(dict.fromkeys(clause for problem in problems for clause in problem.clauses))
    trees = choose_parser(dataset, options).parse(clauses)
    write_bytes(path, to_conllu(zip(clauses, trees, strict=True)).encode())
    print(f"Wrote {len(clauses):,} distinct clauses to {path}")


if __name__ == "__main__":
    run_command(main)
