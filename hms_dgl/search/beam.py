"""Beam search over expression trees, for all the problems of a batch together.

Each step scores one node of every unfinished hypothesis in a few large products. The trees themselves are small
linked structures on the host, which hold row numbers in place of vectors.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple, Protocol

import numpy as np

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.operators import OPERATORS, apply
from hms_dgl.expressions.templates import NO_ANSWER, Template, constant_value, slot
from hms_dgl.search.network import Encoded, Vectors
from hms_dgl.search.prediction import Prediction
from hms_dgl.text.problem import Quantity


class Limits(Protocol):
    """Among a model's settings."""

    beam: int
    max_symbols: int
    beam_margin: float


class _Open(NamedTuple):
    """An operator that still lacks a child. `seed` and `left` are rows of the search's vectors."""

    operator: int
    seed: int
    above: "_Open | None"
    left: int = -1
    left_value: Fraction | None = None


@dataclass(slots=True)
class _Hypothesis:
    template: Template = ()
    score: float = 0.0
    gaps: int = 1  # the nodes that it must still fill
    open: _Open | None = None
    goal: int = -1  # the row of the next node's goal
    value: Fraction | None = None  # of the subtree that its last symbol finished


class _Table:
    """A table of vectors that only grows."""

    def __init__(self, first: Vectors) -> None:
        self._table, self._size = first, len(first)

    def add(self, vectors: Vectors) -> range:
        start, self._size = self._size, self._size + len(vectors)
        if self._size > len(self._table):
            grown = np.empty((4 * self._size, vectors.shape[1]), vectors.dtype)
            grown[:start] = self._table[:start]
            self._table = grown
        self._table[start : self._size] = vectors
        return range(start, self._size)

    def __getitem__(self, rows: Sequence[int]) -> Vectors:
        return self._table.take(rows, axis=0)


class BeamSearch:
    """Finished trees stay in the beam and compete. A subtree with no value, such as x / 0, is dropped at once."""

    def __init__(
        self,
        network: Encoded,
        generated: Sequence[str],
        quantities: Sequence[Sequence[Quantity]],
        limits: Limits,
    ) -> None:
        """`generated` has the operators first, and then the constants."""
        self._network, self._width, self._max_symbols = network, limits.beam, limits.max_symbols
        self._generated_count, self._margin = len(generated), limits.beam_margin or math.inf
        self._symbols = [*generated, *map(slot, range(max(map(len, quantities))))]
        constants = [None if one in OPERATORS or one == NO_ANSWER else constant_value(one) for one in generated]
        self._values = [[*constants, *(quantity.value for quantity in own)] for own in quantities]
        self._first_quantities = list(accumulate(map(len, quantities), initial=0))
        self._vectors = _Table(network.symbols)

    def run(self) -> list[list[Prediction]]:
        beams = [[_Hypothesis(goal=row)] for row in self._vectors.add(self._network.goals)]
        while live := [(problem, one) for problem, beam in enumerate(beams) for one in beam if one.gaps]:
            self._step(beams, live)
        return [
            [Prediction(one.template, one.value, one.score) for one in beam if one.value is not None] for beam in beams
        ]

    def _step(self, beams: list[list[_Hypothesis]], live: list[tuple[int, _Hypothesis]]) -> None:
        problems = np.array([problem for problem, _ in live])
        goals = self._vectors[[one.goal for _, one in live]]
        added, contexts = self._network.score(problems, goals)
        scores = added + np.array([one.score for _, one in live])[:, None]

        opened: list[tuple[_Hypothesis, int, int]] = []
        closed: list[tuple[_Hypothesis, int]] = []
        end = 0
        for problem, count in Counter(problems.tolist()).items():
            beam = [one for one in beams[problem] if not one.gaps]
            finished = [-one.score for one in beam]  # ascending, as the beam is sorted
            start, end, columns = end, end + count, len(self._values[problem])
            costs, best = -scores[start:end, :columns].ravel(), beam[0].score if beam else -math.inf
            for cell in costs.argsort(kind="stable"):
                (row, column), score = divmod(int(cell), columns), -costs.item(cell)
                better = len(beam) - len(finished) + bisect_right(finished, -score)
                if better >= self._width or not score >= best - self._margin:  # NaN too
                    break
                if child := self._extend(live[start + row][1], problem, column, score):
                    beam.append(child)
                    best = max(best, score)
                    if self._values[problem][column] is None:
                        opened.append((child, start + row, column))
                    elif child.gaps:
                        is_quantity = column >= self._generated_count
                        closed.append((child, column + is_quantity * self._first_quantities[problem]))
            beams[problem] = sorted(beam, key=lambda one: -one.score)[: self._width]
        if opened:
            self._open_operators(opened, goals, contexts)
        if closed:
            self._close_subtrees(closed)

    def _extend(self, parent: _Hypothesis, problem: int, column: int, score: float) -> _Hypothesis | None:
        """The parent with one more symbol, unless that makes it too long or leaves it without a value."""
        template, value = (*parent.template, self._symbols[column]), self._values[problem][column]
        if template[-1] == NO_ANSWER:  # it only takes probability from the expressions
            return None
        if value is None:
            fits = len(template) + parent.gaps + 1 <= self._max_symbols
            return _Hypothesis(template, score, parent.gaps + 1, parent.open) if fits else None
        node = parent.open
        try:
            while node and node.left_value is not None:
                value, node = apply(self._symbols[node.operator], node.left_value, value), node.above
        except ExpressionError:
            return None
        return _Hypothesis(template, score, parent.gaps - 1, parent.open, value=value)

    def _open_operators(self, opened: list[tuple[_Hypothesis, int, int]], goals: Vectors, contexts: Vectors) -> None:
        children, parents, operators = zip(*opened, strict=True)
        rows = list(parents)
        left, seeds = self._network.split(goals[rows], contexts[rows], self._vectors[operators])
        added = zip(children, operators, self._vectors.add(left), self._vectors.add(seeds), strict=True)
        for child, operator, goal, seed in added:
            child.goal, child.open = goal, _Open(operator, seed, child.open)

    def _close_subtrees(self, closed: list[tuple[_Hypothesis, int]]) -> None:
        """Merge each new leaf upwards for as long as it is a right child, then start on the right sibling."""
        network, vectors = self._network, self._vectors
        subtrees = [leaf for _, leaf in closed]
        nodes = [child.open for child, _ in closed if child.open]
        while rising := [index for index, node in enumerate(nodes) if node.left_value is not None]:
            merged = network.merge(
                vectors[[nodes[index].left for index in rising]],
                vectors[[subtrees[index] for index in rising]],
                vectors[[nodes[index].operator for index in rising]],
            )
            for index, row in zip(rising, vectors.add(merged), strict=True):
                above = nodes[index].above
                assert above, "an unfinished tree has an operator with no left child"
                subtrees[index], nodes[index] = row, above
        goals = vectors.add(network.right_goals(vectors[[node.seed for node in nodes]], vectors[subtrees]))
        for (child, _), node, subtree, goal in zip(closed, nodes, subtrees, goals, strict=True):
            child.goal, child.open = goal, _Open(node.operator, node.seed, node.above, subtree, child.value)
