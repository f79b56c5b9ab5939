"""Read an xlsx workbook's cells with their number formats, a row at a time.

openpyxl takes several times as long, and stops at a style that it does not expect or at Strict Open XML.
"""

import math
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, iterparse, parse

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import column_index_from_string

from hms_dgl.banks.cells import Formula
from hms_dgl.banks.formats import Formatted, has_date
from hms_dgl.errors import DataError
from hms_dgl.text.reasons import Reason

_DAMAGE = (zipfile.BadZipFile, zlib.error, ParseError, EOFError, LookupError, ValueError, RuntimeError)
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_DAYS_TO_1904 = 1462
# These differ by the reader's country, so they are shown in a form that all can read.
_LOCAL_FORMATS = (
    dict.fromkeys([14, *range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd")
    | dict.fromkeys([32, 34, 55], "h:mm")
    | dict.fromkeys([33, 35, 56], "h:mm:ss")
    | {22: "yyyy-mm-dd h:mm"}
)


@dataclass(frozen=True)
class Sheet:
    name: str
    part: str  # its file in the archive
    is_visible: bool


@contextmanager
def opened(path: Path) -> Iterator["Workbook"]:
    with naming_damage(path), zipfile.ZipFile(path) as archive:
        yield Workbook(archive)


@contextmanager
def naming_damage(origin: object) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise DataError(Reason("file_damaged", file=str(origin))) from error


class Workbook:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        main = dict(self._links("").values())["officeDocument"]
        book, links = self._root(main), self._links(main)
        self._parts = dict(links.values())
        self._is_1904 = any(one.get("date1904") in ("1", "true") for one in book.iterfind("{*}workbookPr"))
        self.sheets = [
            Sheet(sheet.attrib["name"], links[link][1], sheet.get("state", "visible") == "visible")
            for sheet in book.iterfind("{*}sheets/{*}sheet")
            for attribute, link in sheet.items()
            if attribute.endswith("}id") and links[link][0] == "worksheet"
        ]

    def rows(self, sheet: Sheet) -> Iterator[tuple[int, list[Any]]]:
        """Each row's number, and its cells up to the last that holds anything."""
        number = 0
        for row in self._elements(sheet.part, "sheetData", "row"):
            number, column, space = int(row.get("r") or number + 1), 0, row.tag.removesuffix("row")
            cells: list[Any] = []
            for cell in row:
                place = cell.get("r")
                column = column_index_from_string(place.rstrip("0123456789")) if place else column + 1
                if len(cell) and (value := self._value(cell, space)) is not None:
                    cells += [None] * (column - len(cells))
                    cells[column - 1] = value
            yield number, cells

    def _value(self, cell: Element, space: str) -> Any:
        kind, text = cell.get("t", "n"), cell.findtext(f"{space}v")
        if kind == "inlineStr":
            return "".join(_rich_text(inline, space) for inline in cell.findall(f"{space}is"))
        if not text:
            formula = cell.findtext(f"{space}f")
            return None if formula is None or (kind == "str" and text == "") else Formula(f"={formula}")
        if kind == "s":
            return self._strings[int(text)]
        if kind == "b":
            return text in ("1", "true")
        if kind != "n" or not math.isfinite(number := float(text)):
            return _unescaped(text)
        value = int(Decimal(text)) if number.is_integer() and abs(number) < 1e20 else number
        if not (code := self._formats.get(cell.get("s", "0"))):
            return value
        return Formatted(value + _DAYS_TO_1904 * (self._is_1904 and has_date(code)), code)

    @cached_property
    def _strings(self) -> list[str]:
        strings = self._elements(self._parts["sharedStrings"], "sst", "si")
        return [_rich_text(string, string.tag.removesuffix("si")) for string in strings]

    @cached_property
    def _formats(self) -> dict[str, str]:
        """The number format of each style that has one."""
        if self._parts.get("styles") not in self._archive.namelist():
            return {}
        styles = self._root(self._parts["styles"])
        own = {int(one.attrib["numFmtId"]): one.get("formatCode") for one in styles.iterfind("{*}numFmts/*")}
        known = {**BUILTIN_FORMATS, **_LOCAL_FORMATS, **own}
        codes = (known.get(int(style.get("numFmtId", 0))) for style in styles.iterfind("{*}cellXfs/*"))
        return {str(at): code for at, code in enumerate(codes) if code and code.lower() not in ("general", "@")}

    def _root(self, part: str) -> Element:
        with self._archive.open(part) as file:
            return parse(file).getroot()

    def _elements(self, part: str, parent_name: str, name: str) -> Iterator[Element]:
        """Each is forgotten once it has been used."""
        with self._archive.open(part) as file:
            events = iterparse(file, ("start", "end"))
            parent = next((element for _, element in events if element.tag.endswith(f"}}{parent_name}")), Element(""))
            tag = parent.tag.removesuffix(parent_name) + name
            for event, element in events:
                if event == "end" and element.tag == tag:
                    yield element
                    parent.clear()

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that this one refers to, by the link's id."""
        folder, name = posixpath.split(part)
        return {
            link.attrib["Id"]: (
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
            )
            for link in self._root(posixpath.join(folder, "_rels", f"{name}.rels"))
        }


def _rich_text(string: Element, space: str) -> str:
    """A raised 2 after a 5 is a power, and must not make 52."""
    text = string.findtext(f"{space}t") or ""
    for run in string.findall(f"{space}r"):
        piece = run.findtext(f"{space}t") or ""
        is_power = piece[:1].isdecimal() and run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None
        text += "^" * is_power + piece
    return _unescaped(text)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text
