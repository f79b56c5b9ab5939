"""Copy a workbook with cells put into one sheet. All else is kept byte for byte: charts, pictures, formulas' values.

A library that loads a workbook and saves it again drops whatever it does not know.
"""

import math
import re
import shutil
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import IO, Any, TextIO

from openpyxl.utils import column_index_from_string, get_column_letter

from hms_dgl.banks.cells import as_shown
from hms_dgl.banks.workbook import naming_damage
from hms_dgl.errors import DataError

Put = Callable[[int, Mapping[int, Any]], None]  # a row's number, and its cells by their columns' numbers

MAX_ROWS, MAX_COLUMNS = 2**20, 2**14
_CELL_LENGTH = 32_767
_STRETCH = 2**18

_DATA = re.compile(r"<(\w+:|)sheetData\s*(/?)>")
_ROW_OR_END = re.compile(r"<(?:\w+:)?row\b([^>]*?)(?:/>|(?<!/)>(.*?)</(?:\w+:)?row>)|</(?:\w+:)?sheetData>", re.DOTALL)
_CELL = re.compile(r"<(?:\w+:)?c\b([^>]*?)(?:/>|>.*?</(?:\w+:)?c>)", re.DOTALL)
_PLACE = re.compile(r"""\sr=["']([A-Z]*)(\d+)""")
_STYLE = re.compile(r"""\ss=["']\d+["']""")
_SPANS = re.compile(r"""\sspans=["'][^"']*["']""")
_EXTENT = re.compile(r"""(?<=dimension ref=["'])[A-Z\d:]*?(\d+)(?=["'])""")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_MACROS = re.compile(rb"<(?:Override|Relationship) [^>]*vbaProject[^>]*>")
_OTHER_KINDS = re.compile(rb"ms-excel\.\w+\.macroEnabled\.main|openxmlformats-officedocument[.\w]+template\.main")


@contextmanager
def splicing(source: Path | IO[bytes], part: str, path: Path, extent: tuple[int, int], header: int) -> Iterator[Put]:
    """Rows are put in rising order, within `extent`, the last row and column. The header's cells take its style."""
    if extent[0] > MAX_ROWS or extent[1] > MAX_COLUMNS:
        raise DataError(f"xlsx holds {MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns at most: write CSV or JSON Lines")
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        with naming_damage(source):
            _copy_all_but(part, old, new)
        is_huge = extent[0] * extent[1] > 10**7  # some programs refuse Zip64, so it is kept for what may pass 2 GB
        with (
            TextIOWrapper(old.open(part), "utf-8", newline="") as before,
            TextIOWrapper(new.open(part, "w", force_zip64=is_huge), "utf-8", newline="") as after,
        ):
            sheet = _Sheet(before, after, extent, header)
            yield sheet.put
            sheet.finish()


def _copy_all_but(part: str, old: zipfile.ZipFile, new: zipfile.ZipFile) -> None:
    for name in old.namelist():
        if name == "[Content_Types].xml" or name.endswith("workbook.xml.rels"):  # an xlsx has no macros
            plain = _OTHER_KINDS.sub(b"openxmlformats-officedocument.spreadsheetml.sheet.main", old.read(name))
            new.writestr(name, _MACROS.sub(b"", plain))
        elif name != part and "vbaProject" not in name:
            with old.open(name) as original, new.open(name, "w") as copy:
                shutil.copyfileobj(original, copy)


class _Sheet:
    def __init__(self, before: TextIO, after: TextIO, extent: tuple[int, int], header: int) -> None:
        self._before, self._after, self._header = before, after, header
        self._text, self._at, self._number = "", 0, 0
        data = self._find(_DATA)
        self._prefix = data[1]
        last = get_column_letter(extent[1])
        start = _EXTENT.sub(lambda old: f"A1:{last}{max(int(old[1]), extent[0])}", self._text[: data.start()], count=1)
        after.write(f"{start}<{self._prefix}sheetData>")
        self._text, self._at = f"</{self._prefix}sheetData>" * bool(data[2]) + self._text[data.end() :], 0
        self._advance()

    def put(self, number: int, cells: Mapping[int, Any]) -> None:
        self._copy_up_to(number)
        attributes, content = f' r="{number}"', ""
        if self._number == number:
            attributes, content = _SPANS.sub("", self._row[1]), self._row[2] or ""
            self._advance()
        row, column, style = {}, 0, ""
        for cell in _CELL.finditer(content):
            column = column_index_from_string(place[1]) if (place := _PLACE.search(cell[1])) else column + 1
            row[column] = cell[0]
            if number == self._header and not cell[0].endswith("/>"):
                style = "".join(_STYLE.findall(cell[1]))
        for column, value in cells.items():
            row[column] = "" if value is None else self._cell(f' r="{get_column_letter(column)}{number}"{style}', value)
        content = "".join([row[column] for column in sorted(row)])
        self._after.write(f"<{self._prefix}row{attributes}>{content}</{self._prefix}row>")

    def finish(self) -> None:
        self._copy_up_to(MAX_ROWS + 1)
        self._after.write(self._text[self._row.start() :])
        shutil.copyfileobj(self._before, self._after)

    def _cell(self, attributes: str, value: Any) -> str:
        """Text is never a formula. A number of over 15 digits is text too, since Excel would round it."""
        x = self._prefix
        if (type(value) is int and abs(value) < 10**15) or (type(value) is float and math.isfinite(value)):
            return f"<{x}c{attributes}><{x}v>{value!r}</{x}v></{x}c>"
        if type(value) is bool:
            return f'<{x}c{attributes} t="b"><{x}v>{value:d}</{x}v></{x}c>'
        if len(text := as_shown(value)) > _CELL_LENGTH:
            raise DataError(f"a cell of {len(text):,} characters does not fit in xlsx: write CSV or JSON Lines")
        text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        text = _NOT_IN_XML.sub(lambda odd: f"_x{ord(odd[0]):04X}_", text)
        return f'<{x}c{attributes} t="inlineStr"><{x}is><{x}t xml:space="preserve">{text}</{x}t></{x}is></{x}c>'

    def _copy_up_to(self, number: int) -> None:
        while self._number < number:
            self._after.write(self._row[0])
            self._advance()

    def _advance(self) -> None:
        """To the old sheet's next row, or to the end of its rows."""
        self._row = self._find(_ROW_OR_END)
        if self._row[1] is None:
            self._number = MAX_ROWS + 1
        else:
            self._number = int(place[2]) if (place := _PLACE.search(self._row[1])) else self._number + 1

    def _find(self, pattern: re.Pattern[str]) -> re.Match[str]:
        while not (found := pattern.search(self._text, self._at)):
            if not (more := self._before.read(max(_STRETCH, len(self._text) - self._at))):
                raise DataError("the workbook's sheet is damaged: save it again, or write CSV")
            self._text, self._at = self._text[self._at :] + more, 0
        self._at = found.end()
        return found
