"""Word problems as a task for the trainer."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from experiments.training.batching import loaded, ordered_batches
from experiments.training.hardware import Hardware
from experiments.training.settings import TrainingSettings
from experiments.training.world import World
from experiments.word_problems.editing import with_edits
from experiments.word_problems.reversal import reversal
from experiments.word_problems.spoiling import spoiled
from hms_dgl.errors import DataError
from hms_dgl.expressions.templates import NO_ANSWER
from hms_dgl.models.base import Model
from hms_dgl.models.ensemble import Ensemble, sharing
from hms_dgl.models.registry import find_model
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.indices import Indices
from hms_dgl.search.prediction import Prediction, is_right
from hms_dgl.settings import Settings
from preprocess.word2vec import word_vectors

SEARCH_BATCH = 128


class WordProblems:
    def __init__(self, model: Model, training: Corpus, validation: Corpus, settings: TrainingSettings) -> None:
        usable = np.flatnonzero([not model.obstacle(example) for example in training.examples])
        if not len(usable):
            raise DataError(f"no training problem can be used; the first: {model.obstacle(training.examples[0])}")
        self.training = training.select(usable)
        self.lengths = self.training.graphs.problem_words.counts
        self.weights = np.array([example.weight for example in self.training.examples], dtype=np.float64)
        self._spoiling = settings.spoiling * (not model.obstacle(replace(training.examples[0], template=(NO_ANSWER,))))
        self._model, self._validation, self._settings = model, validation, settings

    def batch(self, examples: Indices) -> Any:
        problems = self.training.select(examples)
        chance = random.Random(examples.tobytes())  # the run's seed and the epoch decide the batch
        for edit, share in ((reversal, self._settings.reversal), (spoiled, self._spoiling)):
            problems = with_edits(problems, edit, share, chance) if share else problems
        if self._settings.unparsed:
            chosen = np.array([chance.random() < self._settings.unparsed for _ in examples])
            problems = replace(problems, graphs=problems.graphs.without_parses(chosen))
        return self._model.batch(problems, targets=True)

    def validate(self, hardware: Hardware, world: World) -> float:
        return accuracy_on(self._validation, self._model, hardware, world)


def accuracy_on(problems: Corpus, model: Model, hardware: Hardware, world: World) -> float:
    own, right = world.own_share(np.arange(len(problems))), 0
    if len(own):
        share = problems.select(own)
        right = sum(map(is_right, predict(model, share, hardware), share.examples))
    return world.total(right) / len(problems)


def new_model(name: str, settings: Settings, training: Corpus, seed: int, cache_dir: Path, members: int = 1) -> Model:
    torch.manual_seed(seed)
    model_type, _ = find_model(name)
    models = sharing(model_type.prepare(settings, training) for _ in range(members))
    for model in models:
        _start_from_word2vec(model, training, cache_dir)
    return Ensemble.of(models)


def _start_from_word2vec(model: Model, training: Corpus, cache_dir: Path) -> None:
    if wanted := model.word_vectors():
        words, rows = wanted
        vectors = word_vectors(training, rows.shape[1], cache_dir)
        for word, row in zip(words, rows.detach(), strict=True):
            if word in vectors:
                row.copy_(torch.tensor(vectors[word]))


def predict(model: Model, corpus: Corpus, hardware: Hardware) -> list[list[Prediction]]:
    """Each problem's answers, best first."""
    model.to(hardware.device).eval()
    beams: dict[int, list[Prediction]] = {}
    with torch.no_grad(), hardware.arithmetic.forward_pass():
        for problems, batch in in_batches(model, corpus, hardware, targets=False):
            beams.update(zip(problems.tolist(), model.predict(batch), strict=True))
    return [beams[problem] for problem in range(len(corpus))]


def in_batches(model: Model, corpus: Corpus, hardware: Hardware, targets: bool) -> Iterator[tuple[Indices, Any]]:
    plan = ordered_batches(corpus.graphs.problem_words.counts, SEARCH_BATCH)
    batches = loaded(lambda problems: model.batch(corpus.select(problems), targets), plan, hardware.device)
    return zip(plan, batches, strict=True)
