"""The files of a run, which docs/training.md describes."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from experiments.folders import migration
from experiments.recipes.config import RunConfig
from experiments.training.resume import Epoch, best_epoch
from hms_dgl import __version__
from hms_dgl.errors import StorageError
from hms_dgl.models.learner import Learner
from hms_dgl.models.saving import save_model
from hms_dgl.networks.stored import Origin
from hms_dgl.storage import read_json, write_json

FORMAT_VERSION = 1  # of metrics.json
PREDICTIONS = {"validation": "validation_predictions.jsonl", "test": "predictions.jsonl"}


@dataclass(frozen=True)
class TrainingRecord:
    """How one fold's model was trained. It is written after the model, so it marks the fold as finished."""

    history: list[Epoch]
    hardware: dict[str, Any]
    fingerprints: list[str]  # of the training split, to find twins in any other problems
    recovered: list[dict[str, str | None]]  # each training problem that had only an answer: its id, state and equation
    rows: list[str] = field(default_factory=list)  # the `row_digest` of each training problem

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / "training.json").is_file()

    def write(self, folder: Path) -> None:
        write_json(folder / "training.json", migration.FORMAT_VERSION, asdict(self))

    @classmethod
    def read(cls, folder: Path) -> "TrainingRecord":
        with _fields_of(folder / "training.json") as content:
            return cls([Epoch(**epoch) for epoch in content.pop("history")], **content)


def row_digest(text: str) -> str:
    return hashlib.blake2b("".join(text.casefold().split()).encode(), digest_size=6).hexdigest()


def finish_training(folder: Path, model: Learner, origin: Origin, record: TrainingRecord) -> None:
    save_model(folder, model, origin)
    record.write(folder)
    for path in folder.glob("resume*.safetensors"):
        path.unlink()


@dataclass(frozen=True)
class RunFolder:
    path: Path

    def fold(self, number: int, count: int) -> Path:
        return self.path if count == 1 else self.path / f"fold-{number}"

    def finished_folds(self) -> list[Path]:
        records = [*self.path.glob("training.json"), *self.path.glob("fold-*/training.json")]
        return sorted((record.parent for record in records), key=lambda fold: (len(fold.name), fold.name))

    def exists(self) -> bool:
        return (self.path / "config.json").is_file()

    def config(self) -> RunConfig:
        if not self.exists():
            raise StorageError(f"{self.path} is not a run's folder: it has no config.json")
        with _fields_of(self.path / "config.json") as content:
            return RunConfig(**content)

    def as_finished(self, config: RunConfig) -> RunConfig:
        """If this same command has finished here, its settings stand, though the preset may have changed since.

        If another release finished it, so do that release's reading of the data and its bundled model.
        """
        if not (self.path / "metrics.json").is_file() or not self.exists():
            return config
        stored = self.config()
        if (stored.model, stored.preset, stored.overrides) != (config.model, config.preset, config.overrides):
            return config
        if stored.release != config.release:
            config = replace(config, data_digest=stored.data_digest, init_digest=stored.init_digest)
        return replace(config, model_settings=stored.model_settings, training_settings=stored.training_settings)

    @contextmanager
    def claimed(self, config: RunConfig) -> Iterator[None]:
        """Hold the folder for this run. It must be new, empty, or this same run's."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(timeout=0)
        except Timeout:
            raise StorageError(f"another job is using {self.path}: wait for it, or give another --out") from None
        with lock:
            if (self.path / "config.json").exists():
                if differences := self.config().differences(config):
                    raise StorageError(f"{self.path} holds a run with {'; '.join(differences)}: give another --out")
            elif any(not entry.name.startswith(".") for entry in self.path.iterdir()):
                raise StorageError(f"{self.path} has files that are not a run's: give another --out")
            else:
                write_json(self.path / "config.json", migration.FORMAT_VERSION, asdict(config))
            yield

    def is_tested(self) -> bool:
        return (self.path / PREDICTIONS["test"]).exists()

    def metrics(self) -> dict[str, Any]:
        return read_json(self.path / "metrics.json", FORMAT_VERSION)

    def write_metrics(self, metrics: dict[str, Any]) -> None:
        write_json(self.path / "metrics.json", FORMAT_VERSION, metrics)

    def heading(self, weights: int, caveats: list[str], tested: bool) -> dict[str, Any]:
        """What every `metrics.json` starts with."""
        config, records = self.config(), [TrainingRecord.read(fold) for fold in self.finished_folds()]
        names = ("dataset", "model", "preset", "parser", "parser_version", "seed")
        return {name: getattr(config, name) for name in names} | {
            "folds": len(records),
            "command": config.command() + " --no-test" * (not tested),
            "release": __version__,
            "settings": config.model_settings | config.training_settings,
            "weights": weights,
            "caveats": caveats,
            "hardware": records[0].hardware,
            "train_seconds": round(sum(epoch.seconds for record in records for epoch in record.history), 1),
            "best_epochs": [best_epoch(record.history) for record in records],
        }


@contextmanager
def _fields_of(path: Path) -> Iterator[dict[str, Any]]:
    try:
        yield migration.migrated(path.name, read_json(path, migration.FORMAT_VERSION))
    except (KeyError, TypeError) as error:
        raise StorageError(f"{path} is damaged: {error!r}") from error
