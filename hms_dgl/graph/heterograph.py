"""The heterograph of words, clauses and problems. A batch, or a shard of the cache, is one such graph."""

from collections.abc import Sequence

import numpy as np
import torch

from hms_dgl.graph.backend import dgl
from hms_dgl.parsers.trees import ROOT
from hms_dgl.problems.indices import Indices, Runs, owners, positions
from hms_dgl.problems.table import COLUMNS, GraphTable

EdgeType = tuple[str, str, str]

DEPENDS_ON = ("word", "depends_on", "word")  # Eq. 3-6
HEADS = ("word", "heads", "clause")  # the root word gives the clause its vector
INFORMS = ("clause", "informs", "clause")  # Eq. 7-11
ASKS = ("clause", "asks", "problem")  # the last clause is the root goal
WORD_OF = ("word", "word_of", "clause")  # Eq. 13, 16
CLAUSE_OF = ("clause", "clause_of", "problem")  # Eq. 12, 15


def to_heterograph(table: GraphTable) -> dgl.DGLGraph:
    clause_of_word, problem_of_clause = owners(table.clause_words.counts), owners(table.problem_clauses.counts)
    words, clauses, problems = np.arange(len(clause_of_word)), np.arange(len(problem_of_clause)), np.arange(len(table))
    is_root = table.words["head"] == ROOT
    heads = words - table.words["position"] + table.words["head"]
    runs = table.problem_clauses
    edges = {
        DEPENDS_ON: (words[~is_root], heads[~is_root]),
        HEADS: (words[is_root], clause_of_word[is_root]),
        INFORMS: (runs.rows(problem_of_clause), owners(runs.counts[problem_of_clause])),
        ASKS: (runs.starts + runs.counts - 1, problems),
        WORD_OF: (words, clause_of_word),
        CLAUSE_OF: (clauses, problem_of_clause),
    }
    graph = dgl.heterograph(
        {kind: tuple(torch.from_numpy(end.astype(np.int32)) for end in ends) for kind, ends in edges.items()},
        {"word": len(words), "clause": len(clauses), "problem": len(problems)},
        idtype=torch.int32,
    )
    graph.nodes["word"].data.update({name: torch.from_numpy(table.words[name]) for name in COLUMNS if name != "head"})
    graph.nodes["clause"].data["position"] = torch.from_numpy(positions(runs.counts).astype(np.int32))
    return graph


def from_heterograph(graph: dgl.DGLGraph, strings: Sequence[str]) -> GraphTable:
    words = {name: column.numpy() for name, column in graph.nodes["word"].data.items()}
    dependents, heads = edges_of(graph, DEPENDS_ON)
    words["head"] = np.full_like(words["position"], ROOT)
    words["head"][dependents] = words["position"][heads]
    return GraphTable(strings, words, members(graph, WORD_OF), members(graph, CLAUSE_OF))


def edges_of(graph: dgl.DGLGraph, kind: EdgeType) -> tuple[Indices, Indices]:
    sources, targets = graph.edges(etype=kind)
    return sources.numpy().astype(np.int64), targets.numpy().astype(np.int64)


def feature_of(graph: dgl.DGLGraph, node_type: str, name: str) -> Indices:
    column: Indices = graph.nodes[node_type].data[name].numpy().astype(np.int64)
    return column


def members(graph: dgl.DGLGraph, kind: EdgeType) -> Runs:
    """The words of each clause, or the clauses of each problem."""
    return Runs(np.bincount(edges_of(graph, kind)[1], minlength=graph.num_nodes(kind[2])))
