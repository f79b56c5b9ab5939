"""A user's file of problems, in any of the formats that docs/banks.md lists."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from hms_dgl.banks.cells import RawRow, as_text, without_markup
from hms_dgl.banks.columns import Columns, named
from hms_dgl.banks.documents import json_rows, xml_rows
from hms_dgl.banks.grids import delimited_rows, sheet_rows
from hms_dgl.encodings import encoding_of
from hms_dgl.errors import DataError
from hms_dgl.problems.records import Record, joined_question, unmasked

_SAMPLE_BYTES = 2**16
_MARKUP_LIMIT = 30_000  # characters; a longer text is refused as it is, with no time spent on its markup
_OTHER_FORMATS = {b"\xd0\xcf\x11\xe0": "an old or encrypted Office file", b"%PDF": "a PDF", b"\x1f\x8b": "compressed"}


@dataclass(frozen=True)
class Row:
    number: int  # the line or the sheet's row; in a JSON array, the place
    id: Any  # as the file has it; failing that, the number
    record: Record
    cells: dict[str, Any]  # every column, as it was
    fault: str  # why it cannot be read
    split: str = ""  # as the file has it

    def cell(self, name: str) -> str:
        """Any column's text. It is empty where the row has no such column."""
        return as_text(self.cells.get(named(name, self.cells) or "")).strip()


class Bank:
    """Opening reads the file through once, so that a fault of the whole file shows before any work."""

    def __init__(self, path: str | os.PathLike[str], columns: Columns | None = None) -> None:
        self.path, self._columns = Path(path), columns or Columns()
        if not self.path.is_file():
            raise DataError(f"{self.path} {'is not a file' if self.path.exists() else 'does not exist'}")
        names: dict[str, None] = {}
        self._count = 0
        for row in self._raw_rows():
            names |= dict.fromkeys(row.cells)
            self._count += 1
        if not self._count:
            raise DataError(f"{self.path} has no problems")
        self.names = list(names)
        self._columns.check(self.names, str(self.path))
        self.roles = self._columns.roles_in(self.names)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Row]:
        for row in self._raw_rows():
            # JSON's objects may each name their fields differently.
            roles = self.roles if self.roles["text"] in row.cells else self._columns.roles_in(row.cells)
            own = {role: row.cells.get(name) for role, name in roles.items()}
            name = row.number if as_text(own.get("id")) == "" else own["id"]
            record = Record(*map(_content, (name, own.get("text"), own.get("equation"), own.get("answer"))))
            fault = row.fault
            try:
                record = self._native(record, row.cells)
            except (ValueError, IndexError, ZeroDivisionError, StopIteration):
                fault = "its Numbers do not fit its text and equation"
            if not fault and "\ufffd" in record.text:
                fault = "it has bytes that are not in the file's encoding"
            yield Row(row.number, name, record, row.cells, fault, as_text(own.get("split")).strip())

    def _native(self, record: Record, cells: dict[str, Any]) -> Record:
        """SVAMP and ASDiv keep the body apart from the question, and SVAMP's CSV its numbers too."""
        if self._columns.text:
            return record
        if re.search(r"number\d", record.text) and "Numbers" in cells:
            return unmasked(record, as_text(cells["Numbers"]))
        body = next((cell for name, cell in cells.items() if name.strip().casefold() == "body"), None)
        return joined_question(record, _content(body)) if body else record

    def _raw_rows(self) -> Iterator[RawRow]:
        with self.path.open("rb") as file:
            start = file.read(8)
        if kind := next((kind for mark, kind in _OTHER_FORMATS.items() if start.startswith(mark)), None):
            raise DataError(f"{self.path} is {kind}: save it as xlsx or CSV")
        if start.startswith(b"PK\x03\x04"):
            yield from sheet_rows(self.path, self._columns)
            return
        if self._columns.sheet:
            raise DataError(f"--sheet is for xlsx workbooks, and {self.path} is not one")
        with self.path.open(encoding=self._encoding(), errors="replace") as file:
            opening, suffix = file.read(4096).lstrip(), self.path.suffix.lower()
            file.seek(0)
            if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\[?\s*\{\s*"|\[\s*"', opening):
                yield from json_rows(file, self._columns, self.path)
            elif suffix == ".xml":
                yield from xml_rows(self.path)
            else:
                yield from delimited_rows(file, self._columns, is_table=suffix in (".csv", ".tsv"))

    def _encoding(self) -> str:
        """From the first stretch that is not plain ASCII."""
        with self.path.open("rb") as file:
            for stretch in iter(partial(file.read, _SAMPLE_BYTES), b""):
                if b"\0" in stretch:
                    return encoding_of(stretch, str(self.path))
                if not stretch.isascii():
                    return encoding_of(stretch + file.readline(_SAMPLE_BYTES), str(self.path))
        return "utf_8"


def _content(cell: Any) -> str:
    text = as_text(cell)
    return without_markup(text) if len(text) < _MARKUP_LIMIT else text
