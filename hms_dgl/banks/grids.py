"""Rows from CSV, TSV, plain text and xlsx."""

import csv
import zipfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO
from xml.etree.ElementTree import ParseError

from hms_dgl.banks.cells import Percent, RawRow, as_text
from hms_dgl.banks.columns import Columns, unique_names
from hms_dgl.errors import DataError

_Line = tuple[int, Sequence[Any], str]  # its number, its cells, and its fault

_DELIMITERS = ",\t;|，"
_TITLE_ROWS = 30  # the most that may stand above the header
_CELL_LINES = 60  # the most in one row; past that, a quote was never closed
_NAME_LENGTH = 60


def delimited_rows(file: TextIO, columns: Columns, is_table: bool) -> Iterator[RawRow]:
    """A file that need not be a table, and shows no header, has one problem a line."""
    head = list(islice(file, _TITLE_ROWS))
    lines, delimiter = chain(head, file), _delimiter(head, columns, is_table)
    if delimiter or is_table:  # in a single column a comma is the problem's own
        return _under_header(_split(lines, delimiter or "\x1f"), columns)
    return _under_header(((number, [line.strip()], "") for number, line in enumerate(lines, 1)), columns)


def _delimiter(head: list[str], columns: Columns, is_table: bool) -> str:
    """The one that makes the widest header, or with no header one that every line has. None for a single column."""
    widths = {mark: len(header[1]) for mark in _DELIMITERS if (header := _header(_split(head, mark), columns))}
    if widths:
        return max(widths, key=widths.__getitem__) if max(widths.values()) > 1 else ""
    fewest = {mark: min((line.count(mark) for line in head if line.strip()), default=0) for mark in "\t;,"}
    mark = max(fewest, key=lambda mark: (mark == "\t" and fewest[mark] > 0, fewest[mark]))
    return mark if columns.text or (is_table and fewest[mark]) else ""


def _split(lines: Iterable[str], delimiter: str) -> Iterator[_Line]:
    """A quote that is never closed spoils its own row, and not those after it."""
    source, again = enumerate(lines, 1), deque[tuple[int, str]]()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while len(taken) < _CELL_LINES and (line := again.popleft() if again else next(source, None)):
            taken.append(line)
            yield line[1]

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True), None)
        except csv.Error as error:
            (number, line), *rest = taken
            again.extendleft(reversed(rest))
            yield number, [line.strip()], "a cell is too long" if "limit" in str(error) else "its quotes do not match"
            continue
        if cells is None:
            return
        yield taken[0][0], cells, ""


def sheet_rows(path: Path, columns: Columns) -> Iterator[RawRow]:
    import openpyxl

    try:
        with path.open("rb") as file, closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
            yield from _under_header(
                _sheet_lines(_chosen_sheet(book.worksheets, columns, path)), columns, is_sheet=True
            )
    except (zipfile.BadZipFile, KeyError, ParseError, EOFError) as error:
        raise DataError(f"{path} is damaged, or is not an xlsx workbook") from error


def _chosen_sheet(sheets: Sequence[Any], columns: Columns, path: Path) -> Any:
    names = ", ".join(sheet.title for sheet in sheets)
    if columns.sheet:
        named = [sheet for sheet in sheets if sheet.title.casefold() == columns.sheet.casefold()]
        named += [sheet for number, sheet in enumerate(sheets, 1) if str(number) == columns.sheet]
        if not named:
            raise DataError(f"{path} has no sheet {columns.sheet!r}. Its sheets are: {names}")
        return named[0]
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    with_problems = [sheet for sheet in visible if _header(islice(_sheet_lines(sheet), _TITLE_ROWS), columns)]
    if len(with_problems) > 1:
        raise DataError(f"{path} has problems in several sheets: choose one of {names} with --sheet")
    return (with_problems or visible)[0]


def _sheet_lines(sheet: Any) -> Iterator[_Line]:
    sheet.reset_dimensions()  # some programs state them wrongly
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield number, list(map(_content, row)), ""


def _content(cell: Any) -> Any:
    is_percent = isinstance(cell.value, int | float) and "%" in (cell.number_format or "")
    return Percent(cell.value) if is_percent else cell.value


def _header(lines: Iterable[_Line], columns: Columns) -> _Line | None:
    """Of the lines that name the problems' column, the first that names most. A title may be one word of those."""
    best, most = None, 0
    for line in lines:
        roles = columns.roles_in(name for name in map(as_text, line[1]) if len(name) < _NAME_LENGTH)
        if "text" in roles and len(roles) > most and not columns.text.isdecimal():
            best, most = line, len(roles)
    return best


def _under_header(lines: Iterator[_Line], columns: Columns, is_sheet: bool = False) -> Iterator[RawRow]:
    filled = (line for line in lines if any(as_text(cell).strip() for cell in line[1]))
    head = list(islice(filled, _TITLE_ROWS))
    width = max((len(cells) for _, cells, _ in head), default=0)
    if header := _header(head, columns):
        names, head = unique_names(header[1]), head[head.index(header) + 1 :]
    elif columns.text.isdecimal():
        names = unique_names([""] * width)
    elif width > 1:  # the caller will say that none of these is the problems' column
        names = unique_names(next(cells for _, cells, _ in head if len(cells) == width))
    else:
        names = ["text"]
    for number, cells, fault in chain(head, filled):
        if header and list(cells) == list(header[1]):  # as in files that were joined
            continue
        spare = [cell for cell in cells[len(names) :] if as_text(cell).strip()]
        if spare and not is_sheet:  # a delimiter in a text has moved the later cells
            fault = f"it has {len(names) + len(spare)} cells under a header of {len(names)}"
        all_names = unique_names([*names, *[""] * (len(cells) - len(names))]) if spare else names
        yield RawRow(number, dict.fromkeys(names) | dict(zip(all_names, cells, strict=False)), fault)
