"""Copies of one model that start from different weights, learn from the same batches, and pool their answers."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from hms_dgl.expressions.templates import Template
from hms_dgl.models.base import Model, Prediction
from hms_dgl.problems.corpus import Corpus, Example
from hms_dgl.search.ranking import by_answer


class Ensemble(Model):
    """The members must come from one `prepare`'s settings and split, so that they read a batch alike."""

    def __init__(self, members: Sequence[Model]) -> None:
        super().__init__()
        self.members = tuple(members)
        for number, member in enumerate(members, 1):
            self.add_module(f"member_{number}", member)

    @staticmethod
    def of(members: Sequence[Model]) -> Model:
        return members[0] if len(members) == 1 else Ensemble(members)

    @classmethod
    def prepare(cls, settings: Any, training: Corpus) -> Self:
        raise TypeError("prepare each member, and join them with Ensemble.of")

    @classmethod
    def restore(cls, description: dict[str, Any]) -> Self:
        raise TypeError("restore each member, and join them with Ensemble.of")

    def describe(self) -> dict[str, Any]:
        return self.members[0].describe()

    def extended(self, settings: Any, training: Corpus) -> Self:
        return type(self)(sharing(member.extended(settings, training) for member in self.members))

    def obstacle(self, example: Example) -> str:
        return self.members[0].obstacle(example)

    def precompute(self, problems: Corpus, cache_dir: Path) -> None:
        self.members[0].precompute(problems, cache_dir)

    def recall(self, problems: Corpus, cache_dir: Path) -> None:
        self.members[0].recall(problems, cache_dir)

    def settle(self, validation: Corpus, predict: Callable[[Corpus], list[list[Prediction]]]) -> None:
        """The members are saved under one description, so they take the first one's choice."""
        self.members[0].settle(validation, predict)

    def observe(self, batch: Any) -> dict[str, list[bool]]:
        return self.members[0].observe(batch)

    def batch(self, problems: Corpus, targets: bool) -> Any:
        return self.members[0].batch(problems, targets)

    def pretrained_weights(self) -> list[nn.Parameter]:
        return [weight for member in self.members for weight in member.pretrained_weights()]

    def hidden_matrices(self) -> list[nn.Parameter]:
        return [weight for member in self.members for weight in member.hidden_matrices()]

    def forward(self, batch: Any) -> Tensor:
        return torch.stack([member(batch) for member in self.members]).mean(0)

    def predict(self, batch: Any) -> list[list[Prediction]]:
        return [_pooled(beams) for beams in zip(*(member.predict(batch) for member in self.members), strict=True)]


def sharing(members: Iterable[Model]) -> list[Model]:
    """Pass a generator, so that each member frees its copy of a pretrained encoder before the next one loads."""
    made: list[Model] = []
    for member in members:
        if made:
            member.share(made[0])
        made.append(member)
    return made


def _pooled(beams: Sequence[list[Prediction]]) -> list[Prediction]:
    """The mean over the members. An expression outside a member's beam counts as improbable there."""
    found: dict[Template, list[Prediction]] = defaultdict(list)
    for beam in beams:
        for prediction in beam:
            found[prediction.template].append(prediction)

    def mean(logarithms: list[float]) -> float:
        return float(np.logaddexp.reduce(logarithms)) - math.log(len(beams))

    pooled = []
    for same in found.values():
        probability, score = mean([one.log_probability for one in same]), mean([one.score for one in same])
        pooled.append(replace(same[0], log_probability=probability, bonus=score - probability))
    return by_answer(pooled)
