"""Find equations for problems that have only an answer."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

import numpy as np
import torch
from tqdm import tqdm

from experiments.training.hardware import Hardware
from experiments.word_problems.task import in_batches, predict
from hms_dgl.expressions.dimensions import Measures
from hms_dgl.expressions.reaching import expressions_reaching, is_sound_working, meaning_of
from hms_dgl.expressions.templates import Template
from hms_dgl.models.base import Model
from hms_dgl.problems.corpus import Corpus, Example
from hms_dgl.search.prediction import is_right

State = Literal["recovered", "ambiguous", "unused"]

_CANDIDATES = 8  # from the bounded search, for each problem
_CONSTANTS = ("1", "3.14")
_CLEAR_LEAD = 0.8  # the share that one meaning must have, among the expressions that reach the answer
_WORST_LOSS = 3.5  # for each symbol; an untrained model's is under that


@dataclass(frozen=True)
class Recovered:
    state: State
    template: Template | None = None


@dataclass
class Recovery:
    problems: Corpus
    _searched: dict[int, list[Template]] = field(default_factory=dict)  # no model changes these
    _measures: dict[int, Measures] = field(default_factory=dict)

    def attempt(self, model: Model, hardware: Hardware) -> list[Recovered]:
        """The beam first. Where it misses, the bounded search, whose finds the model scores."""
        examples, found = self.problems.examples, []
        for problem, beam in enumerate(predict(model, self.problems, hardware)):
            reaching = (one for one in beam if is_right([one], examples[problem]))
            found.append(
                {one.template: one.score for one in reaching if self._is_sound(problem, one.template, one.value)}
            )
        missed = [problem for problem, own in enumerate(found) if not own]
        candidates = [
            (problem, template)
            for problem in tqdm(missed, "Searching for equations", delay=5, mininterval=10, leave=False)
            for template in self._search(problem, model.known_operators)
            if not model.obstacle(with_template(examples[problem], template))
            and self._is_sound(problem, template, examples[problem].answer or Fraction(0))
        ]
        for (problem, template), loss in zip(candidates, self._losses(model, candidates, hardware), strict=True):
            if loss < _WORST_LOSS * len(template):
                found[problem][template] = -loss
        return list(map(_decided, found, examples))

    def _is_sound(self, problem: int, template: Template, value: Fraction) -> bool:
        """A coincidence often has a negative step, or units that do not work out."""
        if problem not in self._measures:
            self._measures[problem] = Measures(self.problems.problem(problem), self.problems.language)
        quantities = self.problems.examples[problem].quantities
        return not self._measures[problem].faults(template, value) and is_sound_working(template, quantities)

    def _search(self, problem: int, operators: Sequence[str]) -> list[Template]:
        if problem not in self._searched:
            example = self.problems.examples[problem]
            answer = example.answer or Fraction(0)
            self._searched[problem] = expressions_reaching(
                answer, example.quantities, _CONSTANTS, _CANDIDATES, operators
            )
        return self._searched[problem]

    def _losses(self, model: Model, candidates: Sequence[tuple[int, Template]], hardware: Hardware) -> list[float]:
        if not candidates:
            return []
        copies = self.problems.select(np.array([problem for problem, _ in candidates]))
        examples = [
            with_template(one, template) for one, (_, template) in zip(copies.examples, candidates, strict=True)
        ]
        losses = np.zeros(len(candidates))
        with torch.no_grad(), hardware.arithmetic.forward_pass():
            for places, batch in in_batches(model, replace(copies, examples=examples), hardware, targets=True):
                losses[places] = model(batch).cpu().numpy()
        return list(losses)


def with_template(example: Example, template: Template | None) -> Example:
    return replace(example, template=template, fault="") if template else example


def _decided(scores: dict[Template, float], example: Example) -> Recovered:
    if not scores:
        return Recovered("unused")
    best = max(scores, key=scores.__getitem__)
    weights: dict[Fraction | None, float] = defaultdict(float)
    for template, score in scores.items():
        weights[meaning_of(template, example.quantities)] += math.exp(score - scores[best])
    if weights[meaning_of(best, example.quantities)] < _CLEAR_LEAD * sum(weights.values()):
        return Recovered("ambiguous")
    return Recovered("recovered", best)
