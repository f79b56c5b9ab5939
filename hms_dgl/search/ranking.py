"""From expressions to answers: 3 + 4 and 4 + 3 are two ways to one answer, and their probabilities add."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from hms_dgl.expressions.roles import roles_of
from hms_dgl.expressions.templates import Template
from hms_dgl.search.plausibility import Plausibility
from hms_dgl.search.prediction import Prediction
from hms_dgl.text.problem import Quantity


@dataclass(frozen=True)
class Ranking:
    """Weighs what the search did not see: how plausible each answer is, and whether the roles agree."""

    plausibility: Plausibility
    plausibility_weight: float
    role_weight: float

    def of(
        self, beams: list[list[Prediction]], quantities: Sequence[Sequence[Quantity]], roles: list[list[float]] | None
    ) -> list[list[Prediction]]:
        """`roles` has the log-probability of each role, for every quantity of the batch."""
        if roles is None and not self.plausibility_weight:
            return beams
        rest = iter(roles or ())
        return [self._one(beam, own, list(islice(rest, len(own)))) for beam, own in zip(beams, quantities, strict=True)]

    def _one(
        self, beam: list[Prediction], quantities: Sequence[Quantity], roles: list[list[float]]
    ) -> list[Prediction]:
        def bonus(prediction: Prediction) -> float:
            pairs = zip(roles, roles_of(prediction.template, quantities), strict=False)
            agreement = sum(scores[role] for scores, role in pairs)
            plausibility = self.plausibility.of(prediction.value, quantities)
            return self.role_weight * agreement + self.plausibility_weight * plausibility

        return by_answer(Prediction(one.template, one.value, one.log_probability, bonus(one)) for one in beam)


def by_answer(predictions: Iterable[Prediction]) -> list[Prediction]:
    """The best answer's expressions first, each answer's best first."""
    ordered = sorted(predictions, key=lambda prediction: -prediction.score)
    answers = [prediction.value.as_integer_ratio() for prediction in ordered]  # a Fraction is slow to hash
    totals: dict[tuple[int, int], float] = {}
    for answer, prediction in zip(answers, ordered, strict=True):
        score = prediction.score
        totals[answer] = _log_sum([totals[answer], score]) if answer in totals else score
    return [ordered[place] for place in sorted(range(len(ordered)), key=lambda place: -totals[answers[place]])]


def _log_sum(logarithms: Sequence[float]) -> float:
    peak = max(logarithms)
    return peak + math.log(sum(math.exp(one - peak) for one in logarithms)) if peak > -math.inf else peak


def pooled(beams: Sequence[list[Prediction]]) -> list[Prediction]:
    """The mean over the members. An expression outside a member's beam counts as improbable there."""
    found: dict[Template, list[Prediction]] = defaultdict(list)
    for beam in beams:
        for prediction in beam:
            found[prediction.template].append(prediction)
    chances = [{one.template: math.exp(one.log_probability) for one in beam} for beam in beams]

    def mean(logarithms: list[float]) -> float:
        return _log_sum(logarithms) - math.log(len(beams))

    means = []
    for template, same in found.items():
        probability, score = mean([one.log_probability for one in same]), mean([one.score for one in same])
        by_member = tuple(own.get(template, 0.0) for own in chances)
        means.append(replace(same[0], log_probability=probability, bonus=score - probability, by_member=by_member))
    return by_answer(means)
