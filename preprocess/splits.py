"""Which problems train, which choose and which test."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from hms_dgl.errors import DataError, SettingError
from hms_dgl.problems.indices import Indices

SEED = 0  # not the run's seed: every run sees the same folds
VALIDATION_SHARE = 0.1
_FEWEST_TO_SPLIT = 10


@dataclass(frozen=True)
class Fold:
    train: Indices
    validation: Indices
    test: Indices


def fold_around(test: Indices, size: int, validation: Indices | None = None) -> Fold:
    """All that is not tested trains, less the validation problems, which are drawn from it unless given."""
    rest = np.setdiff1d(np.arange(size), test)
    if validation is None:
        validation = np.random.RandomState(SEED).permutation(rest)[: max(1, round(len(rest) * VALIDATION_SHARE))]
    return Fold(np.setdiff1d(rest, validation), np.sort(validation), np.sort(test))


def cross_validation(size: int, count: int) -> list[Fold]:
    if not 2 <= count <= size // 2:
        raise SettingError(f"--folds {count}: {size} problems allow from 2 to {size // 2} folds")
    from sklearn.model_selection import KFold

    return [fold_around(test, size) for _, test in KFold(count, shuffle=True, random_state=SEED).split(range(size))]


def folds_of_twins(twins: Sequence[str], count: int | None = None) -> list[Fold]:
    """Problems with equal `twins` stay in one split. With no count, one fold: a tenth tests and a tenth validates."""
    names, groups = np.unique(twins, return_inverse=True)
    if len(names) < _FEWEST_TO_SPLIT:
        raise DataError(f"training needs {_FEWEST_TO_SPLIT} differently worded problems, and there are {len(names)}")
    tenth = np.random.RandomState(SEED + 1).permutation(len(names))[: round(len(names) * VALIDATION_SHARE)]
    folds = cross_validation(len(names), count) if count else [fold_around(tenth, len(names))]
    return [Fold(*(np.flatnonzero(np.isin(groups, split)) for split in astuple(fold))) for fold in folds]


def fold_of_names(splits: Sequence[str], twins: Sequence[str]) -> Fold:
    """Each problem's split is given. If none validates, a tenth of the training problems' wordings do."""
    train, validation, test = (np.flatnonzero(np.equal(splits, name)) for name in ("train", "validation", "test"))
    if not len(validation):
        names, groups = np.unique(np.array(twins)[train], return_inverse=True)
        is_drawn = np.isin(groups, fold_around(test[:0], len(names)).validation)
        train, validation = train[~is_drawn], train[is_drawn]
    return Fold(train, validation, test)


def places_of_ids(wanted: Sequence[str], ids: Sequence[str]) -> Indices:
    return np.flatnonzero(np.isin(ids, wanted))
