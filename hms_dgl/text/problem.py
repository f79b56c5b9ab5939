"""A problem as the models see it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from hms_dgl.text.numerals import Kind

Language = Literal["en", "zh"]
LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "zh": "Chinese"}
Clause = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Quantity:
    text: str
    value: Fraction
    kind: Kind
    word: int  # its position among all the words of the problem


@dataclass(frozen=True, slots=True)
class Problem:
    clauses: tuple[Clause, ...]
    quantities: tuple[Quantity, ...]

    @property
    def words(self) -> list[str]:
        return [word for clause in self.clauses for word in clause]
