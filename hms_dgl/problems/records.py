"""Readers for the native files of Math23K, MAWPS, ASDiv and SVAMP."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from functools import wraps
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from hms_dgl.errors import DataError
from hms_dgl.expressions.templates import fill, slot
from hms_dgl.expressions.tree import to_infix
from hms_dgl.text.numerals import write_value
from hms_dgl.text.problem import Quantity


@dataclass(frozen=True, slots=True)
class Record:
    """A problem as its file has it."""

    id: str
    text: str
    equation: str
    answer: str
    _: KW_ONLY  # the rest say nothing of how it is read, so they are no part of the cache's keys
    source: str = field(default="", repr=False)  # in a mix, the data set that it came from
    weight: float = field(default=1.0, repr=False)  # how often an epoch draws it, on average
    columns: dict[str, str] = field(default_factory=dict, repr=False, compare=False)  # such as its grade and kind


def reader(rows: Callable[[str], Iterator[Record]]) -> Callable[[Path], list[Record]]:
    @wraps(rows)
    def read(path: Path) -> list[Record]:
        try:
            return list(rows(path.read_text(encoding="utf-8-sig")))
        except KeyError as error:
            raise DataError(f"{path}: a problem has no {error}") from error
        except (ValueError, TypeError, ElementTree.ParseError) as error:
            raise DataError(f"{path} cannot be read: {error}") from error

    return read


def json_objects(content: str) -> Iterator[dict[str, Any]]:
    """The objects of a JSON array, of JSON Lines, or of Math23K's objects one after another."""
    decoder, visible = json.JSONDecoder(), re.compile(r"\S")
    position = 0
    while start := visible.search(content, position):
        value, position = decoder.raw_decode(content, start.start())
        yield from value if isinstance(value, list) else [value]


@reader
def read_segmented(content: str) -> Iterator[Record]:
    """Math23K, and MAWPS in Math23K's form."""
    for row in json_objects(content):
        yield Record(str(row["id"]), row["segmented_text"], row["equation"], str(row.get("ans", "")))


@reader
def read_original(content: str) -> Iterator[Record]:
    """Math23K before it was segmented."""
    for row in json_objects(content):
        yield Record(str(row["id"]), row["original_text"], row["equation"], str(row.get("ans", "")))


@reader
def read_json_lines(content: str) -> Iterator[Record]:
    for row in json_objects(content):
        yield Record(str(row["id"]), row["text"], row["equation"], str(row["answer"]))


@reader
def read_mawps(content: str) -> Iterator[Record]:
    """MAWPS in its own form, with its texts as they were typed."""
    for row in json_objects(content):
        yield Record(str(row["iIndex"]), row["sQuestion"].strip(), row["lEquations"][0], str(row["lSolutions"][0]))


@reader
def read_asdiv(content: str) -> Iterator[Record]:
    for problem in ElementTree.fromstring(content).iter("Problem"):
        fields = {child.tag: (child.text or "").strip() for child in problem}
        # The result is dropped, as it may be a quotient and remainder (200/28=7 r4), and so is the answer's unit.
        equation, answer = fields["Formula"].partition("=")[0], fields["Answer"].partition(" (")[0]
        text, columns = (
            f"{fields['Body']} {fields['Question']}",
            {"grade": problem.get("Grade", ""), "kind": fields.get("Solution-Type", "")},
        )
        yield Record(problem.attrib["ID"], text, equation, answer, columns=columns)


@reader
def read_svamp(content: str) -> Iterator[Record]:
    for row in json_objects(content):
        record = Record(
            row["ID"], row["Question"], row["Equation"], str(row["Answer"]), columns={"kind": row.get("Type", "")}
        )
        yield joined_question(record, row["Body"])


@reader
def read_masked_csv(content: str) -> Iterator[Record]:
    """SVAMP's training file."""
    for index, row in enumerate(csv.DictReader(io.StringIO(content))):
        yield unmasked(Record(f"train-{index}", row["Question"], row["Equation"], row["Answer"]), row["Numbers"])


def joined_question(record: Record, body: str) -> Record:
    """A body that ends in "If he had $ 4 at the start" lacks its comma."""
    return replace(record, text=re.sub(r"(?<=\w)$", ",", body.strip()) + f" {record.text}")


def unmasked(record: Record, numbers: str) -> Record:
    """In SVAMP's CSV `number0` stands for a number, and equations are in prefix order."""
    values, text = [Fraction(number) for number in numbers.split()], record.text
    for place, value in enumerate(values):
        text = re.sub(rf"number{place}(?!\d)", write_value(value), text)
    template = tuple(re.sub(r"number(\d+)", lambda mask: slot(int(mask[1])), record.equation).split())
    expression = fill(template, [Quantity("", value, "decimal", 0) for value in values])
    return replace(record, text=text, equation=to_infix(expression))
