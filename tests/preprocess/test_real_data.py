"""The readers against the figures that the paper and the data sets' makers give."""

from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from experiments.scoring.scores import score
from experiments.word_problems.outcomes import judge
from hms_dgl.expressions.templates import fill
from hms_dgl.expressions.tree import evaluate
from hms_dgl.parsers.trees import NoParser
from hms_dgl.problems.corpus import Corpus
from preprocess import summary
from preprocess.datasets import read_dataset
from preprocess.options import DataOptions
from tests.support import DATA_DIR


@cache
def real(name):
    if not (DATA_DIR and (Path(DATA_DIR) / name.removesuffix("-a")).is_dir()):
        pytest.skip(f"HMS_DATA_DIR does not hold {name}")
    dataset = read_dataset(name, DataOptions(Path(DATA_DIR), Path(DATA_DIR)))
    return dataset, Corpus.build(dataset.records, dataset.language, NoParser())


def test_math23ks_test_split_has_the_counts_of_tables_3_and_5():
    dataset, corpus = real("math23k")
    (fold,) = dataset.folds
    assert (len(fold.train), len(fold.validation), len(fold.test)) == (21162, 1000, 1000)
    scores = score(judge(corpus.select(fold.test), [[]] * 1000, 1, ()))
    assert [group["count"] for group in scores["by_clauses"].values()] == [38, 80, 297, 326, 175, 52, 17, 15]
    assert [group["count"] for group in scores["by_expression_length"].values()] == [174, 522, 191, 66, 34, 13]
    assert [group["count"] for group in scores["by_problem_length"].values()] == [194, 376, 281, 109, 40]


def test_math23ks_faults_are_listed():
    dataset, corpus = real("math23k")
    assert {"8883", "10431", "17520"} <= set(summary.unusable(corpus, dataset.folds))
    assert summary.disagreements(corpus, dataset.records) == ["4303", "9718", "9761", "12495", "22085"]


@pytest.mark.parametrize(("name", "clauses"), [("math23k", 3.76), ("mawps", 3.27)])
def test_clauses_per_problem(name, clauses):
    assert round(summary.statistics(real(name)[1])["clauses per problem"], 2) == clauses


@pytest.mark.parametrize(("name", "tested"), [("math23k", 1000), ("mawps", 2373), ("asdiv-a", 1218), ("svamp", 1000)])
def test_each_problem_is_tested_once_and_its_template_keeps_its_value(name, tested):
    dataset, corpus = real(name)
    assert Counter(Counter(problem for fold in dataset.folds for problem in fold.test).values()) == {1: tested}
    readable = [example for example in corpus.examples if example.template]
    assert len(readable) > 0.99 * len(corpus)
    assert all(evaluate(fill(example.template, example.quantities)) == example.answer for example in readable)
