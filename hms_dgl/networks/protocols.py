"""The two kinds of trained model that the solver serves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from hms_dgl.expressions.templates import Template
from hms_dgl.problems.corpus import Corpus
from hms_dgl.search.prediction import Prediction


@dataclass(frozen=True)
class Glance:
    """What the decoder looked at while it wrote one node."""

    clauses: list[float]  # Eq. 15; they sum to 1
    words: list[float]  # Eq. 16, times the clause's weight; they sum to 1
    gate: float | None  # Eq. 17: the chance of generating rather than copying; None with no pointer


class Network(Protocol):
    """Reads word problems and writes expressions. Threads may share it."""

    @property
    def operators(self) -> Sequence[str]: ...

    @property
    def implied(self) -> Sequence[str]:
        """The families of implied values that it copies. Its problems must come with those."""

    def beams(self, problems: Corpus) -> list[list[Prediction]]:
        """Each problem's answers, best first."""

    def glances(self, problem: Corpus, template: Template) -> Sequence[Glance | None]:
        """One for each symbol; None from a model that is not HMS."""


@dataclass(frozen=True)
class Written:
    text: str
    probability: float  # 0 if it has not ended by the limit


@runtime_checkable
class Writer(Protocol):
    """Reads a question's characters and writes its answer's, with no expression."""

    def check(self, question: str) -> None:
        """Raises TextError for one that it cannot read."""

    def write(self, questions: Sequence[str]) -> list[Written]: ...
