"""Copies of one model that start from different weights, learn from the same batches, and pool their answers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn

from hms_dgl.expressions.templates import Template
from hms_dgl.models.base import Model
from hms_dgl.networks.protocols import Glance
from hms_dgl.problems.corpus import Corpus, Example
from hms_dgl.search.prediction import Prediction
from hms_dgl.search.ranking import pooled


class Ensemble(Model):
    """The members must come from one `prepare`'s settings and split, so that they read a batch alike."""

    def __init__(self, members: Sequence[Model]) -> None:
        super().__init__()
        self.members = tuple(members)
        self.known_operators, self.implied_families = members[0].known_operators, members[0].implied_families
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

    def with_meanings(self, meanings: Mapping[str, Tensor]) -> Self:
        return type(self)(sharing(member.with_meanings(meanings) for member in self.members))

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

    def glances(self, problem: Corpus, template: Template) -> Sequence[Glance | None]:
        return self.members[0].glances(problem, template)

    def batch(self, problems: Corpus, targets: bool) -> Any:
        return self.members[0].batch(problems, targets)

    def pretrained_weights(self) -> list[nn.Parameter]:
        return [weight for member in self.members for weight in member.pretrained_weights()]

    def hidden_matrices(self) -> list[nn.Parameter]:
        return [weight for member in self.members for weight in member.hidden_matrices()]

    def forward(self, batch: Any) -> Tensor:
        return torch.stack([member(batch) for member in self.members]).mean(0)

    def predict(self, batch: Any) -> list[list[Prediction]]:
        return [pooled(beams) for beams in zip(*(member.predict(batch) for member in self.members), strict=True)]


def sharing(members: Iterable[Model]) -> list[Model]:
    """Pass a generator, so that each member frees its copy of a pretrained encoder before the next one loads."""
    made: list[Model] = []
    for member in members:
        if made:
            member.share(made[0])
        made.append(member)
    return made
