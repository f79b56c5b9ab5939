"""The published benchmarks, each with the protocol that its literature uses."""

from dataclasses import replace

import numpy as np

from hms_dgl.problems import records
from preprocess.corpora.dataset import Dataset
from preprocess.downloads import fetch
from preprocess.options import DataOptions
from preprocess.splits import cross_validation, fold_around, places_of_ids


def math23k(options: DataOptions) -> Dataset:
    paths = fetch(["math23k/Math_23K.json", "math23k/valid23k.json", "math23k/test23k.json"], options)
    problems, *held_out = map(records.read_segmented, paths)
    ids = [record.id for record in problems]
    validation, test = (places_of_ids([record.id for record in split], ids) for split in held_out)
    return Dataset("zh", problems, [fold_around(test, len(problems), validation)])


def math23k_typed(options: DataOptions) -> Dataset:
    """Math23K's own segmentation is not what users have."""
    problems = records.read_original(*fetch(["math23k/Math_23K.json"], options))
    return replace(math23k(options), records=problems, typed=True)


def mawps(options: DataOptions) -> Dataset:
    problems = records.read_segmented(*fetch(["mawps/MAWPS.json"], options))
    return Dataset("en", problems, cross_validation(len(problems), 5))


def mawps_single(options: DataOptions) -> Dataset:
    problems = records.read_mawps(*fetch(["mawps/mawps_single.json"], options))
    return Dataset("en", problems, cross_validation(len(problems), 5))


def asdiv_a(options: DataOptions) -> Dataset:
    corpus, *lists = fetch(["asdiv/ASDiv.xml", *(f"asdiv/fold{fold}.txt" for fold in range(5))], options)
    folds = [path.read_text().split() for path in lists]
    arithmetic = set().union(*folds)
    problems = [record for record in records.read_asdiv(corpus) if record.id in arithmetic]
    ids = [record.id for record in problems]
    return Dataset("en", problems, [fold_around(places_of_ids(fold, ids), len(ids)) for fold in folds])


def svamp(options: DataOptions) -> Dataset:
    train_path, test_path = fetch(["svamp/train.csv", "svamp/SVAMP.json"], options)
    train = records.read_masked_csv(train_path)
    problems = train + records.read_svamp(test_path)
    return Dataset("en", problems, [fold_around(np.arange(len(train), len(problems)), len(problems))])
