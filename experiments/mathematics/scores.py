"""Exact match by module, and where the failures lie."""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from experiments.scoring.scores import accuracy_of
from preprocess.mathematics.modules import EXTRAPOLATIONS

OPERAND_LENGTHS = ("1-3", "4-5", "6-7", "8-9", "10+")  # digits
_OPERAND_LIMITS = (3, 5, 7, 9)
_MASTERED = 0.95
_NUMBER = re.compile(r"\d+")
_FEWEST_FOR_A_NEAR_MISS = 4  # characters; any two answers of one character differ in only one


@dataclass(frozen=True)
class Attempt:
    """A row of `predictions.jsonl`."""

    split: str
    module: str
    text: str
    gold: str
    predicted: str
    right: bool


def score(attempts: Sequence[Attempt]) -> dict[str, Any]:
    """`verdicts` has a 1 or a 0 for each question, so that two runs can be paired."""
    modules = defaultdict(list)
    for attempt in attempts:
        modules[attempt.module].append(attempt)
    by_module = {module: accuracy_of([one.right for one in own]) for module, own in modules.items()}
    near = [attempt for attempt in attempts if is_near_miss(attempt.gold, attempt.predicted)]
    examples = {one.module: {"text": one.text, "gold": one.gold, "predicted": one.predicted} for one in reversed(near)}
    return accuracy_of([attempt.right for attempt in attempts]) | {
        "modules_above_95": sum(own["accuracy"] > _MASTERED for own in by_module.values()),
        "easiest_first": sorted(by_module, key=lambda module: -by_module[module]["accuracy"]),
        "by_module": by_module,
        "by_operand_length": {module: _by_operand_length(own) for module, own in modules.items()},
        "near_misses": {"count": len(near), "examples": dict(sorted(examples.items()))},
        "verdicts": {module: "".join("01"[one.right] for one in own) for module, own in modules.items()},
    }


def _by_operand_length(attempts: Sequence[Attempt]) -> dict[str, Any]:
    """By the digits of the question's longest number."""
    groups: dict[str, list[bool]] = {label: [] for label in OPERAND_LENGTHS}
    for attempt in attempts:
        digits = max(map(len, _NUMBER.findall(attempt.text.replace(".", ""))), default=0)
        groups[OPERAND_LENGTHS[bisect_left(_OPERAND_LIMITS, digits)]].append(attempt.right)
    return {label: accuracy_of(verdicts) for label, verdicts in groups.items()}


def is_near_miss(gold: str, predicted: str) -> bool:
    """One character is wrong, missing or added."""
    if gold == predicted or len(gold) < _FEWEST_FOR_A_NEAR_MISS:
        return False
    start = len(os.path.commonprefix([gold, predicted]))  # noqa: RUF071
    return any(gold[start + ours :] == predicted[start + theirs :] for ours, theirs in ((1, 1), (1, 0), (0, 1)))


def module_table(metrics: dict[str, Any], split: str) -> str:
    scores, harder = metrics[split], metrics.get("extrapolation", {}) if split == "test" else {}
    lines = [f"{'module':<40}{'questions':>10}{'interpolation' if split == 'test' else split:>15}"]
    lines[0] += f"{'extrapolation':>15}" * bool(harder)
    rows = {
        name: (own, harder.get("by_module", {}).get(EXTRAPOLATIONS.get(name)))
        for name, own in scores["by_module"].items()
    }
    for name, (own, other) in (rows | {"all": (scores, harder)}).items():
        beside = f"{other['accuracy']:>15.1%}" if other else ""
        lines.append(f"{name:<40}{own['count']:>10,}{own['accuracy']:>15.1%}{beside}")
    return "\n".join([*lines, "", f"Above 95%: {scores['modules_above_95']} of {len(rows)} modules."])


def failure_analysis(scores: dict[str, Any]) -> str:
    ranked, near = scores["easiest_first"], scores["near_misses"]
    shown = min(3, max(1, len(ranked) // 2))
    lines = [f"Easiest: {', '.join(ranked[:shown])}", f"Hardest: {', '.join(ranked[::-1][:shown])}", ""]
    lines.append(f"{'digits of the longest number':<40}" + "".join(f"{label:>14}" for label in OPERAND_LENGTHS))
    for module, groups in scores["by_operand_length"].items():
        cells = (f"{one['accuracy']:.0%} of {one['count']}" if one["count"] else "-" for one in groups.values())
        lines.append(f"{module:<40}" + "".join(f"{cell:>14}" for cell in cells))
    wrong = round(scores["count"] * (1 - scores["accuracy"]))
    lines += ["", f"{near['count']:,} of {wrong:,} wrong answers are one character away from a gold of four or more:"]
    lines += [f"  {one['text']}  {one['predicted']}, not {one['gold']}" for one in near["examples"].values()]
    return "\n".join(lines)
