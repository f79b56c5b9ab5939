"""Rows from JSON, JSON Lines and ASDiv's XML."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO
from xml.etree import ElementTree

from hms_dgl.banks.cells import RawRow
from hms_dgl.banks.columns import Columns
from hms_dgl.errors import DataError
from hms_dgl.problems.records import json_objects
from hms_dgl.text.reasons import Reason

_WHOLE_OBJECT = re.compile(r"\s*\{.*\},?\s*")


def json_rows(file: TextIO, columns: Columns, path: Path) -> Iterator[RawRow]:
    """JSON Lines is read a line at a time, and a bad line spoils only itself. Other JSON is read whole."""
    head = list(islice(file, 20))
    objects = [line for line in head if _WHOLE_OBJECT.fullmatch(line)]
    is_array = "".join(head).lstrip().startswith("[")
    if not is_array and (path.suffix.lower() in (".jsonl", ".ndjson") or len(objects) > 1) and objects:
        yield from (_line(number, line) for number, line in enumerate(chain(head, file), 1) if line.strip())
        return
    content = "".join(head) + file.read()
    try:
        values: list[Any] = list(json_objects(content))
    except (ValueError, RecursionError) as error:
        raise DataError(Reason("file_syntax", file=str(path), format="JSON", cause=str(error))) from error
    if len(values) == 1 and isinstance(values[0], dict):
        values = _wrapped(values[0], columns, path) or values
    yield from (_row(number, value) for number, value in enumerate(values, 1))


def _wrapped(whole: dict[str, Any], columns: Columns, path: Path) -> list[Any]:
    """The problems of `{"problems": [...]}`, of `{"train": [...], "test": [...]}` or of `{"q1": {...}}`."""

    def is_problem(value: Any) -> bool:
        return isinstance(value, dict) and "text" in columns.candidates(value)

    if is_problem(whole):
        return []
    groups = [value if isinstance(value, list) else [value] for value in whole.values()]
    if problems := [value for group in groups if any(map(is_problem, group)) for value in group]:
        return problems
    if len(lists := [name for name, value in whole.items() if isinstance(value, list)]) > 1:
        raise DataError(f"{path} has several lists ({', '.join(lists[:20])}): save the problems' list alone")
    return list(whole[lists[0]]) if lists else []


def _line(number: int, line: str) -> RawRow:
    try:
        return _row(number, json.loads(line.lstrip("\ufeff").rstrip().removesuffix(",")))
    except (ValueError, RecursionError):
        return RawRow(number, {"unread": line.strip()}, Reason("row_not_json"))


def _row(number: int, value: Any) -> RawRow:
    if isinstance(value, dict | str):
        return RawRow(number, value if isinstance(value, dict) else {"text": value})
    return RawRow(number, {"unread": value}, Reason("row_not_object"))


def xml_rows(file: TextIO, path: Path) -> Iterator[RawRow]:
    try:
        problems = ElementTree.fromstring(file.read()).iter("Problem")
    except ElementTree.ParseError as error:
        raise DataError(Reason("file_syntax", file=str(path), format="XML", cause=str(error))) from error
    for number, problem in enumerate(problems, 1):
        yield RawRow(number, problem.attrib | {child.tag: (child.text or "").strip() for child in problem})
