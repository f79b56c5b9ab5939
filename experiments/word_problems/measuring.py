"""Score a trained run, and write its predictions, metrics and plots."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
import torch

from experiments.folders.rows import read_rows, write_rows
from experiments.folders.run_folder import PREDICTIONS, RunFolder, TrainingRecord
from experiments.scoring.scores import accuracy, accuracy_of, score
from experiments.training.hardware import Hardware
from experiments.word_problems.loading import load_for
from experiments.word_problems.outcomes import Outcome, judge
from experiments.word_problems.recovery import State
from experiments.word_problems.start import Start
from experiments.word_problems.task import in_batches, predict
from hms_dgl.models.base import Model
from hms_dgl.models.saving import load_model
from hms_dgl.problems.corpus import Corpus
from preprocess.job import Data
from preprocess.summary import statistics


@dataclass(frozen=True)
class Measuring:
    folder: RunFolder
    data: Data
    hardware: Hardware
    start: Start | None
    cache_dir: Path

    def metrics(self, test: bool) -> dict[str, Any]:
        """What was scored before is kept as it is."""
        from experiments.scoring.plots import plot_accuracy, plot_learning_curve

        config, path, folds = self.folder.config(), self.folder.path, self.folder.finished_folds()
        records = [TrainingRecord.read(fold) for fold in folds]
        test = test or self.folder.is_tested()
        metrics = self.folder.heading(load_model(folds[0], config.model)[0].weight_count(), self.data.caveats, test)
        metrics |= {"statistics": statistics(self.data.corpus), "validation": self._scored("validation")}
        if test:
            metrics["test"] = self._scored("test")
        split = "test" if test else "validation"
        metrics[split]["parts"] = self._parts(split)
        metrics["losses"] = [[round(epoch.loss, 4) for epoch in record.history] for record in records]
        if test and config.settings()[1].watch_test:
            bests = [max(epoch.test or 0 for epoch in record.history) for record in records]
            sizes = [len(fold.test) for fold in self.data.folds]
            metrics["best_test_of_any_epoch"] = float(np.average(bests, weights=sizes))
        if start := self.start:
            metrics["before"] = {own: self._before(start, own) for own in PREDICTIONS if own in metrics}
        if states := Counter(row["state"] for record in records for row in record.recovered):
            metrics["answers_alone"] = {state: states[state] for state in get_args(State)}
        self.folder.write_metrics(metrics)
        plot_accuracy(path, metrics[split], f"{config.model} on {Path(config.dataset).name}, {split}")
        plot_learning_curve(path, [record.history for record in records])
        return metrics

    def _scored(self, split: str) -> dict[str, Any]:
        """With each problem's verdict, so that two runs can be paired."""
        outcomes = self._outcomes(split)
        return score(outcomes) | {
            "right_ids": [outcome.id for outcome in outcomes if outcome.right],
            "wrong_ids": [outcome.id for outcome in outcomes if not outcome.right],
        }

    def _folds(self, split: str) -> list[tuple[Path, Corpus]]:
        problems = (self.data.corpus.select(getattr(fold, split)) for fold in self.data.folds)
        return list(zip(self.folder.finished_folds(), problems, strict=True))

    def _model(self, folder: Path) -> Model:
        """Only folds, which score every problem, are worth filling a lost cache for."""
        trusted, refill = self.folder.config().model, len(self.data.folds) > 1
        return load_for(self.data.corpus, folder, trusted, self.hardware, self.cache_dir, refill)

    def _outcomes(self, split: str) -> list[Outcome]:
        path = self.folder.path / PREDICTIONS[split]
        if not path.exists():
            outcomes = []
            for number, (folder, problems) in enumerate(self._folds(split), 1):
                outcomes += try_model(self._model(folder), folder, problems, number, self.hardware)
            write_rows(path, outcomes)
        return read_rows(path, Outcome, sum(len(getattr(fold, split)) for fold in self.data.folds))

    def _parts(self, split: str) -> dict[str, Any]:
        """What the model observes of itself, on the problems whose gold equations it can write."""
        facts = defaultdict[str, list[bool]](list)
        for folder, problems in self._folds(split):
            model = self._model(folder)
            if not len(usable := np.flatnonzero([not model.obstacle(example) for example in problems.examples])):
                continue
            with torch.no_grad(), self.hardware.arithmetic.forward_pass():
                for _, batch in in_batches(model, problems.select(usable), self.hardware, targets=True):
                    for name, verdicts in model.observe(batch).items():
                        facts[name] += verdicts
        return {name: accuracy_of(verdicts) for name, verdicts in facts.items()}

    def _before(self, start: Start, split: str) -> dict[str, Any]:
        """The accuracy of the model that the run started from."""
        problems = Corpus.join([own for _, own in self._folds(split)])
        return accuracy(judge(problems, predict(start.model, problems, self.hardware), 1, ()))


def try_model(model: Model, folder: Path, problems: Corpus, fold: int, hardware: Hardware) -> list[Outcome]:
    problems = problems.with_implied(model.implied_families)
    return judge(problems, predict(model, problems, hardware), fold, set(TrainingRecord.read(folder).fingerprints))
