"""Accuracy with its interval, overall and in the groups of the paper's Tables 3-5."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from experiments.word_problems.outcomes import Outcome

_Z = 1.959964  # for 95%


@dataclass(frozen=True)
class Grouping:
    title: str
    field: str  # of an Outcome
    labels: Sequence[str]
    limits: Sequence[int]  # the greatest size in each group but the last

    def label(self, outcome: Outcome) -> str:
        return self.label_of(getattr(outcome, self.field))

    def label_of(self, size: int | None) -> str:
        return "unknown" if size is None else self.labels[bisect_left(self.limits, size)]


GROUPINGS = {
    "by_clauses": Grouping("clauses", "clauses", [*"1234567", "8+"], range(1, 8)),
    "by_expression_length": Grouping(
        "expression length", "symbols", ["3-", "5", "7", "9", "11", "13+"], range(3, 12, 2)
    ),
    "by_problem_length": Grouping(
        "problem length", "words", ["19-", "20-29", "30-39", "40-49", "50+"], range(19, 50, 10)
    ),
}


def wilson_interval(right: int, count: int) -> list[float]:
    """Unlike the normal approximation, it holds for the dozen problems of a small group."""
    spread = _Z * math.sqrt(right * (count - right) / count + _Z**2 / 4)
    return [round((right + _Z**2 / 2 + side * spread) / (count + _Z**2), 4) + 0.0 for side in (-1, 1)]


def accuracy(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    return accuracy_of([outcome.right for outcome in outcomes])


def accuracy_of(verdicts: Sequence[bool]) -> dict[str, Any]:
    if not verdicts:
        return {"count": 0, "accuracy": None, "interval": None}
    right, count = sum(verdicts), len(verdicts)
    return {"count": count, "accuracy": right / count, "interval": wilson_interval(right, count)}


def score(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Under cross-validation the folds' problems are pooled."""
    scores = accuracy(outcomes)
    scores["twin_free"] = accuracy([outcome for outcome in outcomes if not outcome.twin])
    scores["in_beam"] = sum(outcome.in_beam for outcome in outcomes) / len(outcomes)
    if len(folds := sorted({outcome.fold for outcome in outcomes})) > 1:
        scores["by_fold"] = {str(fold): accuracy([one for one in outcomes if one.fold == fold]) for fold in folds}
    for key, grouping in GROUPINGS.items():
        groups: dict[str, list[Outcome]] = {label: [] for label in grouping.labels}
        for outcome in outcomes:
            groups.setdefault(grouping.label(outcome), []).append(outcome)
        scores[key] = {label: accuracy(group) for label, group in groups.items()}
    return scores


def table(scores: dict[str, Any], title: str, keys: Sequence[str] = tuple(GROUPINGS)) -> str:
    lines = [line for key in keys for line in group_lines(scores, key)]
    lines += ["", summary_line("no twin in training", scores["twin_free"]), summary_line(title, scores)]
    return "\n".join(lines)


def group_lines(scores: dict[str, Any], key: str) -> list[str]:
    heading = f"{GROUPINGS[key].title:<20}{'problems':>9}{'accuracy':>10}{'95% interval':>16}"
    return ["", heading, *(summary_line(label, group) for label, group in scores[key].items())]


def summary_line(label: str, group: dict[str, Any]) -> str:
    if not group["count"]:
        return f"{label:<20}{0:>9}{'-':>10}"
    low, high = group["interval"]
    return f"{label:<20}{group['count']:>9,}{group['accuracy']:>10.1%}{f'{100 * low:.1f} - {100 * high:.1f}':>16}"
