"""A user's files as a data set, or as a bank to evaluate on."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hms_dgl.banks.bank import Bank
from hms_dgl.banks.columns import Columns
from hms_dgl.errors import DataError, TextError
from hms_dgl.problems.corpus import gold_answer
from hms_dgl.problems.records import Record
from hms_dgl.text.problem import LANGUAGE_NAMES, Problem
from hms_dgl.text.questions import questions_of
from hms_dgl.text.scope import check_scope
from hms_dgl.text.typed import read_typed
from preprocess.corpora.dataset import Dataset
from preprocess.options import DataOptions
from preprocess.splits import fold_of_names, folds_of_twins

_LISTED = 10  # rows for each cause
_SPLITS = {
    "train": "train training 训练 训练集",
    "validation": "validation valid val dev development 验证 验证集",
    "test": "test testing 测试 测试集",
}
_SPLIT_CALLED = {name: split for split, names in _SPLITS.items() for name in names.split()} | {"": ""}


@dataclass(frozen=True)
class LabelledRow:
    path: Path
    number: int
    record: Record
    split: str  # empty where the user gave none


class LeftOut:
    """No row is passed over in silence."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[Path, str], list[int]] = defaultdict(list)

    def add(self, row: LabelledRow, cause: object) -> None:
        self._numbers[row.path, str(cause)].append(row.number)

    def report(self) -> None:
        for (path, cause), numbers in self._numbers.items():
            listed = ", ".join(map(str, numbers[:_LISTED]))
            listed += f" and {len(numbers) - _LISTED:,} more" * (len(numbers) > _LISTED)
            print(f"{path.name}: left out row{'s' * (len(numbers) > 1)} {listed}: {cause}", file=sys.stderr)


def labelled_rows(
    path: Path, options: DataOptions, is_label: Callable[[Record], bool] | None = None
) -> list[LabelledRow]:
    """Of this file and those of --validation and --test, in any language. By default a label must give a number."""
    is_label, left_out, rows = is_label or (lambda record: gold_answer(record) is not None), LeftOut(), []
    for split, file in {"": path, **options.held_out}.items():
        for row, fault in _rows(file, options.columns, split):
            if fault or not is_label(row.record):
                left_out.add(row, fault or "it has no equation or answer that can be read")
            else:
                rows.append(row)
    left_out.report()
    return _with_unique_ids(rows)


def _rows(path: Path, columns: Columns, split: str) -> Iterator[tuple[LabelledRow, str]]:
    bank = Bank(path, replace(columns, split="") if split else columns)
    if not {"answer", "equation"} & set(bank.roles):
        raise DataError(f"{path} has neither equations nor answers: name one with --equation-column or --answer-column")
    sys.stderr.writelines(f"{note}\n" for note in bank.notes)
    rows = list(bank)
    # A column called `subset` may hold topics.
    is_split = columns.split or any(_SPLIT_CALLED.get(row.split.casefold()) for row in rows)
    for row in rows:
        own = split or (_SPLIT_CALLED.get(row.split.casefold()) if is_split and not row.fault else "")
        if own is None:
            raise DataError(f"{path}, row {row.number}: the split {row.split!r} is none of {', '.join(_SPLITS)}")
        record = replace(row.record, columns={name: row.cell(name) for name in bank.names})
        yield LabelledRow(path, row.number, record, own), str(row.fault or "")


def _with_unique_ids(rows: Sequence[LabelledRow]) -> list[LabelledRow]:
    uses, is_one_file = Counter(row.record.id for row in rows), len({row.path for row in rows}) == 1

    def renamed(row: LabelledRow) -> LabelledRow:
        place = f"row {row.number}" if is_one_file else f"{row.split or 'train'}, row {row.number}"
        return replace(row, record=replace(row.record, id=f"{row.record.id} ({place})"))

    return [row if uses[row.record.id] == 1 else renamed(row) for row in rows]


def read_user_file(path: Path, options: DataOptions, split: bool = True) -> Dataset:
    """The rows that a model can learn from, in the commoner language. The user's own split stands, if there is one."""
    left_out, readings = LeftOut(), []
    for row in (rows := labelled_rows(path, options)):
        try:
            first, *others = questions_of(row.record.text)
            if others or first.options:
                raise TextError("it has several questions, or options")
            check_scope(reading := read_typed(row.record.text))
            readings.append((row, reading))
        except TextError as error:
            left_out.add(row, error)
    language = next((most for most, _ in Counter(one.language for _, one in readings).most_common()), None)
    for row, reading in readings:
        if reading.language != language:
            left_out.add(row, f"it is in {LANGUAGE_NAMES[reading.language]}, and most rows are not")
    left_out.report()
    if language is None:
        raise DataError(f"{path} has no row to learn from")
    kept = [(row, _masked(reading.problem)) for row, reading in readings if reading.language == language]
    dataset = Dataset(language, [row.record for row, _ in kept], [], typed=True, twins=[twin for _, twin in kept])
    assert dataset.twins
    if not split:
        return dataset
    if not any(row.split for row in rows):
        return replace(dataset, folds=folds_of_twins(dataset.twins))
    fold, twins = fold_of_names([row.split or "train" for row, _ in kept], dataset.twins), np.array(dataset.twins)
    sizes = ", ".join(f"{len(places):,} {name}" for name, places in vars(fold).items())
    caveat = f"The split is your own: {sizes}."
    if shared := int(np.isin(twins[fold.test], twins[fold.train]).sum()):
        caveat += f" Of the test rows, {shared:,} have the wording of a training row, which flatters a model."
    return replace(dataset, folds=[fold], caveat=caveat, has_own_split=True)


def _masked(problem: Problem) -> str:
    numbers = {quantity.word for quantity in problem.quantities}
    return "".join(
        "#" if at in numbers else word.lower()
        for at, word in enumerate(problem.words)
        if at in numbers or word.isalnum()
    )
