"""One expression of a beam."""

from dataclasses import dataclass
from fractions import Fraction

from hms_dgl.expressions.templates import Template
from hms_dgl.problems.corpus import Example


@dataclass(frozen=True, slots=True)
class Prediction:
    template: Template
    value: Fraction
    log_probability: float
    bonus: float = 0.0  # what the ranking adds for evidence that the search did not have
    by_member: tuple[float, ...] = ()  # in an ensemble, its probability under each member

    @property
    def score(self) -> float:
        return self.log_probability + self.bonus


def is_right(beam: list[Prediction], example: Example) -> bool:
    return bool(beam) and example.is_answered_by(beam[0].value)
