"""Write results as JSON Lines, CSV or xlsx. The file is whole, or is not there."""

import csv
import io
import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from hms_dgl.banks.bank import Bank
from hms_dgl.banks.cells import Percent, as_text
from hms_dgl.banks.results import Result
from hms_dgl.errors import DataError, SettingError
from hms_dgl.storage import replacing

Write = Callable[[Result], object]
_WriteCells = Callable[[Sequence[Any]], object]

_PREFIX = "hms_"  # the input has an "answer" of its own
_SOLVED = ("status", "answer", "exact", "expression", "steps", "confidence", "reason", "format_version")
_CHECKED = ("verdict", "verdict_reason")
_SUFFIXES = (".jsonl", ".csv", ".tsv", ".xlsx")
_FORMULA = re.compile(r"(?![-+]?\d*\.?\d+(?:%|/\d+)?\Z)\s*[-=+@＝＋－＠]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CELL_LENGTH = 32_767


def json_line(result: Result) -> str:
    return json.dumps(_as_json(result.to_dict()), ensure_ascii=False)


def _as_json(value: Any) -> Any:
    """A spreadsheet's dates, and the NaN that Python reads but JSON lacks."""
    if isinstance(value, dict):
        return {name: _as_json(one) for name, one in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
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
    """A sheet has the bank's columns and then ours, which replace those of an earlier run."""
    ours, suffix = _CHECKED * checked + _SOLVED, path.suffix.lower()
    theirs = [name for name in bank.names if name not in {_PREFIX + field for field in _CHECKED + _SOLVED}]

    def cells(result: Result) -> list[Any]:
        fields = result.to_dict() | {"steps": "; ".join(result.solution.steps)}
        return [*map(result.row.cells.get, theirs), *map(fields.get, ours)]

    with replacing(path) as partial:
        if suffix == ".jsonl":
            with partial.open("w", encoding="utf-8", errors="backslashreplace") as file:
                yield lambda result: file.write(f"{json_line(result)}\n")
            return
        sheet: AbstractContextManager[_WriteCells] = _xlsx(partial) if suffix == ".xlsx" else _csv(partial, suffix)
        with sheet as write:
            write([*theirs, *(_PREFIX + field for field in ours)])
            yield lambda result: write(cells(result))


def _flat(cell: Any) -> Any:
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, dict | list) else cell


@contextmanager
def _csv(path: Path, suffix: str) -> Iterator[_WriteCells]:
    """With the byte-order mark that Excel needs, and an apostrophe before whatever it would take for a formula."""

    def inert(cell: Any) -> str:
        text = repr(cell) if type(cell) is float else as_text(_flat(cell))
        return f"'{text}" if isinstance(cell, str) and _FORMULA.match(text) else text

    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
        yield lambda cells: writer.writerow(map(inert, cells))


@contextmanager
def _xlsx(path: Path) -> Iterator[_WriteCells]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("results")
    sheet.freeze_panes = "A2"

    def cell_of(value: Any) -> Any:
        if isinstance(value := _flat(value), str):
            if len(value) > _CELL_LENGTH:
                raise DataError(f"a cell of {len(value):,} characters does not fit in xlsx: write CSV or JSON Lines")
            cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", value))
            cell.data_type = "s"  # never a formula
            return cell
        if isinstance(value, Percent):
            cell = WriteOnlyCell(sheet, float(value))
            cell.number_format = "0%" if round(100 * value, 9).is_integer() else "0.0#%"
            return cell
        return str(value) if isinstance(value, int) and abs(value) >= 10**15 else value  # Excel keeps 15 digits

    content = io.BytesIO()  # openpyxl would leave its archive open on a full disk
    try:
        yield lambda cells: sheet.append(list(map(cell_of, cells)))
    finally:
        book.save(content)  # which also removes its temporary files
    path.write_bytes(content.getbuffer())
