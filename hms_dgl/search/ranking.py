"""From expressions to answers: 3 + 4 and 4 + 3 are two ways to one answer, and their probabilities add."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from hms_dgl.models.base import Prediction


def by_answer(predictions: Iterable[Prediction]) -> list[Prediction]:
    """The best answer's expressions first, each answer's best first."""
    ordered = sorted(predictions, key=lambda prediction: -prediction.score)
    totals: dict[Fraction, float] = defaultdict(lambda: -np.inf)
    for prediction in ordered:
        totals[prediction.value] = np.logaddexp(totals[prediction.value], prediction.score)
    return sorted(ordered, key=lambda prediction: -totals[prediction.value])
