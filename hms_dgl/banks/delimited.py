"""The lines of CSV, TSV and plain text, as cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TextIO

from hms_dgl.banks.columns import Columns
from hms_dgl.banks.grids import TITLE_ROWS, Line, header_of
from hms_dgl.errors import DataError
from hms_dgl.text.reasons import Reason

_DELIMITERS = ",\t;|，"
_ONE_COLUMN = "\x1f"  # so that a comma is the problem's own
_HAN = "[\u4e00-\u9fff]"
_PUNCTUATION = re.compile(rf"(?<![?？])[,;，](?= )|(?<={_HAN})[,;，](?=\d*{_HAN}{{2}})|(?<=\w)[,;，]$")
_IN_A_NUMBER = re.compile(r"(?<=\d),(?=\d)")


def delimited_lines(file: TextIO, columns: Columns, is_table: bool, origin: object) -> Iterator[Line]:
    """A file that need not be a table, and shows no header, has one problem a line."""
    head = list(islice(file, TITLE_ROWS))
    lines, delimiter = chain(head, file), _delimiter(head, columns, is_table)
    if delimiter or is_table:
        return _split(lines, delimiter or _ONE_COLUMN, origin)
    return ((number, [line.strip()]) for number, line in enumerate(lines, 1))


def _delimiter(head: list[str], columns: Columns, is_table: bool) -> str:
    """The one that makes the widest header, or with no header one that every line has. None for a single column."""
    widths = {}
    for mark in _DELIMITERS:
        split = (next(csv.reader([line[:10_000]], delimiter=mark, skipinitialspace=True)) for line in head)
        if header := header_of(enumerate(split), columns):
            widths[mark] = len(header[1])
    if widths:
        return max(widths, key=widths.__getitem__) if max(widths.values()) > 1 else ""
    fewest = {mark: min((line.count(mark) for line in head if line.strip()), default=0) for mark in "\t;,"}
    mark = max(fewest, key=lambda mark: (mark == "\t" and fewest[mark] > 0, fewest[mark]))
    return mark if columns.text or (is_table and fewest[mark]) else ""


def _split(lines: Iterable[str], delimiter: str, origin: object) -> Iterator[Line]:
    padding = re.compile(rf'" +(?={re.escape(delimiter)}|$)')
    taken: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield padding.sub('"', line) if '" ' in line else line

    reader, number = csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True), 1
    while True:
        try:
            cells = next(reader, None)
            is_stray = len(taken) > 1 and _are_rows(taken, delimiter, len(cells or ()))
        except csv.Error:  # within a line, quotes that enclose no cell are the text's own, as in: "Big Top" sold
            cells = taken[0].rstrip("\n").split(delimiter)
            is_stray = len(taken) > 1 or taken[0].count('"') == 1
        if is_stray:
            raise DataError(Reason("file_quote", file=str(origin), line=number))
        if cells is None:
            return
        yield number, cells
        number += len(taken)
        taken.clear()


def _are_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Two stray quotes make one cell of the rows between them. Unlike a text's lines, each has a row's delimiters."""
    lines = [_PUNCTUATION.sub("", line) for line in lines if line.strip()]
    if width == 2:
        lines = [_IN_A_NUMBER.sub("", line) for line in lines]
    return width > 1 and all(line.count(delimiter) >= width - 1 for line in lines)
