"""The order in which messages pass over a batch's heterograph, worked out once as data."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from hms_dgl.graph import heterograph
from hms_dgl.graph.backend import dgl
from hms_dgl.graph.edges import Edges
from hms_dgl.graph.heterograph import edges_of, feature_of, members
from hms_dgl.problems.indices import Indices, Runs, inverse, owners, positions, starts_of
from hms_dgl.problems.table import NO_QUANTITY


@dataclass(frozen=True)
class Packing:
    """Words in the order that a recurrent layer reads them: every problem's first word, then every second, ...

    Problems go longest first, so those still running at a step are a prefix and nothing is padded.
    """

    order: Tensor  # (2, words) the words in reading order, forwards and backwards
    places: Tensor  # (2, words) the inverse
    ends: Tensor  # (2, problems) the word that each direction reads last
    step_sizes: list[int]

    @classmethod
    def of(cls, lengths: Indices) -> "Packing":
        step_sizes = np.cumsum(np.bincount(lengths)[::-1])[::-1][1:]
        first_rows, rank = starts_of(step_sizes), inverse(np.argsort(-lengths, kind="stable"))
        problem, step = owners(lengths), positions(lengths)
        places = first_rows[np.stack([step, lengths[problem] - 1 - step])] + rank[problem]
        starts = starts_of(lengths)
        return cls(
            torch.from_numpy(np.stack([inverse(direction) for direction in places])),
            torch.from_numpy(places),
            torch.from_numpy(np.stack([starts + lengths - 1, starts])),
            step_sizes.tolist(),
        )


@dataclass(frozen=True)
class DependencyLevels:
    """All the batch's words by their height in their tree.

    Within a height, words are in order of their head's height, with the roots last. So a level's result splits
    into one slice for each level that will need it, and each vector is copied once.
    """

    order: Tensor  # (words,)
    sizes: list[int]  # [height]
    handovers: list[list[int]]  # [height][head's height], with the roots one past the greatest height
    edges: list[Edges]  # [height - 1] from the slices handed to a level, joined in order, to its words
    roots: Tensor  # (clauses,) each clause's root among the roots' slices

    @classmethod
    def of(cls, graph: dgl.DGLGraph) -> "DependencyLevels":
        height = feature_of(graph, "word", "height")
        dependents, heads = edges_of(graph, heterograph.DEPENDS_ON)
        root_words, _ = edges_of(graph, heterograph.HEADS)
        sizes = np.bincount(height)
        top = len(sizes)
        head_of, head_height = np.zeros_like(height), np.full_like(height, top)
        head_of[dependents], head_height[dependents] = heads, height[heads]
        order = np.lexsort((head_height, height))
        row_in_level = inverse(order) - starts_of(sizes)[height]
        edges = []
        for level in range(1, top):
            handed = order[head_height[order] == level]
            targets = row_in_level[head_of[handed]]
            edges.append(Edges.from_pairs(np.arange(len(handed)), targets, len(handed), int(sizes[level])))
        handovers = np.bincount(height * (top + 1) + head_height, minlength=top * (top + 1)).reshape(top, top + 1)
        roots = inverse(np.argsort(inverse(order)[root_words]))
        return cls(torch.from_numpy(order), sizes.tolist(), handovers.tolist(), edges, torch.from_numpy(roots))


@dataclass(frozen=True)
class GoalEdges:
    """What a set of goals attends to (Eq. 12-16). A pair is one goal with one clause of its problem."""

    clauses: Edges  # clause -> goal; these edges are the pairs
    words: Edges  # word -> pair
    pairs: Edges  # pair -> goal
    words_to_goals: Edges  # the edges of `words`, led on to the pair's goal


@dataclass(frozen=True)
class Candidates:
    """The quantities that each of a set of goals may copy (Eq. 18)."""

    edges: Edges  # quantity -> goal
    cells: Tensor  # (edges,) each edge's cell in a flattened (goals, width) table
    width: int


@dataclass(frozen=True)
class Membership:
    """Which rows belong to which problem or clause. It stays on the host, and makes the edges into goals."""

    clause_words: Runs
    problem_clauses: Runs
    problem_words: Runs
    problem_quantities: Runs

    def goal_edges(self, problems: Indices) -> GoalEdges:
        """`problems` gives the problem of each goal."""
        pair_clauses = self.problem_clauses.rows(problems)
        pair_counts = self.problem_clauses.counts[problems]
        return GoalEdges(
            Edges.from_runs(self.problem_clauses, problems),
            Edges.from_runs(self.clause_words, pair_clauses),
            Edges.of(np.arange(len(pair_clauses)), pair_counts, len(pair_clauses)),
            Edges.from_runs(self.problem_words, problems),
        )

    def candidates(self, problems: Indices) -> Candidates:
        counts = self.problem_quantities.counts[problems]
        width = max(1, int(self.problem_quantities.counts.max()))
        cells = owners(counts) * width + positions(counts)
        return Candidates(Edges.from_runs(self.problem_quantities, problems), torch.from_numpy(cells), width)


@dataclass(frozen=True)
class Layout:
    """Everything that an encoder needs of a batch's structure."""

    membership: Membership
    packing: Packing
    dependencies: DependencyLevels
    clause_words: Edges  # word -> its clause
    clause_pairs: Edges  # clause -> every clause of its problem
    clause_positions: Tensor  # (clauses,)
    questions: Tensor  # (problems,) the clause that gives the root goal
    quantity_words: Tensor  # (quantities,)
    quantity_problems: Tensor  # (quantities,)

    @classmethod
    def of(cls, graph: dgl.DGLGraph) -> "Layout":
        clause_words, problem_clauses = members(graph, heterograph.WORD_OF), members(graph, heterograph.CLAUSE_OF)
        lengths = np.add.reduceat(clause_words.counts, problem_clauses.starts)
        quantity_words = np.flatnonzero(feature_of(graph, "word", "quantity") != NO_QUANTITY)
        quantity_counts = np.bincount(owners(lengths)[quantity_words], minlength=len(lengths))
        clauses = graph.num_nodes("clause")
        return cls(
            Membership(clause_words, problem_clauses, Runs(lengths), Runs(quantity_counts)),
            Packing.of(lengths),
            DependencyLevels.of(graph),
            Edges.from_runs(clause_words, np.arange(clauses)),
            Edges.from_pairs(*edges_of(graph, heterograph.INFORMS), clauses, clauses),
            torch.from_numpy(feature_of(graph, "clause", "position")),
            torch.from_numpy(edges_of(graph, heterograph.ASKS)[0]),
            torch.from_numpy(quantity_words),
            torch.from_numpy(owners(quantity_counts)),
        )
