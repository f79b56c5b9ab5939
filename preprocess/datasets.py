"""The data sets, each with the protocol that its literature uses."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hms_dgl.problems import records
from hms_dgl.problems.records import Record
from hms_dgl.settings import unknown
from hms_dgl.text.problem import Language
from preprocess.downloads import fetch
from preprocess.english_mix import english_mix
from preprocess.options import DataOptions
from preprocess.splits import Fold, cross_validation, fold_around, folds_of_twins, places_of_ids
from preprocess.user_file import read_user_file

SAMPLE_FOLDER = Path(__file__).parent / "sample"


@dataclass(frozen=True)
class Dataset:
    language: Language
    records: list[Record]
    folds: list[Fold]
    parses: Path | None = None  # its own, which `--parser auto` prefers
    caveat: str = ""
    typed: bool = False  # whether its texts are read as the solver reads them
    twins: list[str] | None = None  # for a user's file: problems with the same one stay in one split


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


CHOICES = f"{', '.join(DATASETS)}, or a file of your own"


def is_file_name(name: str) -> bool:
    return name not in DATASETS and (Path(name).exists() or bool(Path(name).suffix))


def read_dataset(name: str, options: DataOptions) -> Dataset:
    if is_file_name(name):
        language, problems, twins = read_user_file(Path(name), options.columns)
        return Dataset(language, problems, folds_of_twins(twins), typed=True, twins=twins)
    if name not in DATASETS:
        raise unknown("data set", name, list(DATASETS))
    return DATASETS[name](options)


def held_out_records(name: str, split: str | None, options: DataOptions) -> tuple[Language, list[Record]]:
    """Problems to try the solver on: a split as it was typed, over all folds. With no split, a user's whole file."""
    if is_file_name(name) and not split:
        return read_user_file(Path(name), options.columns)[:2]
    dataset = read_dataset("math23k-typed" if name == "math23k" else name, options)
    places = np.unique(np.concatenate([getattr(fold, split or "test") for fold in dataset.folds]))
    return dataset.language, [dataset.records[place] for place in places]
