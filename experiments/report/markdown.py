"""Tables in Markdown, and the marked places in the docs that they fill."""

import re
from collections.abc import Iterable, Mapping, Sequence

_PLACE = re.compile(r"(<!-- report: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Empty if there is no row."""
    lines = [["" if cell is None else str(cell) for cell in row] for row in rows]
    if not lines:
        return ""
    return "".join(f"| {' | '.join(line)} |\n" for line in [heading, ["---"] * len(heading), *lines])


def filled(page: str, tables: Mapping[str, str]) -> str:
    """A place whose table is empty keeps what it has."""
    return _PLACE.sub(lambda place: place[1] + own + place[3] if (own := tables[place[2]]) else place[0], page)
