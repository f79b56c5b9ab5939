"""A user's file of problems, in any of the formats that docs/banks.md lists."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hms_dgl.banks.cells import Formula, RawRow, as_shown, as_text, without_markup
from hms_dgl.banks.columns import Columns, named, option_columns
from hms_dgl.banks.delimited import delimited_lines
from hms_dgl.banks.documents import json_rows, xml_rows
from hms_dgl.banks.formats import Formatted
from hms_dgl.banks.grids import TITLE_ROWS, Grid, header_of
from hms_dgl.errors import DataError
from hms_dgl.expressions.key_notation import Mark, decimal_mark
from hms_dgl.problems.records import Record, joined_question, unmasked
from hms_dgl.text.decoding import reading_text
from hms_dgl.text.reasons import Reason

if TYPE_CHECKING:
    from hms_dgl.banks.workbook import Sheet, Workbook

_MARKUP_LIMIT = 30_000  # characters; a longer text is refused as it is, with no time spent on its markup
_KEYS_THAT_VOTE = 5000
_OTHER_FORMATS = (b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b")  # old or encrypted Office files, PDF and gzip
_LABEL = re.compile(r"[(（]?[A-Ha-hＡ-Ｈ] ?(?:[)）．、:：]|\.(?!\w\.))")
_LIKE_AN_ID = re.compile(r"[A-Za-z]+[-_]?\d[\w-]*")


@dataclass(frozen=True)
class Row:
    number: int  # the line or the sheet's row; in a JSON array, the place
    id: Any  # as the file has it; failing that, the number
    record: Record
    cells: dict[str, Any]  # every column, as it was
    fault: Reason | None  # why it cannot be read
    split: str = ""  # as the file has it
    decimal_mark: Mark | None = None  # of its answer, if the cell or the rest of its column makes that plain

    def cell(self, name: str) -> str:
        """Any column's text. It is empty where the row has no such column."""
        return as_text(self.cells.get(named(name, self.cells) or "")).strip()


@dataclass(frozen=True)
class _Layout:
    """What a row's names say. JSON's objects may each name their fields differently."""

    roles: dict[str, str]
    options: dict[str, str]
    body: str | None  # SVAMP and ASDiv keep it apart from the question


class Bank:
    """Opening reads the file through once, so that a fault of the whole file shows before any work.

    With `keys` false, answers and equations will not be used, so it does not matter if two columns fit them.
    """

    def __init__(self, path: str | os.PathLike[str], columns: Columns | None = None, keys: bool = True) -> None:
        self.path, self._columns = Path(path), columns or Columns()
        self._needed = ("text", "answer", "equation", "split") if keys else ("text",)
        self._layout = lru_cache(maxsize=64)(self._layout_of)
        self.sheet: Sheet | None = None
        self.roles: dict[str, str] = {}
        names: dict[str, None] = {}
        self._count = self.last_row = 0
        with opened_rows(self.path, self._columns) as (rows, self.sheet):
            self.grid = rows if isinstance(rows, Grid) else None
            own: tuple[str, ...] = ()
            separated: list[str] = []
            for row in rows:
                if own != (own := tuple(row.cells)):
                    names |= dict.fromkeys(own)
                    self.roles = self._layout(own).roles | self.roles
                self._count, self.last_row = self._count + 1, row.number
                key = row.cells.get(self.roles.get("answer", ""))
                if isinstance(key, str) and ("," in key or "." in key) and len(separated) < _KEYS_THAT_VOTE:
                    separated.append(key[:200])
        self._decimal_mark = decimal_mark(separated)
        if not self._count:
            raise DataError(Reason("file_empty", file=str(self.path)))
        self.names = list(names)
        self._columns.check(self.names, self.path)
        if keys and not self._columns.answer and named("key", [self.roles.get("answer", "")]):
            self._check_keys_are_no_ids()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Row]:
        with opened_rows(self.path, self._columns) as (rows, _):
            yield from map(self._row, rows)

    @property
    def has_keys(self) -> bool:
        return "answer" in self.roles or "equation" in self.roles

    @property
    def notes(self) -> list[Reason]:
        """What was passed over."""
        titles = self.grid.titles if self.grid else []
        texts = ((number, " ".join(map(as_shown, cells)).strip()) for number, cells in titles)
        return [
            Reason("row_title", row=number, text=repr(text[:60])[1:-1] + "…" * (len(text) > 60))
            for number, text in texts
        ]

    def _layout_of(self, names: tuple[str, ...]) -> _Layout:
        roles = self._columns.roles_in(names, self._needed, self.path)
        others = [name for name in names if name not in roles.values()]
        return _Layout(roles, option_columns(others), None if self._columns.text else named("body", others))

    def _row(self, row: RawRow) -> Row:
        layout, fault = self._layout(tuple(row.cells)), row.fault
        own = {role: row.cells[name] for role, name in layout.roles.items()}
        name = as_shown(own["id"]) if isinstance(own.get("id"), Formatted) else own.get("id")
        name = row.number if as_text(name) == "" else name
        record = Record(*map(_content, (name, own.get("text"), own.get("equation"), own.get("answer"))))
        if "Numbers" in row.cells and not self._columns.text and re.search(r"number\d", record.text):  # SVAMP's CSV
            try:
                record = unmasked(record, as_text(row.cells["Numbers"]))
            except (ValueError, IndexError, ZeroDivisionError, StopIteration):
                fault = Reason("row_numbers")
        elif layout.body and row.cells[layout.body]:
            record = joined_question(record, _content(row.cells[layout.body]))
        if layout.options and record.text:
            record = replace(record, text="\n".join([record.text, *_options(layout.options, row.cells)]))
        if isinstance(own.get("text"), Formula):
            fault = Reason("row_formula")
        elif "\ufffd" in record.text:
            fault = Reason("row_lost_characters")
        mark = self._decimal_mark if isinstance(own.get("answer"), str) else "."
        return Row(row.number, name, record, row.cells, fault, as_text(own.get("split")).strip(), mark)

    def _check_keys_are_no_ids(self) -> None:
        keys = [row.record.answer for row in islice(self, 20)]
        is_count = len(keys) > 2 and keys == [str(number) for number in range(1, len(keys) + 1)]
        if is_count or all(map(_LIKE_AN_ID.fullmatch, keys)):
            name = self.roles["answer"]
            raise DataError(f"{self.path}: {name!r} may hold ids: name it with --id-column or --answer-column")


@contextmanager
def opened_rows(path: Path, columns: Columns) -> Iterator[tuple[Iterable[RawRow], "Sheet | None"]]:
    """The file's rows, and the sheet that they are from."""
    if is_workbook(path):
        from hms_dgl.banks.workbook import opened

        with opened(path) as book:
            sheet = _chosen_sheet(book, columns, path)
            yield Grid(book.rows(sheet), columns, is_sheet=True), sheet
        return
    if columns.sheet:
        raise DataError(f"--sheet is for xlsx workbooks, and {path} is not one")
    with reading_text(path.open("rb"), path, columns.encoding) as file:
        opening, suffix = file.read(4096).lstrip(), path.suffix.lower()
        file.seek(0)
        if opening.count("\0") > 2:
            raise DataError(Reason("file_format", file=str(path)))
        if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\[?\s*\{\s*"|\[\s*"', opening):
            yield json_rows(file, columns, path), None
        elif suffix == ".xml":
            yield xml_rows(file, path), None
        else:
            yield Grid(delimited_lines(file, columns, suffix in (".csv", ".tsv"), path), columns), None


def is_workbook(path: Path) -> bool:
    """By its content, whatever its name. A file that cannot be a bank is refused."""
    if not path.is_file():
        raise DataError(f"{path} {'is not a file' if path.exists() else 'does not exist'}")
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(_OTHER_FORMATS):
        raise DataError(Reason("file_format", file=str(path)))
    return start.startswith(b"PK\x03\x04")


def sheets_with_problems(book: "Workbook", columns: Columns) -> list["Sheet"]:
    """Those with a header; failing that, all that hold anything."""
    heads = {
        sheet: list(islice((line for line in book.rows(sheet) if line[1]), TITLE_ROWS))
        for sheet in book.sheets
        if sheet.is_visible
    }
    filled = [sheet for sheet, head in heads.items() if head]
    return [sheet for sheet in filled if header_of(heads[sheet], columns)] or filled


def _chosen_sheet(book: "Workbook", columns: Columns, path: Path) -> "Sheet":
    if columns.sheet:
        found = [sheet for sheet in book.sheets if sheet.name.casefold() == columns.sheet.casefold()]
        found += [sheet for number, sheet in enumerate(book.sheets, 1) if str(number) == columns.sheet]
        if not found:
            names = ", ".join(sheet.name for sheet in book.sheets)
            raise DataError(f"{path} has no sheet {columns.sheet!r}. Its sheets are: {names}")
        return found[0]
    if len(found := sheets_with_problems(book, columns)) > 1:
        names = ", ".join(sheet.name for sheet in found)
        raise DataError(f"{path} has problems in several sheets: choose one of {names} with --sheet")
    return (found or book.sheets)[0]


def _options(columns: dict[str, str], cells: dict[str, Any]) -> Iterator[str]:
    """A line for each, as `A. 12`."""
    options = {label: cells[name] for label, name in columns.items()}
    if isinstance(whole := options.get(""), list | dict):
        options = whole if isinstance(whole, dict) else dict(zip("ABCDEFGH", whole, strict=False))
    for label, cell in options.items():
        text = "" if isinstance(cell, list | dict) else _content(as_shown(cell))
        if _LABEL.match(text):
            yield text
        elif text and label:
            yield f"{label}. {text}"


def _content(cell: Any) -> str:
    text = as_text(cell)
    return without_markup(text) if len(text) < _MARKUP_LIMIT else text
