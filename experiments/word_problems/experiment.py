"""Train and calibrate each fold of a run that is not finished."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from experiments.folders.run_folder import RunFolder, TrainingRecord, finish_training, row_digest
from experiments.recipes.config import RunConfig
from experiments.scoring.scores import summary_line, table
from experiments.training.hardware import Hardware
from experiments.training.world import World
from experiments.word_problems.calibrating import calibrate
from experiments.word_problems.loading import load_for
from experiments.word_problems.measuring import Measuring
from experiments.word_problems.outcomes import fingerprints
from experiments.word_problems.reversal import every_reversal
from experiments.word_problems.rounds import Rounds, training_split
from experiments.word_problems.start import Start
from experiments.word_problems.task import accuracy_on, new_model, predict
from hms_dgl.models.embedding import WordEmbedding
from hms_dgl.networks.stored import Origin
from hms_dgl.pretrained.meanings import meanings_of
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.vocabulary import words_in
from hms_dgl.solving import confidence
from hms_dgl.solving.familiarity import Familiarity
from preprocess.job import Data


@dataclass
class Experiment:
    config: RunConfig
    data: Data
    folder: RunFolder
    hardware: Hardware
    world: World
    cache_dir: Path

    def __post_init__(self) -> None:
        families = self.config.model_settings.get("implied", "").split()
        self.data = replace(self.data, corpus=self.data.corpus.with_implied(families))

    def train(self) -> None:
        for number in range(1, len(self.data.folds) + 1):
            folder = self.fold_folder(number)
            if not self.world.total(self.world.writes and TrainingRecord.exists(folder)):
                self._train_fold(number, folder)
            else:
                self.world.say(f"{folder} is trained already.")
            if self.world.writes and not (folder / confidence.FILE_NAME).exists():
                self._calibrate(number, folder)

    def measure(self, test: bool) -> dict[str, Any]:
        return Measuring(self.folder, self.data, self.hardware, self.start, self.cache_dir).metrics(test)

    def summary(self, metrics: dict[str, Any], split: str) -> str:
        lines = [table(metrics[split], split, ["by_clauses"])]
        lines += [summary_line("before training", metrics["before"][split])] if self.start else []
        parts = metrics[split].get("parts", {}).items()
        return "\n".join(lines + [summary_line(name.replace("_", " "), share) for name, share in parts])

    def fold_folder(self, number: int) -> Path:
        return self.folder.fold(number, len(self.data.folds))

    @cached_property
    def start(self) -> Start | None:
        return Start.load(self.config.init, self.data.corpus.language, self.config.model) if self.config.init else None

    def _train_fold(self, number: int, folder: Path) -> None:
        config, corpus, fold = self.config, self.data.corpus, self.data.folds[number - 1]
        model_settings, settings = config.settings()
        training = training_split(corpus.select(fold.train), settings)
        if self.start:
            torch.manual_seed(config.seed)
            model = self.start.model.extended(model_settings, training)
        else:
            model = new_model(config.model, model_settings, training, config.seed, self.cache_dir, settings.members)
        if settings.meanings and not self.start:  # a trained model has absorbed its own
            words, width = words_in(training), config.model_settings.get("embedding", 0)
            model = model.with_meanings(meanings_of(words, settings.meanings, corpus.language, width))
        with self.hardware.arithmetic.forward_pass():
            for problems in self._all_that_is_read():
                model.to(self.hardware.device).precompute(problems, self.cache_dir)
        self.world.say(f"{model.weight_count():,} weights")
        label = f"Fold {number}/{len(self.data.folds)}" if len(self.data.folds) > 1 else "Training"
        validation = corpus.select(fold.validation)
        watched = corpus.select(fold.test) if settings.watch_test else None
        rounds = Rounds(model, training, validation, settings, config.seed, self.hardware, self.world, watched)
        learning = rounds.learn(folder, label)
        for layer in model.modules():
            if isinstance(layer, WordEmbedding):
                layer.absorb_meanings()
        if self.world.writes:
            accuracy = partial(accuracy_on, validation, hardware=self.hardware, world=World())
            if self.start and accuracy(self.start.model) >= accuracy(model):
                self.world.say("Training did not beat the starting weights on validation data, so those are kept.")
                model = self.start.model
                if self.start.calibration:
                    self.start.calibration.save(folder)
            model.settle(validation, partial(predict, model, hardware=self.hardware))
            seen = sorted(set(fingerprints(training)))
            usage, rows = self.hardware.usage(self.world.size), [row_digest(one.text) for one in training.examples]
            record = TrainingRecord(learning.history, usage, seen, learning.recovered, rows=rows)
            origin = Origin(config.model, corpus.language, config.parser, config.parser_version, settings.unparsed)
            finish_training(folder, model, origin, record)

    def _all_that_is_read(self) -> Iterator[Corpus]:
        """The same for every fold, so that the folds share what is cached."""
        yield self.data.corpus
        if self.config.settings()[1].reversal and self.config.model_settings.get("pretrained"):
            trained = np.unique(np.concatenate([fold.train for fold in self.data.folds]))
            yield from every_reversal(self.data.corpus.select(trained))

    def _calibrate(self, number: int, folder: Path) -> None:
        fold, corpus = self.data.folds[number - 1], self.data.corpus
        familiarity = Familiarity.learn(corpus.select(fold.train).graphs)
        earlier = self.start.calibration if self.start else None
        if earlier:
            familiarity |= earlier.familiarity
        model = load_for(corpus, folder, self.config.model, self.hardware, self.cache_dir)
        settings = self.config.settings()[1]
        calibrate(model, familiarity, corpus.select(fold.validation), settings, self.hardware, earlier).save(folder)
