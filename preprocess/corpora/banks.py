"""The corpora that the bundled solver learns from and is judged on, as they were typed."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.equations import read_equation
from hms_dgl.expressions.tree import Operation
from hms_dgl.problems import records
from hms_dgl.problems.labels import reaching_answer
from hms_dgl.problems.records import Record, json_objects, reader
from preprocess.corpora.dataset import Dataset
from preprocess.corpora.gsm8k import read_gsm8k
from preprocess.corpora.tinygsm import read_tinygsm
from preprocess.downloads import fetch
from preprocess.options import DataOptions
from preprocess.sources import SOURCES
from preprocess.splits import SEED
from preprocess.twins import families

_ONE_NUMBER = re.compile(r"-?\d+(?:[./]\d+)?")
_MAWPS_VALIDATION_SHARE = 0.12


def gsm8k(options: DataOptions) -> Dataset:
    train, test = (
        _checked(replace(record, id=f"{path.stem}-{record.id}") for record in read_gsm8k(path))
        for path in fetch(["gsm8k/train.jsonl", "gsm8k/test.jsonl"], options)
    )
    return Dataset.of_splits("en", *_holding_out(700, train), test)


def tinygsm(options: DataOptions) -> Dataset:
    paths = fetch([name for name in SOURCES if name.startswith("tinygsm/")], options)
    problems = (replace(record, id=f"{path.stem}-{record.id}") for path in paths for record in read_tinygsm(path))
    return Dataset.of_splits("en", list(problems))


def mawps_typed(options: DataOptions) -> Dataset:
    """MAWPS repeats its wordings, and one that training has seen would flatter a model: whole families are held out."""
    problems = _checked(records.read_mawps(*fetch(["mawps/mawps_source.json"], options)))
    family = families([record.text for record in problems])
    is_held = (np.random.RandomState(SEED).rand(family.max() + 1) < _MAWPS_VALIDATION_SHARE)[family]
    return Dataset.of_splits("en", *_parted(problems, is_held))


def asdiv(options: DataOptions) -> Dataset:
    """Every problem with one number for an answer. Its licence forbids commercial use, so nothing trains on it."""
    everything = records.read_asdiv(*fetch(["asdiv/ASDiv.xml"], options))
    problems = _checked(record for record in everything if _ONE_NUMBER.fullmatch(record.answer.strip()))
    return Dataset.of_splits("en", (), *_parted(problems, [int(record.id[-1]) % 2 == 0 for record in problems]))


def ape210k(options: DataOptions) -> Dataset:
    problems = _checked(records.read_original(*fetch(["ape210k/valid.ape.json"], options)))
    return Dataset.of_splits("zh", *_holding_out(len(problems) // 5, problems))


def bdci2020(options: DataOptions) -> Dataset:
    return Dataset.of_splits("zh", *_holding_out(1000, _read_bdci(*fetch(["bdci2020/train.csv"], options))))


def cm17k(options: DataOptions) -> Dataset:
    """Those with one answer, and an equation that is linear in its unknown."""
    paths = fetch(["cm17k/valid.json", "cm17k/test.json"], options)
    problems = _checked(record for path in paths for record in _read_cm17k(path))
    return Dataset.of_splits("zh", [record for record in problems if record.equation])


def cmath(options: DataOptions) -> Dataset:
    return Dataset.of_splits("zh", validation=_read_cmath(*fetch(["cmath/cmath_dev.jsonl"], options)))


@reader
def _read_bdci(content: str) -> Iterator[Record]:
    for name, text, answer in csv.reader(io.StringIO(content)):
        yield Record(name, re.sub(r"(?<=\d)_(\d+/\d+)", r"(\1)", text), "", re.sub(r"_(.+)", r"(\1)", answer))


@reader
def _read_cm17k(content: str) -> Iterator[Record]:
    for row in json_objects(content):
        if len(row["ans"]) == 1:
            yield Record(str(row["id"]), row["raw_text"], row["equation"], str(row["ans"][0]))


@reader
def _read_cmath(content: str) -> Iterator[Record]:
    for number, row in enumerate(json_objects(content)):
        columns = {"grade": str(row["grade"]), "steps": str(row["reasoning_step"])}
        yield Record(str(number), row["input"], "", row["golden"], columns=columns)


def _checked(problems: Iterable[Record]) -> list[Record]:
    """An equation that is only the answer over again, or that does not reach it, is dropped."""
    return [record if _has_working(record) else replace(record, equation="") for record in problems]


def _has_working(record: Record) -> bool:
    try:
        expression = read_equation(record.equation)
    except ExpressionError:
        return False
    is_sum = isinstance(expression, Operation) or "/" in expression.text
    return is_sum and reaching_answer(expression, record) is not None


def _holding_out(count: int, problems: list[Record]) -> tuple[list[Record], list[Record]]:
    return _parted(problems, np.random.RandomState(SEED).permutation(len(problems)) < count)


def _parted(problems: list[Record], is_second: Iterable[bool]) -> tuple[list[Record], list[Record]]:
    parts: tuple[list[Record], list[Record]] = [], []
    for record, second in zip(problems, is_second, strict=True):
        parts[int(second)].append(record)
    return parts
