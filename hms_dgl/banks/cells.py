"""A cell's content as text."""

import html
import json
import re
from dataclasses import dataclass, field
from typing import Any

from hms_dgl.banks.formats import Formatted
from hms_dgl.text.reasons import Reason

_ANY_MARKUP = re.compile(r"[<&]|\*\*|_x")
_TAG = re.compile(
    r"(?is)<!--(?:(?!<!--).)*?-->|<(script|style)\b.*?</\1>|</?(?:a|b|i|u|s|p|em|br|hr|h\d|div|span|font|strong|sub|sup|li|ul|ol|mark"
    r"|small|big|code|pre|table|tbody|thead|tr|td|th|html|body|o:p|nobr|math|mrow|m[nio]|mtext)(?:\s[^<>]*)?/?>"
)
_MEANINGFUL = [
    (re.compile(r"(?i)<img\b[^<>]*>"), " [image] "),  # so that the solver refuses it
    (re.compile(r"(?i)<sup>(\d+)</sup>\s*(?:/|⁄|&frasl;)\s*<sub>(\d+)</sub>"), r"(\1/\2)"),
    (re.compile(r"(?i)<mfrac>\s*<mn>(\d+)</mn>\s*<mn>(\d+)</mn>\s*</mfrac>"), r"(\1/\2)"),
    (re.compile(r"(?i)<sup>(\d+)</sup>"), r"^\1"),
    (re.compile(r"(?i)<u>(?:\s|&nbsp;)*</u>"), "____"),
    (re.compile(r"(?i)<br\s*/?>|</(?:p|div|li|tr|td|h\d)>|_x000D_"), "\n"),
    (re.compile(r"(?<![\w*)])\*\*(?=\S)(.{1,300}?)(?<=\S)\*\*(?![\d(])"), r"\1"),
]


class Formula(str):
    """A spreadsheet's formula that was saved without its value."""


@dataclass(frozen=True)
class RawRow:
    number: int  # the line or the sheet's row; in a JSON array, the place
    cells: dict[str, Any] = field(default_factory=dict)
    fault: Reason | None = None  # why it cannot be read


def as_text(cell: Any) -> str:
    """What the cell means, with all its digits."""
    match cell:
        case None | Formula():
            return ""
        case str():
            return cell
        case float():
            return f"{cell:.15g}"
        case Formatted():
            return cell.meaning()
        case [only]:  # MAWPS has lists of equations and of solutions
            return as_text(only)
    return str(cell)


def as_shown(cell: Any) -> str:
    """What a person sees of the cell."""
    match cell:
        case str():
            return cell
        case Formatted():
            return cell.shown()
        case bool():
            return str(cell).upper()
        case float():
            return repr(cell)
        case dict() | list():
            return json.dumps(cell, ensure_ascii=False)
    return as_text(cell)


def without_markup(text: str) -> str:
    """Only HTML's own tags go, so `3 < x and x > 1` stays."""
    if not _ANY_MARKUP.search(text):
        return text.strip()
    for pattern, replacement in _MEANINGFUL:
        text = pattern.sub(replacement, text)
    return html.unescape(_TAG.sub("", text)).strip()
