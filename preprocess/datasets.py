"""Every data set, by its name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from hms_dgl.errors import SettingError
from hms_dgl.problems import records
from hms_dgl.problems.records import Record
from hms_dgl.settings import unknown
from hms_dgl.text.problem import Language
from preprocess.corpora import banks, benchmarks
from preprocess.corpora.dataset import Dataset
from preprocess.curriculum.lines import curriculum
from preprocess.generator.stories import generate
from preprocess.mixes.mix import MIXES, read_mix
from preprocess.options import DataOptions
from preprocess.splits import fold_around
from preprocess.user_file import read_user_file

SAMPLE_FOLDER = Path(__file__).parent / "sample"
_PATTERNS = 6000


def _sample(_: DataOptions) -> Dataset:
    problems = records.read_json_lines(SAMPLE_FOLDER / "problems.jsonl")
    return Dataset(
        "en",
        problems,
        [fold_around(np.arange(0, len(problems), 5), len(problems))],
        SAMPLE_FOLDER / "parses.conllu",
        "The sample is synthetic. Its accuracy shows that the code works, and means nothing beyond that.",
    )


BENCHMARKS: dict[str, Callable[[DataOptions], Dataset]] = {
    "sample": _sample,
    "math23k": benchmarks.math23k,
    "math23k-typed": benchmarks.math23k_typed,
    "mawps": benchmarks.mawps,
    "mawps-single": benchmarks.mawps_single,
    "asdiv-a": benchmarks.asdiv_a,
    "svamp": benchmarks.svamp,
}
DATASETS = BENCHMARKS | {
    "mawps-typed": banks.mawps_typed,
    "asdiv": banks.asdiv,
    "gsm8k": banks.gsm8k,
    "tinygsm": banks.tinygsm,
    "ape210k": banks.ape210k,
    "bdci2020": banks.bdci2020,
    "cm17k": banks.cm17k,
    "cmath": banks.cmath,
    "curriculum-en": lambda _: curriculum("en"),
    "curriculum-zh": lambda _: curriculum("zh"),
    "patterns": lambda _: Dataset.of_splits("en", list(generate(_PATTERNS))),
}
CHOICES = f"{', '.join([*DATASETS, *MIXES])}, or a file of your own"


def is_file_name(name: str) -> bool:
    return name not in DATASETS and not is_mix(name) and (Path(name).exists() or bool(Path(name).suffix))


def is_mix(name: str) -> bool:
    return name in MIXES or name.endswith(".toml")


def read_dataset(name: str, options: DataOptions) -> Dataset:
    if options.held_out and not is_file_name(name):
        raise SettingError(f"--{min(options.held_out)} is for a file of your own, and {name} has its own splits")
    if is_mix(name):
        return read_mix(MIXES.get(name, Path(name)), options, partial(read_dataset, options=options))
    if is_file_name(name):
        return read_user_file(Path(name), options)
    if name not in DATASETS:
        raise unknown("data set", name, [*DATASETS, *MIXES])
    return DATASETS[name](options)


def held_out_records(name: str, split: str | None, options: DataOptions) -> tuple[Language, list[Record]]:
    """Problems to try the solver on: a split as it was typed, over all folds. With no split, a user's whole file."""
    if is_file_name(name) and not split:
        whole = read_user_file(Path(name), options, split=False)
        return whole.language, whole.records
    dataset = read_dataset("math23k-typed" if name == "math23k" else name, options)
    if not (problems := dataset.split(split or "test")):
        advice = ": give --split validation" * bool(dataset.split("validation"))
        raise SettingError(f"{name} has no {split or 'test'} split{advice}")
    return dataset.language, problems
