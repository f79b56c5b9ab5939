import numpy as np
import torch

from hms_dgl.graph import heterograph
from hms_dgl.graph.backend import dgl
from hms_dgl.graph.heterograph import edges_of, from_heterograph, to_heterograph
from hms_dgl.parsers.trees import ROOT, Tree
from hms_dgl.problems.table import GraphTable
from hms_dgl.text.reader import read_problem


def test_the_edges_of_a_small_problem():
    problem = read_problem("Ann has 3 . Why ?", "en")
    trees = [Tree(heads, ("_",) * len(heads), ("_",) * len(heads)) for heads in [(1, ROOT, 1, 2), (ROOT, 0)]]
    graph = to_heterograph(GraphTable.build([problem], trees))
    expected = {
        heterograph.DEPENDS_ON: {(0, 1), (2, 1), (3, 2), (5, 4)},
        heterograph.HEADS: {(1, 0), (4, 1)},
        heterograph.INFORMS: {(0, 0), (0, 1), (1, 0), (1, 1)},
        heterograph.ASKS: {(1, 0)},
        heterograph.WORD_OF: {(0, 0), (1, 0), (2, 0), (3, 0), (4, 1), (5, 1)},
        heterograph.CLAUSE_OF: {(0, 0), (1, 0)},
    }
    assert {kind: set(zip(*edges_of(graph, kind), strict=True)) for kind in graph.canonical_etypes} == expected
    assert graph.nodes["word"].data["height"].tolist() == [0, 2, 1, 0, 1, 0]
    assert graph.nodes["word"].data["quantity"].tolist() == [-1, -1, 0, -1, -1, -1]


def test_a_cut_batch_is_what_dgl_would_batch(varied):
    chosen = np.array([14, 3, 16, 3, 0])
    cut = to_heterograph(varied.graphs.select(chosen))
    batched = dgl.batch([to_heterograph(varied.graphs.select(problem)) for problem in chosen[:, None]])
    for kind in cut.canonical_etypes:
        torch.testing.assert_close(cut.edges(etype=kind), batched.edges(etype=kind))
    torch.testing.assert_close(dict(cut.nodes["word"].data), dict(batched.nodes["word"].data))


def test_a_table_survives_the_heterograph(varied):
    table = varied.graphs
    back = from_heterograph(to_heterograph(table), table.strings)
    np.testing.assert_equal(back.words, table.words)
    np.testing.assert_equal(back.problem_words.counts, table.problem_words.counts)
