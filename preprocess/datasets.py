"""The data sets, each with the protocol that its literature uses."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hms_dgl import records
from hms_dgl.records import Record
from hms_dgl.settings import unknown
from hms_dgl.text.problem import Language
from preprocess.downloads import fetch
from preprocess.english_mix import english_mix
from preprocess.options import DataOptions
from preprocess.splits import Fold, cross_validation, fold_around, places_of_ids

SAMPLE_FOLDER = Path(__file__).parent / "sample"


@dataclass(frozen=True)
class Dataset:
    language: Language
    records: list[Record]
    folds: list[Fold]
    parses: Path | None = None  # its own, which `--parser auto` prefers
    caveat: str = ""
    typed: bool = False  # whether its texts are read as the solver reads them


def _math23k(options: DataOptions) -> Dataset:
    paths = fetch(["math23k/Math_23K.json", "math23k/valid23k.json", "math23k/test23k.json"], options)
    problems, *held_out = map(records.read_segmented, paths)
    ids = [record.id for record in problems]
    validation, test = (places_of_ids([record.id for record in split], ids) for split in held_out)
    return Dataset("zh", problems, [fold_around(test, len(problems), validation)])


def _math23k_typed(options: DataOptions) -> Dataset:
    """Math23K's own segmentation is not what users have."""
    problems = records.read_original(*fetch(["math23k/Math_23K.json"], options))
    return replace(_math23k(options), records=problems, typed=True)


def _mawps(options: DataOptions) -> Dataset:
    problems = records.read_segmented(*fetch(["mawps/MAWPS.json"], options))
    return Dataset("en", problems, cross_validation(len(problems), 5))


def _asdiv_a(options: DataOptions) -> Dataset:
    corpus, *lists = fetch(["asdiv/ASDiv.xml", *(f"asdiv/fold{fold}.txt" for fold in range(5))], options)
    folds = [path.read_text().split() for path in lists]
    arithmetic = set().union(*folds)
    problems = [record for record in records.read_asdiv(corpus) if record.id in arithmetic]
    ids = [record.id for record in problems]
    return Dataset("en", problems, [fold_around(places_of_ids(fold, ids), len(ids)) for fold in folds])


def _svamp(options: DataOptions) -> Dataset:
    train_path, test_path = fetch(["svamp/train.csv", "svamp/SVAMP.json"], options)
    train = records.read_masked_csv(train_path)
    problems = train + records.read_svamp(test_path)
    return Dataset("en", problems, [fold_around(np.arange(len(train), len(problems)), len(problems))])


def _english_mix(options: DataOptions) -> Dataset:
    problems, fold = english_mix(options)
    return Dataset("en", problems, [fold], caveat="The test split is generated, as most of training is.", typed=True)


def _sample(_: DataOptions) -> Dataset:
    problems = records.read_json_lines(SAMPLE_FOLDER / "problems.jsonl")
    return Dataset(
        "en",
        problems,
        [fold_around(np.arange(0, len(problems), 5), len(problems))],
        SAMPLE_FOLDER / "parses.conllu",
        "The sample is synthetic. Its accuracy shows that the code works, and means nothing beyond that.",
    )


DATASETS: dict[str, Callable[[DataOptions], Dataset]] = {
    "sample": _sample,
    "math23k": _math23k,
    "math23k-typed": _math23k_typed,
    "mawps": _mawps,
    "asdiv-a": _asdiv_a,
    "svamp": _svamp,
    "english-mix": _english_mix,
}


def read_dataset(name: str, options: DataOptions) -> Dataset:
    if name not in DATASETS:
        raise unknown("data set", name, list(DATASETS))
    return DATASETS[name](options)
