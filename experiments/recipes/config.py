"""What makes one run differ from another."""

import argparse
import hashlib
import re
import shlex
from array import array
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from experiments.recipes.presets import differences_from_paper, resolve
from experiments.training.settings import TrainingSettings
from hms_dgl import __version__
from hms_dgl.banks.columns import Columns
from hms_dgl.models.registry import find_learner
from hms_dgl.problems.corpus import Corpus
from hms_dgl.settings import Settings
from preprocess.splits import Fold


@dataclass(frozen=True)
class RunConfig:
    dataset: str
    folds: int | None  # None for the data set's own protocol
    data_digest: str
    parser: str
    parser_version: str
    parser_flag: str  # what chooses that parser again
    model: str
    preset: str
    overrides: dict[str, str]
    seed: int
    precision: str  # as it was asked for, so a run on `auto` can carry on with other hardware
    model_settings: dict[str, Any]
    training_settings: dict[str, Any]
    init: str = ""  # the trained model that it starts from
    init_digest: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # those that the user named, in a file
    selection: list[str] = field(default_factory=list)  # the flags that chose questions of the Mathematics Dataset
    held_out: dict[str, str] = field(default_factory=dict)  # the user's own files, by split
    release: str = __version__

    @classmethod
    def of(cls, arguments: argparse.Namespace, overrides: dict[str, str], size: int, digest: str) -> "RunConfig":
        """From the flags that every task has, for a training split of this size."""
        model, training = resolve(arguments.model, arguments.preset, overrides, size)
        return cls(
            dataset=arguments.dataset,
            folds=arguments.folds,
            data_digest=digest,
            parser="none",
            parser_version="",
            parser_flag="",
            model=arguments.model,
            preset=arguments.preset,
            overrides=overrides,
            seed=arguments.seed,
            precision=arguments.precision,
            model_settings=model.model_dump(),
            training_settings=training.model_dump(),
        )

    def settings(self) -> tuple[Settings, TrainingSettings]:
        model_type, _ = find_learner(self.model)
        return model_type.settings_type.checked(self.model_settings), TrainingSettings.checked(self.training_settings)

    def differences(self, other: "RunConfig") -> list[str]:
        """Of the things that change a result. A setting that one release lacked has its default there."""
        if self.model != other.model:
            return [f"model {self.model}, not {other.model}"]
        ours, theirs = self._identity(), other._identity()
        shared = [name for name in ours if name in theirs]
        return [f"{name} {ours[name]}, not {theirs[name]}" for name in shared if ours[name] != theirs[name]]

    def _identity(self) -> dict[str, Any]:
        names = (
            "dataset",
            "folds",
            "parser",
            "parser_version",
            "data_digest",
            "init_digest",
            "preset",
            "seed",
            "precision",
        )
        model, training = self.settings()
        return {name: getattr(self, name) for name in names} | model.in_effect() | training.in_effect()

    def departures(self) -> str:
        changed = differences_from_paper(*self.settings())
        return ", ".join(f"{name}={value}" for name, value in changed.items()) or "nothing"

    def command(self) -> str:
        """The command that repeats the run, without the flags for hardware and folders."""
        words = ["--dataset", self.dataset, "--model", self.model, "--preset", self.preset]
        words += ["--parser", self.parser_flag] * bool(self.parser_flag) + self._unusual_flags()
        return f"python -m experiments.run {shlex.join(words)}"

    def default_folder(self) -> Path:
        parts = [Path(self.dataset).stem, self.model, self.preset, *[self.parser] * bool(self.parser_flag)]
        name = re.sub(r"[^\w.-]", "_", "-".join(parts))
        if flags := self._unusual_flags():
            name += f"-{hashlib.sha256(repr(flags).encode()).hexdigest()[:6]}"
        return Path("runs") / name

    def _unusual_flags(self) -> list[str]:
        flags = ["--folds", str(self.folds)] * bool(self.folds) + ["--seed", str(self.seed)] * bool(self.seed)
        flags += ["--precision", self.precision] * (self.precision != "auto")
        flags += ["--init", self.init] * bool(self.init) + Columns(**self.columns).flags() + self.selection
        flags += [word for split, file in self.held_out.items() for word in (f"--{split}", file)]
        return flags + [word for pair in sorted(self.overrides.items()) for word in ("--set", "=".join(pair))]


def digest_of(corpus: Corpus, own_split: Fold | None = None) -> str:
    """Changes when a release reads the same files differently, or the user splits them differently."""
    graphs = corpus.graphs
    digest = hashlib.sha256(
        repr((graphs.strings, [example.template or example.key for example in corpus.examples])).encode()
    )
    for name in sorted(graphs.words):
        digest.update(graphs.words[name].tobytes())
    digest.update(graphs.clause_words.counts.tobytes())
    digest.update(array("d", [example.weight for example in corpus.examples if example.source]))
    if own_split:
        digest.update(repr((own_split.validation.tolist(), own_split.test.tolist())).encode())
    return digest.hexdigest()[:12]
