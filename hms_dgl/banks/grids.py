"""Lines of cells as rows under a header."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from hms_dgl.banks.cells import RawRow, as_shown
from hms_dgl.banks.columns import Columns, unique_names
from hms_dgl.text.reasons import Reason

Line = tuple[int, Sequence[Any]]  # its number and its cells

TITLE_ROWS = 30  # the most that may stand above the header
_NAME_LENGTH = 60
_LIKE_A_PROBLEM = re.compile(r"(?s)\d.*(?:[?？=＝]|多少|几)|\d\D+\d.*[.。]\s*$|\d ?[+×÷*] ?\d|.{20}[?？]\s*$")


def header_of(lines: Iterable[Line], columns: Columns) -> Line | None:
    """Of the lines that name the problems' column, the first that names most. A title may be one word of those."""
    best, most = None, 0
    for line in lines:
        names = list(map(as_shown, line[1]))
        roles = columns.candidates(name for name in names if len(name) < _NAME_LENGTH)
        is_header = "text" in roles and (len(roles) > 1 or not any(map(_is_like_a_problem, names)))
        if is_header and len(roles) > most and not columns.text.isdecimal():
            best, most = line, len(roles)
    return best


def _is_like_a_problem(cell: Any) -> bool:
    return bool(_LIKE_A_PROBLEM.search(as_shown(cell)[-300:]))


def _is_filled(cells: Iterable[Any]) -> bool:
    return any(cell is not None and (not isinstance(cell, str) or cell.strip()) for cell in cells)


class Grid:
    """Making one reads up to the header. Its rows can be read once."""

    def __init__(self, lines: Iterator[Line], columns: Columns, is_sheet: bool = False) -> None:
        self._is_sheet, self.width = is_sheet, 0
        self._lines = filter(self._measured, lines)
        head = list(islice(self._lines, TITLE_ROWS))
        self.header, self.titles = header_of(head, columns), list[Line]()
        top = self.header or next((line for line in head if len(line[1]) == self.width), (0, []))
        if not self.header and (columns.text.isdecimal() or (self.width > 1 and any(map(_is_like_a_problem, top[1])))):
            self.names = unique_names([""] * self.width)
        elif not self.header and self.width < 2:
            self.names = ["text"]
        else:  # with no header, the caller will say that none of these is the problems' column
            self.names = unique_names(list(map(as_shown, top[1])))
        if self.header:  # sorting may leave a header amid its rows, and a heading may stand between problems
            above = head[: head.index(self.header)]
            self.titles = [line for line in above if not any(map(_is_like_a_problem, line[1]))]
        self._head = [line for line in head if line not in self.titles]

    def _measured(self, line: Line) -> bool:
        if is_filled := _is_filled(line[1]):
            self.width = max(self.width, len(line[1]))
        return is_filled

    def __iter__(self) -> Iterator[RawRow]:
        header = list(self.header[1]) if self.header else []
        names, marks = self.names, set(header)
        for number, cells in chain(self._head, self._lines):
            if cells[0] in marks and set(cells) == marks:  # again in files that were joined, maybe in another order
                names = self.names if cells == header else unique_names(list(map(as_shown, cells)))
                continue
            own, fault = names, None
            if len(cells) > len(names) and _is_filled(cells[len(names) :]):
                own = unique_names([*names, *[""] * (len(cells) - len(names))])
                if not self._is_sheet:  # a delimiter in a text has moved the later cells
                    fault = Reason("row_cells", count=len(cells), width=len(names))
            yield RawRow(number, dict.fromkeys(names) | dict(zip(own, cells, strict=False)), fault)
