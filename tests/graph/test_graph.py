import numpy as np
import pytest
import torch

from hms_dgl.graph import heterograph
from hms_dgl.graph.backend import dgl
from hms_dgl.graph.heterograph import edges_of, from_heterograph, to_heterograph, with_edges
from hms_dgl.parsers.trees import ROOT, Tree
from hms_dgl.problems.table import GraphTable
from hms_dgl.text.reader import read_problem
from tests.support import batch_of, tiny_model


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


def test_a_batch_comes_apart_into_its_problems(varied):
    graph = batch_of(tiny_model(varied), varied, [14, 3, 16, 3, 0]).layout.graph
    assert graph.batch_size == 5
    for problem, own in zip([14, 3, 16, 3, 0], dgl.unbatch(graph), strict=True):
        alone = to_heterograph(varied.graphs.select(np.array([problem])))
        for kind in alone.canonical_etypes:
            torch.testing.assert_close(own.edges(etype=kind), alone.edges(etype=kind))
        values = own.nodes["word"].data["value"]
        assert values[~values.isnan()].tolist() == [float(one.value) for one in varied.examples[problem].quantities]


def test_an_edge_type_of_one_s_own_stays_within_the_problems(varied):
    graph, kind = to_heterograph(varied.graphs.select(np.arange(2))), ("word", "echoes", "word")
    last = graph.num_nodes("word") - 1
    extended = with_edges(graph, kind, torch.tensor([last, 0, last]), torch.tensor([last - 1, 2, last - 2]))
    assert [own.num_edges(kind) for own in dgl.unbatch(extended)] == [1, 2]
    torch.testing.assert_close(dict(extended.nodes["word"].data), dict(graph.nodes["word"].data))
    with pytest.raises(ValueError, match="joins two problems"):
        with_edges(graph, kind, torch.tensor([0]), torch.tensor([last]))
