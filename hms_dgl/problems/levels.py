"""The order in which messages pass over a batch's graph, worked out once as data."""

from dataclasses import dataclass

import numpy as np

from hms_dgl.parsers.trees import ROOT
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.edges import Edges
from hms_dgl.problems.indices import Array, Indices, Runs, inverse, owners, positions, starts_of
from hms_dgl.problems.matches import echoes
from hms_dgl.problems.table import GraphTable


@dataclass(frozen=True)
class Packing:
    """Words in the order that a recurrent layer reads them: every problem's first word, then every second, ...

    Problems go longest first, so those still running at a step are a prefix and nothing is padded.
    """

    order: Array  # (2, words) the words in reading order, forwards and backwards
    places: Array  # (2, words) the inverse
    ends: Array  # (2, problems) the word that each direction reads last
    step_sizes: list[int]

    @classmethod
    def of(cls, lengths: Indices, turns: Indices | None = None) -> "Packing":
        """The second direction reads each run of `turns` words backwards; by default, each whole problem."""
        turns = lengths if turns is None else turns
        step_sizes = np.cumsum(np.bincount(lengths)[::-1])[::-1][1:]
        first_rows, rank = starts_of(step_sizes), inverse(np.argsort(-lengths, kind="stable"))
        problem, step = owners(lengths), positions(lengths)
        mirrored = np.arange(len(step)) + turns[owners(turns)] - 1 - 2 * positions(turns)
        places = first_rows[np.stack([step, step[mirrored]])] + rank[problem]
        order, lasts = np.stack([inverse(direction) for direction in places]), np.cumsum(lengths) - 1
        return cls(order, places, np.stack([lasts, mirrored[lasts]]), step_sizes.tolist())


@dataclass(frozen=True)
class DependencyLevels:
    """All the batch's words by their height in their tree.

    Within a height, words are in order of their head's height, with the roots last. So a level's result splits
    into one slice for each level that will need it, and each vector is copied once.
    """

    order: Array  # (words,)
    sizes: list[int]  # [height]
    handovers: list[list[int]]  # [height][head's height], with the roots one past the greatest height
    edges: list[Edges]  # [height - 1] from the slices handed to a level, joined in order, to its words
    roots: Array  # (clauses,) each clause's root among the roots' slices

    @classmethod
    def of(cls, graphs: GraphTable) -> "DependencyLevels":
        height, root_words = graphs.words["height"].astype(np.int64), np.flatnonzero(graphs.words["head"] == ROOT)
        dependents, heads = graphs.dependencies()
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
        return cls(order, sizes.tolist(), handovers.tolist(), edges, roots)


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
    cells: Array  # (edges,) each edge's cell in a flattened (goals, width) table
    width: int
    symbols: Edges | None = None  # in training: each problem's own copy of a generated symbol -> goal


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
        return Candidates(Edges.from_runs(self.problem_quantities, problems), cells, width)


@dataclass(frozen=True)
class Levels:
    """All that HMS needs of a batch's structure."""

    membership: Membership
    packing: Packing
    echoes: Array  # (2, words) the same word before, and after
    dependencies: DependencyLevels
    clause_words: Edges  # word -> its clause
    clause_pairs: Edges  # clause -> every clause of its problem
    clause_positions: Array  # (clauses,)
    questions: Array  # (problems,) the clause that gives the root goal
    quantity_words: Array  # (quantities,)
    quantity_problems: Array  # (quantities,)

    @classmethod
    def of(cls, problems: Corpus, by_clause: bool = False) -> "Levels":
        graphs, (quantity_words, quantities) = problems.graphs, problems.quantity_words()
        clause_words, clauses = graphs.clause_words, graphs.problem_clauses
        return cls(
            Membership(clause_words, clauses, graphs.problem_words, quantities),
            Packing.of(graphs.problem_words.counts, clause_words.counts if by_clause else None),
            echoes(graphs),
            DependencyLevels.of(graphs),
            Edges.from_runs(clause_words, np.arange(len(clause_words.counts))),
            Edges.from_runs(clauses, owners(clauses.counts)),
            positions(clauses.counts),
            clauses.starts + clauses.counts - 1,
            quantity_words,
            owners(quantities.counts),
        )
