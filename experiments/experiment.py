"""Train and calibrate each fold of a run that is not finished."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from experiments.calibrating import calibrate
from experiments.hardware import Hardware
from experiments.memory import peak_memory_mb
from experiments.outcomes import fingerprints
from experiments.reversal import every_reversal
from experiments.rounds import Rounds, training_split
from experiments.run_config import RunConfig
from experiments.run_folder import RunFolder, TrainingRecord
from experiments.start import Start
from experiments.word_problems import new_model
from experiments.world import World
from hms_dgl.corpus import Corpus
from hms_dgl.models.saving import Origin, save_model
from hms_dgl.solving import confidence
from hms_dgl.solving.familiarity import Familiarity
from preprocess.job import Data


@dataclass(frozen=True)
class Experiment:
    config: RunConfig
    data: Data
    folder: RunFolder
    hardware: Hardware
    world: World
    cache_dir: Path

    def train(self) -> None:
        for number in range(1, len(self.data.folds) + 1):
            folder = self.fold_folder(number)
            if not self.world.total(self.world.writes and TrainingRecord.exists(folder)):
                self._train_fold(number, folder)
            elif self.world.writes:
                print(f"{folder} is trained already.")
            if self.world.writes and not (folder / confidence.FILE_NAME).exists():
                self._calibrate(number, folder)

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
        with self.hardware.arithmetic.forward_pass():
            model.to(self.hardware.device).precompute(self._all_that_is_read(), self.cache_dir)
        if self.world.writes:
            print(f"{sum(weight.numel() for weight in model.parameters()):,} weights")
        label = f"Fold {number}/{len(self.data.folds)}" if len(self.data.folds) > 1 else "Training"
        rounds = Rounds(
            model, training, corpus.select(fold.validation), settings, config.seed, self.hardware, self.world
        )
        learning = rounds.learn(folder, label)
        if self.world.writes:
            save_model(folder, model, Origin(config.model, corpus.language, config.parser, config.parser_version))
            usage = {"processes": self.world.size, "peak_memory_mb": round(peak_memory_mb())}
            seen = sorted(set(fingerprints(training)))
            TrainingRecord(learning.history, self.hardware.describe() | usage, seen, learning.recovered).write(folder)
            for path in folder.glob("resume*.safetensors"):
                path.unlink()

    def _all_that_is_read(self) -> Iterator[Corpus]:
        """The same for every fold, so that the folds share what is cached."""
        yield self.data.corpus
        if self.config.settings()[1].reversal:
            trained = np.unique(np.concatenate([fold.train for fold in self.data.folds]))
            yield from every_reversal(self.data.corpus.select(trained))

    def _calibrate(self, number: int, folder: Path) -> None:
        fold, unparsed = self.data.folds[number - 1], bool(self.config.settings()[1].unparsed)
        familiarity = Familiarity.learn(self.data.corpus.select(fold.train).graphs)
        if self.start and self.start.familiarity:
            familiarity |= self.start.familiarity
        validation = self.data.corpus.select(fold.validation)
        calibrate(folder, familiarity, validation, self.hardware, self.config.model, unparsed)
