"""Train a transformer on the Mathematics Dataset, and score it."""

from dataclasses import dataclass
from typing import Any

import torch

from experiments.folders.rows import read_rows, write_rows
from experiments.folders.run_folder import PREDICTIONS, RunFolder, TrainingRecord, finish_training
from experiments.mathematics.scores import Attempt, module_table, score
from experiments.mathematics.task import Mathematics, answers_to, dead_units
from experiments.recipes.config import RunConfig
from experiments.training.hardware import Hardware
from experiments.training.trainer import Trainer
from experiments.training.world import World
from hms_dgl.mathematics.transformer import Transformer
from hms_dgl.models.registry import find_learner
from hms_dgl.models.saving import load_learner
from hms_dgl.networks.stored import Origin
from preprocess.mathematics.job import QuestionSets

# The key in metrics.json of each split's scores, and the file of its predictions.
_SCORED = {
    "validation": ("validation", "validation"),
    "interpolate": ("test", "test"),
    "extrapolate": ("extrapolation", "test"),
}


@dataclass(frozen=True)
class MathematicsExperiment:
    config: RunConfig
    data: QuestionSets
    folder: RunFolder
    hardware: Hardware
    world: World

    def train(self) -> None:
        config, path, splits = self.config, self.folder.path, self.data.splits
        if self.world.total(self.world.writes and TrainingRecord.exists(path)):
            self.world.say(f"{path} is trained already.")
            return
        model_settings, settings = config.settings()
        torch.manual_seed(config.seed)
        model = find_learner(config.model)[0].restore({"settings": model_settings.model_dump()})
        assert isinstance(model, Transformer)
        self.world.say(f"{model.weight_count():,} weights; {len(splits['train']):,} training questions")
        task = Mathematics(model, splits["train"], splits["validation"])
        history = Trainer(model, task, settings, config.seed, self.hardware, self.world).fit(
            path / "resume.safetensors"
        )
        if self.world.writes:
            record = TrainingRecord(history, self.hardware.usage(self.world.size), [], [])
            finish_training(path, model, Origin(config.model, "en", config.parser, config.parser_version), record)

    def measure(self, test: bool) -> dict[str, Any]:
        """What was scored before is kept as it is."""
        from experiments.scoring.plots import plot_learning_curve

        path = self.folder.path
        model, record = load_learner(path, self.config.model)[0], TrainingRecord.read(path)
        assert isinstance(model, Transformer)
        metrics = self.folder.heading(model.weight_count(), self.data.caveats, test or self.folder.is_tested())
        metrics |= {"data_digest": self.data.digest, "training_questions": len(self.data.splits["train"])}
        metrics["dead_units"] = dead_units(self.data.splits["validation"], model, self.hardware)
        for kind, name in PREDICTIONS.items():
            splits = [split for split, (_, own) in _SCORED.items() if own == kind and split in self.data.splits]
            if not (path / name).exists():
                if kind == "test" and not test:
                    continue
                write_rows(path / name, [one for split in splits for one in self._attempts(model, split)])
            attempts = read_rows(path / name, Attempt, sum(len(self.data.splits[split]) for split in splits))
            metrics |= {_SCORED[split][0]: score([one for one in attempts if one.split == split]) for split in splits}
        self.folder.write_metrics(metrics)
        plot_learning_curve(path, [record.history])
        return metrics

    def summary(self, metrics: dict[str, Any], split: str) -> str:
        return f"\n{module_table(metrics, split)}"

    def _attempts(self, model: Transformer, split: str) -> list[Attempt]:
        questions = self.data.splits[split]
        rows = zip(questions.module_of_each(), answers_to(questions.texts, model, self.hardware), strict=True)
        return [
            Attempt(split, module, questions.texts[place], gold := questions.answers[place], answer, answer == gold)
            for place, (module, answer) in enumerate(rows)
        ]
