"""Read the curriculum. docs/data.md gives the form of a line."""

import random
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from hms_dgl.errors import DataError, ExpressionError
from hms_dgl.expressions.equations import read_equation
from hms_dgl.expressions.tree import evaluate, to_infix
from hms_dgl.problems.records import Record
from hms_dgl.text.numerals import write_value
from hms_dgl.text.problem import Language
from preprocess.corpora.dataset import Dataset
from preprocess.curriculum.variables import redrawn

FOLDER = Path(__file__).parent
_HELD_OUT = 25  # one story in so many
_QUESTION = re.compile(r"(.+?) ?=> ?(.+?) ?\[([^\]]*)\]")
_TIME_OF_DAY = re.compile(r"@(\d+):(\d\d)")


def curriculum(language: Language, folder: Path = FOLDER) -> Dataset:
    """A line's own text decides its numbers and its split, so new lines change nothing for the others."""
    train: list[Record] = []
    validation: list[Record] = []
    for path in sorted(folder.glob(f"{language}/*/*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            split = train if zlib.crc32(line.encode()) % _HELD_OUT else validation
            try:
                split += problems_of(line, f"{path.parent.name}/{path.stem}:{number}", language)
            except ExpressionError as error:
                raise DataError(f"{path}, line {number}: {error}") from error
    return Dataset.of_splits(language, train, validation)


def problems_of(line: str, name: str, language: Language) -> Iterator[Record]:
    parts = [part.strip() for part in line.split(" | ")]
    story = "" if "=>" in parts[0] else parts.pop(0)
    for place, part in enumerate(parts, 1):
        if not (match := _QUESTION.fullmatch(part)):
            raise ExpressionError(f"{part[:40]!r} is not `question => expression [unit]`")
        question, written, unit = match.groups()
        times = {int(hours) * 60 + int(minutes) for hours, minutes in _TIME_OF_DAY.findall(written)}
        expression = read_equation(_TIME_OF_DAY.sub(lambda time: str(int(time[1]) * 60 + int(time[2])), written))
        text = ("" if language == "zh" else " ").join([story, question]).strip()
        text, expression = redrawn(text, expression, random.Random(text), fixed=times)
        value = evaluate(expression)
        answer = f"{float(value * 100):.12g}%" if unit == "%" else write_value(value)
        columns = {"kind": name.partition("/")[0], "unit": unit}
        yield Record(f"{name}.{place}", text, to_infix(expression), answer, columns=columns)
