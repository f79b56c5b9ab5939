"""Write results as JSON Lines, CSV or xlsx. The file is whole, or is not there."""

import csv
import io
import json
import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from hms_dgl.banks.bank import Bank
from hms_dgl.banks.cells import as_shown, as_text
from hms_dgl.banks.formats import Formatted
from hms_dgl.banks.results import Result
from hms_dgl.errors import SettingError
from hms_dgl.storage import replacing

Write = Callable[[Result], object]

_PREFIX = "hms_"  # the input has an "answer" of its own
_SOLVED = (
    *("status", "answer", "exact", "expression", "steps", "confidence", "reason", "format_version"),
    *("display", "unit", "choice", "parts", "reason_code"),
)
_CHECKED = ("verdict", "verdict_reason")
_ALL_OURS = {_PREFIX + field for field in _CHECKED + _SOLVED}
_SUFFIXES = (".jsonl", ".csv", ".tsv", ".xlsx")
_SIGNED_AMOUNT = r"[-+－＋] ?[$€£¥￥]?\.?\d(?:[\w.,'’ \xa0\u202f%°℃$€£]|/(?=\d)|(?<=\d[eE])[-+](?=\d))*"
_FORMULA = re.compile(rf"(?!\s*(?:{_SIGNED_AMOUNT}|-+)\Z)\s*[-=+@＝＋－＠]")


def json_line(result: Result) -> str:
    return json.dumps(as_json(result.to_dict()), ensure_ascii=False)


def as_json(value: Any) -> Any:
    """A spreadsheet's dates, and the NaN that Python reads but JSON lacks."""
    if isinstance(value, dict):
        return {name: as_json(one) for name, one in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Formatted) and not value.is_moment:
        return value.value
    return value if value is None or isinstance(value, str | int) else as_text(value)


def check_output(path: Path, source: Path, overwrite: bool) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise SettingError(f"--out {path}: its name must end in one of {', '.join(_SUFFIXES)}")
    if path.exists() and source.exists() and path.samefile(source):
        raise SettingError(f"--out {path} is the input file: name another")
    if path.exists() and not (overwrite and path.is_file()):
        raise SettingError(f"--out {path} exists already: name another{', or add --overwrite' * path.is_file()}")


@contextmanager
def writing(path: Path, bank: Bank, checked: bool) -> Iterator[Write]:
    """A table has the bank's columns and then ours, which replace those of an earlier run."""
    fields, suffix = _CHECKED * checked + _SOLVED, path.suffix.lower()
    with replacing(path) as partial:
        if suffix == ".jsonl":
            with partial.open("w", encoding="utf-8", errors="backslashreplace") as file:
                yield lambda result: file.write(f"{json_line(result)}\n")
        elif suffix == ".xlsx" and bank.sheet and bank.grid and bank.grid.header:
            with _their_workbook(partial, bank, fields) as add:
                yield add
        else:
            theirs = [name for name in bank.names if name not in _ALL_OURS]
            header = [*theirs, *(_PREFIX + field for field in fields)]
            with _xlsx(partial, len(bank), len(header)) if suffix == ".xlsx" else _csv(partial, suffix) as write:
                write(header)
                yield lambda result: write([*map(result.row.cells.get, theirs), *_ours(result, fields)])


def _ours(result: Result, fields: tuple[str, ...]) -> list[Any]:
    solution = result.solution
    values = vars(solution) | {"steps": "; ".join(solution.steps) or None}
    values["parts"] = "; ".join(part.display or "?" for part in solution.parts) or None
    if result.check:
        values |= {"verdict": result.check.verdict, "verdict_reason": result.check.reason}
    return [values.get(field) for field in fields]


@contextmanager
def _csv(path: Path, suffix: str) -> Iterator[Callable[[list[Any]], object]]:
    """With the byte-order mark that Excel needs, and an apostrophe before whatever it would take for a formula."""

    def inert(cell: Any) -> str:
        if cell is None:
            return ""
        return f"'{text}" if _FORMULA.match(text := as_shown(cell)) else text

    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
        yield lambda cells: writer.writerow(map(inert, cells))


@contextmanager
def _xlsx(path: Path, rows: int, columns: int) -> Iterator[Callable[[list[Any]], object]]:
    from openpyxl import Workbook

    from hms_dgl.banks.splicing import splicing

    book, blank, numbers = Workbook(), io.BytesIO(), count(1)
    book.worksheets[0].title, book.worksheets[0].freeze_panes = "results", "A2"
    book.save(blank)
    with splicing(blank, "xl/worksheets/sheet1.xml", path, (rows + 1, columns), header=1) as put:
        yield lambda cells: put(next(numbers), dict(enumerate(cells, 1)))


@contextmanager
def _their_workbook(path: Path, bank: Bank, fields: tuple[str, ...]) -> Iterator[Write]:
    from hms_dgl.banks.splicing import splicing

    assert bank.sheet
    assert bank.grid
    assert bank.grid.header
    earlier = {name: column for column, name in enumerate(bank.grid.names, 1) if name in _ALL_OURS}
    names, free = [_PREFIX + field for field in fields], count(bank.grid.width + 1)
    columns = [earlier.get(name) or next(free) for name in names]
    header, stale = bank.grid.header[0], dict.fromkeys(earlier.values())
    waiting = [header]  # it is not always the first row

    def put_header_before(number: float) -> None:
        if waiting and header < number:
            put(waiting.pop(), stale | dict(zip(columns, names, strict=True)))

    def write(result: Result) -> None:
        put_header_before(result.row.number)
        put(result.row.number, stale | dict(zip(columns, _ours(result, fields), strict=True)))

    with splicing(bank.path, bank.sheet.part, path, (bank.last_row, next(free) - 1), header) as put:
        yield write
        put_header_before(math.inf)
