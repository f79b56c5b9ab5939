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
    implied: str = ""  # for a value that its word only implies, the family: `weeks` carries 7 as one of "units"


@dataclass(frozen=True, slots=True)
class Problem:
    clauses: tuple[Clause, ...]
    quantities: tuple[Quantity, ...]
    times: tuple[Quantity, ...] = ()  # of day, in minutes since midnight; only some models take them as quantities

    @property
    def words(self) -> list[str]:
        return [word for clause in self.clauses for word in clause]
