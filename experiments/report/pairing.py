"""Is one model better than another, on the same problems?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from hms_dgl.errors import DataError


@dataclass(frozen=True)
class Difference:
    mean: float
    margin: float  # of its 95% interval
    p: float

    @classmethod
    def of(cls, ours: Mapping[str, float], theirs: Mapping[str, float]) -> "Difference":
        """A paired t-test over the problems, each scored by the share of a model's seeds that got it right."""
        if ours.keys() != theirs.keys():
            raise DataError("two results cannot be paired: they were scored on different problems")
        gaps = np.array([ours[problem] - theirs[problem] for problem in ours])
        if len(gaps) < 2:
            return cls(float(gaps.mean()), np.inf, 1)
        if not (error := float(stats.sem(gaps))):
            return cls(float(gaps.mean()), 0, float(not gaps.any()))
        spread = stats.t(len(gaps) - 1)
        return cls(float(gaps.mean()), error * spread.ppf(0.975), 2 * spread.sf(abs(gaps.mean()) / error))

    def __str__(self) -> str:
        return f"{100 * self.mean:+.1f} ± {100 * self.margin:.1f}"


def holm(values: Sequence[float]) -> list[float]:
    """The p-values, adjusted for there being several."""
    order = np.argsort(values)
    adjusted = np.maximum.accumulate(np.array(values)[order] * np.arange(len(values), 0, -1)).clip(max=1)
    return list(adjusted[np.argsort(order)])


def written(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"
