"""Score a trained run, and write its predictions, metrics and plots."""

from collections import Counter
from pathlib import Path
from typing import Any, get_args

from experiments.experiment import Experiment
from experiments.hardware import Hardware
from experiments.outcomes import Outcome, judge, read_outcomes, write_outcomes
from experiments.recovery import State
from experiments.resume import best_epoch
from experiments.run_folder import PREDICTIONS, TrainingRecord
from experiments.scores import accuracy, score
from experiments.start import Start
from experiments.word_problems import predict
from hms_dgl import __version__
from hms_dgl.corpus import Corpus
from hms_dgl.errors import SettingError
from hms_dgl.models.saving import load_model


def measure(experiment: Experiment, test: bool) -> dict[str, Any]:
    """What was scored before is kept as it is."""
    from experiments.plots import plot_accuracy, plot_learning_curve

    config, path = experiment.config, experiment.folder.path
    records = [TrainingRecord.read(fold) for fold in experiment.folder.finished_folds()]
    metrics = _heading(experiment, records)
    metrics["validation"] = score(_outcomes(experiment, "validation"))
    if test or (path / PREDICTIONS["test"]).exists():
        outcomes = _outcomes(experiment, "test")
        metrics["test"] = score(outcomes) | {
            "right_ids": [outcome.id for outcome in outcomes if outcome.right],
            "wrong_ids": [outcome.id for outcome in outcomes if not outcome.right],
        }
    if start := experiment.start:
        metrics["before"] = {split: _before(experiment, start, split) for split in PREDICTIONS if split in metrics}
    if states := Counter(row["state"] for record in records for row in record.recovered):
        metrics["answers_alone"] = {state: states[state] for state in get_args(State)}
    experiment.folder.write_metrics(metrics)
    split = "test" if "test" in metrics else "validation"
    plot_accuracy(path, metrics[split], f"{config.model} on {Path(config.dataset).name}, {split}")
    plot_learning_curve(path, [record.history for record in records])
    return metrics


def _heading(experiment: Experiment, records: list[TrainingRecord]) -> dict[str, Any]:
    config = experiment.config
    return {
        **{name: getattr(config, name) for name in ("dataset", "model", "preset", "parser", "parser_version", "seed")},
        "folds": len(records),
        "command": config.command(),
        "release": __version__,
        "settings": config.model_settings | config.training_settings,
        "caveats": experiment.data.caveats,
        "hardware": records[0].hardware,
        "train_seconds": round(sum(epoch.seconds for record in records for epoch in record.history), 1),
        "best_epochs": [best_epoch(record.history) for record in records],
    }


def _before(experiment: Experiment, start: Start, split: str) -> dict[str, Any]:
    """The accuracy of the model that the run started from."""
    data = experiment.data
    problems = Corpus.join([data.corpus.select(getattr(fold, split)) for fold in data.folds])
    return accuracy(judge(problems, predict(start.model, problems, experiment.hardware), 1, ()))


def _outcomes(experiment: Experiment, split: str) -> list[Outcome]:
    path, data = experiment.folder.path / PREDICTIONS[split], experiment.data
    if not path.exists():
        outcomes = []
        for number, fold in enumerate(data.folds, 1):
            folder, problems = experiment.fold_folder(number), data.corpus.select(getattr(fold, split))
            outcomes += try_model(folder, problems, number, experiment.hardware, experiment.config.model)
        write_outcomes(path, outcomes)
    return read_outcomes(path)


def try_model(folder: Path, problems: Corpus, fold: int, hardware: Hardware, trusted: str) -> list[Outcome]:
    model, origin = load_model(folder, trusted)
    if origin.language != problems.language:
        raise SettingError(
            f"the model in {folder} reads {origin.language}, and the problems are in {problems.language}"
        )
    return judge(problems, predict(model, problems, hardware), fold, set(TrainingRecord.read(folder).fingerprints))
