"""A clause's dependency tree, and what every parser offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from hms_dgl.text.problem import Clause

ROOT = -1
UNLABELLED = "_"


@dataclass(frozen=True, slots=True)
class Tree:
    heads: tuple[int, ...]  # each word's head within the clause, or ROOT
    relations: tuple[str, ...]
    tags: tuple[str, ...]

    def repaired(self) -> "Tree":
        """One root and no cycle: further roots, and one word of each cycle, hang from the first root."""
        size = len(self.heads)
        heads = [head if 0 <= head < size else ROOT for head in self.heads]
        root = heads.index(ROOT) if ROOT in heads else None
        for start in range(size):
            path, word = set(), start
            while heads[word] != ROOT and word not in path:
                path.add(word)
                word = heads[word]
            root = word if root is None else root
            heads[word] = ROOT if word == root else root
        return Tree(tuple(heads), self.relations, self.tags)

    def heights(self) -> list[int]:
        """The longest way down from each word to a leaf."""
        heights = [0] * len(self.heads)
        for word in range(len(self.heads)):
            while (head := self.heads[word]) != ROOT and heights[head] <= heights[word]:
                heights[head] = heights[word] + 1
                word = head
        return heights


class Parser(ABC):
    """Making one is cheap, and it can be sent to another process: models load on first use."""

    name: str
    version: str  # of the library and its model, so that a cache knows when it is stale

    def parse(self, clauses: Sequence[Clause]) -> list[Tree]:
        distinct = list(dict.fromkeys(clauses))
        trees = {clause: tree.repaired() for clause, tree in zip(distinct, self._parse(distinct), strict=True)}
        return [trees[clause] for clause in clauses]

    @abstractmethod
    def _parse(self, clauses: list[Clause]) -> list[Tree]: ...


class NoParser(Parser):
    """Every word hangs from the first word of its clause."""

    name, version = "none", "1"

    def parse(self, clauses: Sequence[Clause]) -> list[Tree]:
        return self._parse(list(clauses))

    def _parse(self, clauses: list[Clause]) -> list[Tree]:
        return [_flat_tree(len(clause)) for clause in clauses]


@lru_cache
def _flat_tree(size: int) -> Tree:
    return Tree((ROOT, *[0] * (size - 1)), (UNLABELLED,) * size, (UNLABELLED,) * size)
