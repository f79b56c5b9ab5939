"""The Mathematics Dataset as a task for the trainer."""

from functools import partial

import numpy as np

from experiments.training.batching import loaded, ordered_batches
from experiments.training.hardware import Hardware
from experiments.training.world import World
from hms_dgl.mathematics.inspection import dead_shares
from hms_dgl.mathematics.questions import Questions, Texts
from hms_dgl.mathematics.transformer import Batch, Lines, Transformer
from hms_dgl.problems.indices import Indices

_ANSWER_BATCH = 256


class Mathematics:
    def __init__(self, model: Transformer, training: Questions, validation: Questions) -> None:
        self._model, self._training, self._validation = model, training, validation
        self.lengths = training.texts.runs.counts
        self.weights = None

    def batch(self, examples: Indices) -> Batch:
        return Batch.of(self._training.texts, self._training.answers, examples)

    def validate(self, hardware: Hardware, world: World) -> float:
        own = world.own_share(np.arange(len(self._validation)))
        written = answers_to(self._validation.texts.select(own), self._model, hardware)
        right = sum(answer == self._validation.answers[place] for place, answer in zip(own, written, strict=True))
        return world.total(right) / len(self._validation)


def answers_to(questions: Texts, model: Transformer, hardware: Hardware) -> list[str]:
    plan, answers = ordered_batches(questions.runs.counts, _ANSWER_BATCH), dict[int, str]()
    batches = loaded(lambda places: Lines.of(questions.select(places), closed=True), plan, hardware.device)
    model.to(hardware.device).eval()
    with hardware.arithmetic.forward_pass():
        for places, lines in zip(plan, batches, strict=True):
            answers.update(zip(places.tolist(), (answer.text for answer in model.answer(lines)), strict=True))
    return [answers[place] for place in range(len(questions))]


def dead_units(questions: Questions, model: Transformer, hardware: Hardware) -> dict[str, float]:
    plan = ordered_batches(questions.texts.runs.counts, _ANSWER_BATCH)
    batches = loaded(partial(Batch.of, questions.texts, questions.answers), plan, hardware.device)
    with hardware.arithmetic.forward_pass():
        return dead_shares(model.to(hardware.device).eval(), batches)
