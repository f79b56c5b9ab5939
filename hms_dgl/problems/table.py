"""Many problems' graphs as flat arrays, from which a batch is cut in about a millisecond."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from hms_dgl.parsers.trees import ROOT, UNLABELLED, Tree
from hms_dgl.problems.indices import Indices, Runs, owners, positions
from hms_dgl.text.problem import Problem

NO_QUANTITY = -1
STRING_COLUMNS = ("word", "relation", "tag")
COLUMNS = (*STRING_COLUMNS, "position", "height", "quantity", "head")


@dataclass(frozen=True)
class GraphTable:
    """`words` has a row for each word. Its `position` and `head` count from the start of its problem.

    The string columns index `strings`, not a vocabulary, since each fold has a vocabulary of its own.
    """

    strings: Sequence[str]
    words: dict[str, NDArray[np.int32]]
    clause_words: Runs
    problem_clauses: Runs

    def __len__(self) -> int:
        return len(self.problem_clauses.counts)

    @cached_property
    def problem_words(self) -> Runs:
        return Runs(np.add.reduceat(self.clause_words.counts, self.problem_clauses.starts))

    @classmethod
    def build(cls, problems: Sequence[Problem], trees: Sequence[Tree]) -> "GraphTable":
        """`trees` has one tree for each clause, in order."""
        clauses = [clause for problem in problems for clause in problem.clauses]
        clause_words = Runs(np.array(list(map(len, clauses))))
        problem_clauses = Runs(np.array([len(problem.clauses) for problem in problems]))
        problem_words = Runs(np.add.reduceat(clause_words.counts, problem_clauses.starts))
        labelled = (
            zip(clause, tree.relations, tree.tags, strict=True) for clause, tree in zip(clauses, trees, strict=True)
        )
        labels = list(chain.from_iterable(chain.from_iterable(labelled)))
        strings = {label: place for place, label in enumerate(dict.fromkeys(labels))}
        position, quantity = positions(problem_words.counts), np.full(clause_words.total, NO_QUANTITY)
        for start, problem in zip(problem_words.starts.tolist(), problems, strict=True):
            for place, one in enumerate(problem.quantities):
                quantity[start + one.word] = place
        height = np.array([height for tree in trees for height in tree.heights()])
        head = np.array([head for tree in trees for head in tree.heads])
        head = np.where(head == ROOT, ROOT, head + position - positions(clause_words.counts))
        columns = *np.array(list(map(strings.get, labels))).reshape(-1, 3).T, position, height, quantity, head
        words = {name: column.astype(np.int32) for name, column in zip(COLUMNS, columns, strict=True)}
        return cls(list(strings), words, clause_words, problem_clauses)

    @classmethod
    def join(cls, tables: Sequence["GraphTable"]) -> "GraphTable":
        strings: dict[str, int] = {}
        parts: dict[str, list[NDArray[np.int32]]] = {name: [] for name in COLUMNS}
        for table in tables:
            # A batch uses few of its corpus's strings.
            used = np.unique(np.concatenate([table.words[name] for name in STRING_COLUMNS]))
            renumbered = np.zeros(len(table.strings), dtype=np.int32)
            renumbered[used] = [strings.setdefault(table.strings[string], len(strings)) for string in used.tolist()]
            for name, column in table.words.items():
                parts[name].append(renumbered[column] if name in STRING_COLUMNS else column)
        return cls(
            list(strings),
            {name: np.concatenate(columns) for name, columns in parts.items()},
            Runs(np.concatenate([table.clause_words.counts for table in tables])),
            Runs(np.concatenate([table.problem_clauses.counts for table in tables])),
        )

    def select(self, problems: Indices) -> "GraphTable":
        rows = self.problem_words.rows(problems)
        return GraphTable(
            self.strings,
            {name: column[rows] for name, column in self.words.items()},
            Runs(self.clause_words.counts[self.problem_clauses.rows(problems)]),
            Runs(self.problem_clauses.counts[problems]),
        )

    def dependencies(self) -> tuple[Indices, Indices]:
        """The words that have a head, and their heads."""
        dependents = np.flatnonzero(self.words["head"] != ROOT)
        return dependents, dependents + (self.words["head"] - self.words["position"])[dependents]

    def without_parses(self, chosen: NDArray[np.bool_]) -> "GraphTable":
        """The chosen problems as `--parser none` has them."""
        sizes, words = self.clause_words.counts, self.words
        place = positions(sizes)
        flat = {
            "head": np.where(place, words["position"] - place, ROOT),
            "height": (place == 0) & (sizes[owners(sizes)] > 1),
            **dict.fromkeys(("relation", "tag"), np.array(len(self.strings))),
        }
        rows = chosen[owners(self.problem_words.counts)]
        changed = {name: np.where(rows, column, words[name]).astype(np.int32) for name, column in flat.items()}
        return GraphTable([*self.strings, UNLABELLED], words | changed, self.clause_words, self.problem_clauses)

    def masked_words(self, problem: int) -> list[str]:
        """A problem's words in lower case, with NUM for each quantity."""
        rows = self.problem_words.run(problem)
        pairs = zip(self.words["word"][rows].tolist(), self.words["quantity"][rows].tolist(), strict=True)
        return [self.strings[word].lower() if quantity == NO_QUANTITY else "NUM" for word, quantity in pairs]
