"""All that the search knows of a network. Vectors pass as the rows of NumPy arrays."""

from typing import Any, Protocol

from numpy.typing import NDArray

from hms_dgl.problems.indices import Indices

Vectors = NDArray[Any]


class Encoded(Protocol):
    """A network that has read a batch."""

    @property
    def symbols(self) -> Vectors:
        """The embeddings of the operators, the constants, and then every problem's quantities."""

    @property
    def goals(self) -> Vectors:
        """Each problem's root goal."""

    def score(self, problems: Indices, goals: Vectors) -> tuple[Vectors, Vectors]:
        """For goals of these problems: the log-probabilities of the symbols and own quantities, and the contexts."""

    def split(self, goals: Vectors, contexts: Vectors, operators: Vectors) -> tuple[Vectors, Vectors]:
        """The left goals, and the seeds of the right goals."""

    def right_goals(self, seeds: Vectors, left_subtrees: Vectors) -> Vectors: ...

    def merge(self, lefts: Vectors, rights: Vectors, operators: Vectors) -> Vectors:
        """The embeddings of finished subtrees."""
