"""Teacher forcing by levels. The target trees are known, so all their nodes of one depth are decoded together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hms_dgl.expressions.templates import Template, fold, places_of
from hms_dgl.problems.edges import Edges
from hms_dgl.problems.indices import Array, Indices, Runs
from hms_dgl.problems.levels import Candidates, GoalEdges, Membership


@dataclass(frozen=True)
class SubtreeLevel:
    """Operators of one height. Each array gives rows of the symbols' embeddings, followed by lower subtrees'."""

    operators: Array
    lefts: Array
    rights: Array


@dataclass(frozen=True)
class GoalLevel:
    """The nodes of one depth. The next level is the left children of `parents`, then their right children."""

    edges: GoalEdges
    parents: Array  # the nodes that are operators
    operators: Array  # their rows among the embeddings
    left_subtrees: Array  # the rows of their left subtrees' embeddings


@dataclass(frozen=True)
class Targets:
    subtree_levels: list[SubtreeLevel]
    goal_levels: list[GoalLevel]
    # The rest is for every node, in the order of the goal levels.
    problems: Array  # (nodes,)
    candidates: Candidates
    accepted: Array  # (nodes, generated symbols + candidates.width) 1 for each right symbol


@dataclass(slots=True)
class _Node:
    problem: int
    columns: list[int]  # the right symbols
    symbol: int  # the first one's row among the embeddings
    subtree: int  # the row of the subtree's embedding
    height: int
    children: tuple["_Node", ...]


def schedule(templates: Sequence[Template], generated: Sequence[str], membership: Membership) -> Targets:
    """`generated` lists the operators and constants, whose embeddings come before those of the batch's quantities."""
    columns = {symbol: column for column, symbol in enumerate(generated)}
    first_quantities = (len(generated) + membership.problem_quantities.starts).tolist()
    roots = [_tree(template, problem, columns, first_quantities[problem]) for problem, template in enumerate(templates)]
    subtree_levels = _subtree_levels(roots, len(generated) + int(membership.problem_quantities.counts.sum()))
    goal_levels, nodes, level = [], [], roots
    while level:
        rows = [row for row, node in enumerate(level) if node.children]
        parents = [level[row] for row in rows]
        goal_levels.append(
            GoalLevel(
                membership.goal_edges(np.array([node.problem for node in level])),
                _array(rows),
                _array([node.symbol for node in parents]),
                _array([node.children[0].subtree for node in parents]),
            )
        )
        nodes += level
        level = [node.children[side] for side in (0, 1) for node in parents]
    problems = np.array([node.problem for node in nodes])
    copies = Runs(np.full(len(templates), len(generated)))
    candidates = replace(membership.candidates(problems), symbols=Edges.from_runs(copies, problems))
    accepted = np.zeros((len(nodes), len(generated) + candidates.width), dtype=np.int64)
    accepted[tuple(zip(*((row, column) for row, node in enumerate(nodes) for column in node.columns), strict=True))] = 1
    return Targets(subtree_levels, goal_levels, problems, candidates, accepted)


def _tree(template: Template, problem: int, columns: dict[str, int], first_quantity: int) -> _Node:
    def leaf(symbol: str) -> _Node:
        if symbol in columns:
            return _Node(problem, [column := columns[symbol]], column, column, 0, ())
        places = places_of(symbol)
        row = first_quantity + places[0]
        return _Node(problem, [len(columns) + place for place in places], row, row, 0, ())

    def node(symbol: str, left: _Node, right: _Node) -> _Node:
        column = columns[symbol]
        return _Node(problem, [column], column, column, 1 + max(left.height, right.height), (left, right))

    return fold(template, leaf, node)


def _subtree_levels(roots: list[_Node], next_row: int) -> list[SubtreeLevel]:
    """Only a right sibling reads a subtree's embedding, so the trees' right edges need none."""
    by_height: dict[int, list[_Node]] = {}
    pending = [(root, False) for root in roots]
    while pending:
        node, needed = pending.pop()
        if node.children:
            pending += [(node.children[0], True), (node.children[1], needed)]
            if needed:
                by_height.setdefault(node.height, []).append(node)
    levels = []
    for _, nodes in sorted(by_height.items()):
        for node in nodes:
            node.subtree, next_row = next_row, next_row + 1
        lefts, rights = (_array([node.children[side].subtree for node in nodes]) for side in (0, 1))
        levels.append(SubtreeLevel(_array([node.symbol for node in nodes]), lefts, rights))
    return levels


def _array(rows: list[int]) -> Indices:
    return np.array(rows, dtype=np.int64)
