"""The heterograph of words, clauses and problems. A batch is one such graph, as `dgl.batch` would make it."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from hms_dgl.graph.backend import dgl
from hms_dgl.parsers.trees import ROOT
from hms_dgl.problems.corpus import Corpus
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
    runs = table.problem_clauses
    edges = {
        DEPENDS_ON: table.dependencies(),
        HEADS: (words[is_root], clause_of_word[is_root]),
        INFORMS: (runs.rows(problem_of_clause), owners(runs.counts[problem_of_clause])),
        ASKS: (runs.starts + runs.counts - 1, problems),
        WORD_OF: (words, clause_of_word),
        CLAUSE_OF: (clauses, problem_of_clause),
    }
    graph = _batched(
        edges, {"word": table.problem_words.counts, "clause": runs.counts, "problem": np.ones_like(problems)}
    )
    graph.nodes["word"].data.update({name: torch.from_numpy(table.words[name]) for name in COLUMNS if name != "head"})
    graph.nodes["clause"].data["position"] = torch.from_numpy(positions(runs.counts).astype(np.int32))
    return graph


def with_values(graph: dgl.DGLGraph, problems: Corpus) -> dgl.DGLGraph:
    """Each word also gets the `value` that it has or implies, or NaN."""
    values = np.full(graph.num_nodes("word"), np.nan)
    values[problems.quantity_words()[0]] = [one.value for example in problems.examples for one in example.quantities]
    graph.nodes["word"].data["value"] = torch.from_numpy(values)
    return graph


def with_edges(graph: dgl.DGLGraph, kind: EdgeType, sources: Tensor, targets: Tensor) -> dgl.DGLGraph:
    """The same batch with one more type of edge. No edge may join two problems."""
    host, ends = graph.cpu(), (sources.numpy(force=True), targets.numpy(force=True))
    counts = {name: host.batch_num_nodes(name).numpy() for name in host.ntypes}
    first, second = owners(counts[kind[0]])[ends[0]], owners(counts[kind[2]])[ends[1]]
    if (first != second).any():
        raise ValueError(f"an edge of type {kind[1]} joins two problems")
    order = np.argsort(first, kind="stable")
    edges = {own: edges_of(host, own) for own in host.canonical_etypes} | {kind: (ends[0][order], ends[1][order])}
    extended = _batched(edges, counts).to(graph.device)
    for name in graph.ntypes:
        extended.nodes[name].data.update(graph.nodes[name].data)
    return extended


def _batched(edges: dict[EdgeType, tuple[Indices, Indices]], counts: dict[str, Indices]) -> dgl.DGLGraph:
    """`counts` has each problem's nodes of each type. Edges come in order of their problem."""
    graph = dgl.heterograph(
        {kind: tuple(torch.from_numpy(end.astype(np.int64)) for end in ends) for kind, ends in edges.items()},
        {name: int(own.sum()) for name, own in counts.items()},
    )
    graph.set_batch_num_nodes({name: torch.from_numpy(own) for name, own in counts.items()})
    problems = {kind: torch.from_numpy(owners(counts[kind[0]])[ends[0]]) for kind, ends in edges.items()}
    graph.set_batch_num_edges({kind: own.bincount(minlength=len(counts["problem"])) for kind, own in problems.items()})
    return graph


def from_heterograph(graph: dgl.DGLGraph, strings: Sequence[str]) -> GraphTable:
    words = {name: column.numpy() for name, column in graph.nodes["word"].data.items()}
    dependents, heads = edges_of(graph, DEPENDS_ON)
    words["head"] = np.full_like(words["position"], ROOT)
    words["head"][dependents] = words["position"][heads]
    return GraphTable(strings, words, _members(graph, WORD_OF), _members(graph, CLAUSE_OF))


def edges_of(graph: dgl.DGLGraph, kind: EdgeType) -> tuple[Indices, Indices]:
    sources, targets = graph.edges(etype=kind)
    return sources.long().numpy(), targets.long().numpy()


def _members(graph: dgl.DGLGraph, kind: EdgeType) -> Runs:
    """The words of each clause, or the clauses of each problem."""
    return Runs(np.bincount(edges_of(graph, kind)[1], minlength=graph.num_nodes(kind[2])))
