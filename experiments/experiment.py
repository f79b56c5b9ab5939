"""One run from start to end: train each fold that is not finished, then score them all."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

import torch

from experiments.calibrating import calibrate
from experiments.hardware import Hardware
from experiments.memory import peak_memory_mb
from experiments.outcomes import Outcome, fingerprints, judge, read_outcomes, write_outcomes
from experiments.recovery import State
from experiments.resume import best_epoch
from experiments.rounds import Rounds, training_split
from experiments.run_config import RunConfig
from experiments.run_folder import PREDICTIONS, RunFolder, TrainingRecord
from experiments.scores import accuracy, score
from experiments.start import Start
from experiments.word_problems import new_model, predict
from experiments.world import World
from hms_dgl import __version__
from hms_dgl.corpus import Corpus
from hms_dgl.errors import SettingError
from hms_dgl.models.saving import Origin, load_model, save_model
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
            folder = self._fold_folder(number)
            if not self.world.total(self.world.writes and TrainingRecord.exists(folder)):
                self._train_fold(number, folder)
            elif self.world.writes:
                print(f"{folder} is trained already.")
            if self.world.writes and not (folder / confidence.FILE_NAME).exists():
                self._calibrate(number, folder)

    def report(self, test: bool) -> dict[str, Any]:
        """Write the predictions, the metrics and the plots. What was scored before is kept as it is."""
        from experiments.plots import plot_accuracy, plot_learning_curve

        config, path = self.config, self.folder.path
        records = [TrainingRecord.read(fold) for fold in self.folder.finished_folds()]
        metrics = {
            **{name: getattr(config, name) for name in ("dataset", "model", "preset", "parser", "parser_version")},
            "seed": config.seed,
            "folds": len(records),
            "command": config.command(),
            "release": __version__,
            "settings": config.model_settings | config.training_settings,
            "caveats": self.data.caveats,
            "hardware": records[0].hardware,
            "train_seconds": round(sum(epoch.seconds for record in records for epoch in record.history), 1),
            "best_epochs": [best_epoch(record.history) for record in records],
        }
        metrics["validation"] = score(self._outcomes("validation"))
        if test or (path / PREDICTIONS["test"]).exists():
            outcomes = self._outcomes("test")
            metrics["test"] = score(outcomes) | {
                "right_ids": [outcome.id for outcome in outcomes if outcome.right],
                "wrong_ids": [outcome.id for outcome in outcomes if not outcome.right],
            }
        if self._start:
            metrics["before"] = {split: self._before(self._start, split) for split in PREDICTIONS if split in metrics}
        if states := Counter(row["state"] for record in records for row in record.recovered):
            metrics["answers_alone"] = {state: states[state] for state in get_args(State)}
        self.folder.write_metrics(metrics)
        split = "test" if "test" in metrics else "validation"
        plot_accuracy(path, metrics[split], f"{config.model} on {config.dataset}, {split}")
        plot_learning_curve(path, [record.history for record in records])
        return metrics

    def _fold_folder(self, number: int) -> Path:
        return self.folder.fold(number, len(self.data.folds))

    @cached_property
    def _start(self) -> Start | None:
        return Start.load(self.config.init, self.data.corpus.language, self.config.model) if self.config.init else None

    def _train_fold(self, number: int, folder: Path) -> None:
        config, corpus, fold = self.config, self.data.corpus, self.data.folds[number - 1]
        model_settings, settings = config.settings()
        training = training_split(corpus.select(fold.train), settings)
        if self._start:
            torch.manual_seed(config.seed)
            model = self._start.model.extended(model_settings, training)
        else:
            model = new_model(config.model, model_settings, training, config.seed, self.cache_dir, settings.members)
        with self.hardware.arithmetic.forward_pass():
            model.to(self.hardware.device).precompute(corpus, self.cache_dir)
        if self.world.writes:
            print(f"{sum(weight.numel() for weight in model.parameters()):,} weights")
        label = f"Fold {number}/{len(self.data.folds)}" if len(self.data.folds) > 1 else "Training"
        rounds = Rounds(
            model, training, corpus.select(fold.validation), settings, config.seed, self.hardware, self.world
        )
        learning = rounds.learn(folder, label)
        if self.world.writes:
            save_model(folder, model, Origin(config.model, corpus.language, config.parser, config.parser_version))
            hardware = self.hardware.describe() | {
                "processes": self.world.size,
                "peak_memory_mb": round(peak_memory_mb()),
            }
            TrainingRecord(learning.history, hardware, sorted(set(fingerprints(training))), learning.recovered).write(
                folder
            )
            for path in folder.glob("resume*.safetensors"):
                path.unlink()

    def _calibrate(self, number: int, folder: Path) -> None:
        fold, unparsed = self.data.folds[number - 1], bool(self.config.settings()[1].unparsed)
        familiarity = Familiarity.learn(self.data.corpus.select(fold.train).graphs)
        if self._start and self._start.familiarity:
            familiarity |= self._start.familiarity
        validation = self.data.corpus.select(fold.validation)
        calibrate(folder, familiarity, validation, self.hardware, self.config.model, unparsed)

    def _before(self, start: Start, split: str) -> dict[str, Any]:
        """The accuracy of the model that the run started from."""
        problems = Corpus.join([self.data.corpus.select(getattr(fold, split)) for fold in self.data.folds])
        return accuracy(judge(problems, predict(start.model, problems, self.hardware), 1, ()))

    def _outcomes(self, split: str) -> list[Outcome]:
        path = self.folder.path / PREDICTIONS[split]
        if not path.exists():
            outcomes = []
            for number, fold in enumerate(self.data.folds, 1):
                problems = self.data.corpus.select(getattr(fold, split))
                outcomes += try_model(self._fold_folder(number), problems, number, self.hardware, self.config.model)
            write_outcomes(path, outcomes)
        return read_outcomes(path)


def try_model(folder: Path, problems: Corpus, fold: int, hardware: Hardware, trusted: str) -> list[Outcome]:
    model, origin = load_model(folder, trusted)
    if origin.language != problems.language:
        raise SettingError(
            f"the model in {folder} reads {origin.language}, and the problems are in {problems.language}"
        )
    return judge(problems, predict(model, problems, hardware), fold, set(TrainingRecord.read(folder).fingerprints))
