"""How much the solver calls `solved`, and how often it is then right."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from experiments.scoring.scores import accuracy_of
from hms_dgl.problems.corpus import to_example
from hms_dgl.problems.records import Record
from hms_dgl.solving.solution import Solution
from hms_dgl.text.problem import Problem

THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98)
_BINS = 10


def agrees(solution: Solution, record: Record, problem: Problem) -> bool:
    if solution.exact is None:
        return False
    if solution.answer is None:  # a model of characters may answer `True` or `2*x`
        return solution.exact == record.answer.strip()
    return to_example(record, problem, solution.language).is_answered_by(Fraction(solution.exact))


def shares(solutions: Sequence[Solution], right: Sequence[bool]) -> dict[str, Any]:
    """The accuracy, the share that is `solved`, and the accuracy among those."""
    hits, solved = np.array(right), np.array([solution.status == "solved" for solution in solutions])
    return {**_part(hits, np.ones_like(hits)), "solved": _part(hits, solved)}


def coverage(solutions: Sequence[Solution], right: Sequence[bool]) -> dict[str, Any]:
    """A refused problem counts as wrong, with a confidence of zero."""
    hits, confidence = np.array(right), np.array([solution.confidence or 0 for solution in solutions])
    statuses = Counter(solution.status for solution in solutions)
    return {
        **shares(solutions, right),
        "statuses": {status: statuses[status] for status in ("solved", "unsure", "refused")},
        "calibration_error": calibration_error(confidence, hits),
        # A text that the calibration does not cover stays at or under 0.5, and is unsure at any threshold.
        "by_threshold": {str(limit): _part(hits, confidence >= max(limit, 0.501)) for limit in THRESHOLDS},
    }


def calibration_error(confidence: np.ndarray, hits: np.ndarray) -> float:
    """The gap between confidence and accuracy, averaged over ten equal ranges of confidence by their counts."""
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return round(float(np.abs(np.bincount(bins, confidence - hits)).sum() / len(hits)), 4)


def _part(hits: np.ndarray, chosen: np.ndarray) -> dict[str, Any]:
    return accuracy_of(hits[chosen].tolist()) | {"share": float(chosen.mean())}


def _right(part: dict[str, Any]) -> str:
    if not part["count"]:
        return f"{'-':>9}{'':>16}"
    low, high = part["interval"]
    return f"{part['accuracy']:>9.1%}{f'{100 * low:.1f} - {100 * high:.1f}':>16}"


def column_table(column: str, groups: dict[str, dict[str, Any]]) -> str:
    width, right = max(16, len(column), *map(len, groups)) + 2, f"{'right':>9}{'95% interval':>16}"
    lines = ["", f"{column:<{width}}{'problems':>9}{right}{'solved':>9}{right}"]
    for label, group in groups.items():
        solved = f"{group['solved']['share']:>9.1%}{_right(group['solved'])}"
        lines.append(f"{label or '(none)':<{width}}{group['count']:>9,}{_right(group)}{solved}")
    return "\n".join(lines)


def coverage_table(scores: dict[str, Any]) -> str:
    rows = {f"confidence {float(limit):.0%}+": part for limit, part in scores["by_threshold"].items()}
    lines = [f"{'':<18}{'problems':>9}{'of all':>9}{'right':>9}{'95% interval':>16}"]
    for label, part in (rows | {"solved": scores["solved"], "all": scores}).items():
        lines.append(f"{label:<18}{part['count']:>9,}{part['share']:>9.1%}{_right(part)}")
    statuses = ", ".join(f"{count:,} {status}" for status, count in scores["statuses"].items())
    return "\n".join([*lines, "", f"{statuses}; calibration error {scores['calibration_error']:.3f}"])
