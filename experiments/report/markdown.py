"""Tables in Markdown, and the marked places in the docs that they fill."""

import re
from collections.abc import Iterable, Mapping, Sequence

from hms_dgl.settings import unknown

_PLACE = re.compile(r"(<!-- report: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Empty if there is no row."""
    lines = [["" if cell is None else " ".join(str(cell).replace("|", "\\|").split()) for cell in row] for row in rows]
    if not lines:
        return ""
    return "".join(f"| {' | '.join(line)} |\n" for line in [heading, ["---"] * len(heading), *lines])


def without_empty_columns(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> tuple[list[str], list[list[str]]]:
    kept = [column for column in range(len(heading)) if any(row[column] for row in rows)]
    return [heading[column] for column in kept], [[row[column] for column in kept] for row in rows]


def filled(page: str, tables: Mapping[str, str]) -> str:
    """A place whose table is empty keeps what it has."""
    for place in _PLACE.finditer(page):
        if place[2] not in tables:
            raise unknown("table", place[2], list(tables))
    return _PLACE.sub(lambda place: place[1] + own + place[3] if (own := tables[place[2]]) else place[0], page)
