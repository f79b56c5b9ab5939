"""Train on the problems that have equations. Then, in rounds, recover equations for the others and train on all."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np
from torch import Tensor

from experiments.training.hardware import Hardware
from experiments.training.resume import Epoch, best_epoch
from experiments.training.settings import TrainingSettings
from experiments.training.trainer import Trainer
from experiments.training.world import World
from experiments.word_problems.recovery import Recovered, Recovery, State, with_template
from experiments.word_problems.task import WordProblems, accuracy_on
from hms_dgl.errors import DataError
from hms_dgl.expressions.templates import fill
from hms_dgl.expressions.tree import to_infix
from hms_dgl.models.base import Model
from hms_dgl.problems.corpus import NO_EQUATION, Corpus


def training_split(problems: Corpus, settings: TrainingSettings) -> Corpus:
    """With the equations that `equation_share` hides gone, and with no problem that nothing would use."""
    if settings.equation_share < 1:
        hidden = np.random.default_rng(0).permutation(len(problems)) >= settings.equation_share * len(problems)
        pairs = zip(problems.examples, hidden, strict=True)
        problems = replace(
            problems, examples=[replace(one, template=None, fault=NO_EQUATION) if hide else one for one, hide in pairs]
        )
    if settings.answer_rounds:
        return problems
    with_equations = np.flatnonzero([example.fault != NO_EQUATION for example in problems.examples])
    if not len(with_equations):
        raise DataError("no training problem has an equation: to learn from answers alone, set answer_rounds")
    return problems.select(with_equations)


@dataclass(frozen=True)
class Learning:
    """`recovered` gives each answer-only problem's id, state and equation, as the trained model finds them."""

    history: list[Epoch]
    recovered: list[dict[str, str | None]]


@dataclass(frozen=True)
class Rounds:
    model: Model
    training: Corpus
    validation: Corpus
    settings: TrainingSettings
    seed: int
    hardware: Hardware
    world: World
    watched: Corpus | None = None

    def learn(self, folder: Path, label: str) -> Learning:
        """Each round keeps its resume point to the end, so after a stop the finished ones are only replayed."""
        examples = self.training.examples
        open_places = np.flatnonzero([one.fault == NO_EQUATION and one.answer is not None for one in examples])
        history = []
        if not len(open_places) or any(not self.model.obstacle(example) for example in examples):
            history = self._fit(self.training, self.settings, 0, folder, label)
        if not len(open_places):
            return Learning(history, [])
        recovery, kept = Recovery(self.training.select(open_places)), self._weights()
        for number in range(1, self.settings.answer_rounds + 1):
            found = dict(zip(open_places.tolist(), self._attempt(recovery), strict=True))
            filled = [with_template(one, found[at].template) if at in found else one for at, one in enumerate(examples)]
            settings, earlier = self.settings.model_copy(update={"epochs": self.settings.round_epochs}), len(history)
            history += self._fit(replace(self.training, examples=filled), settings, number, folder, f"Round {number}")
            kept = self._weights() if best_epoch(history) > earlier else kept
        self.model.load_state_dict(kept)
        rows: list[dict[str, str | None]] = [
            {
                "id": one.id,
                "state": own.state,
                "equation": to_infix(fill(own.template, one.quantities)) if own.template else None,
            }
            for one, own in zip(recovery.problems.examples, self._attempt(recovery), strict=True)
        ]
        return Learning(history, rows)

    def _fit(self, training: Corpus, settings: TrainingSettings, number: int, folder: Path, label: str) -> list[Epoch]:
        task = WordProblems(self.model, training, self.validation, settings)
        self.world.say(f"{len(task.lengths):,} of {len(training):,} training problems can be used")
        trainer = Trainer(self.model, task, settings, self.seed + 1000 * number, self.hardware, self.world)
        watch = partial(accuracy_on, self.watched, self.model, self.hardware) if self.watched else None
        return trainer.fit(folder / f"resume{f'-{number}' * bool(number)}.safetensors", label, watch)

    def _attempt(self, recovery: Recovery) -> list[Recovered]:
        found = recovery.attempt(self.model, self.hardware)
        counts = Counter(one.state for one in found)
        self.world.say(f"With an answer alone: {', '.join(f'{counts[state]:,} {state}' for state in get_args(State))}")
        return found

    def _weights(self) -> dict[str, Tensor]:
        return {name: value.clone() for name, value in self.model.state_dict().items()}
