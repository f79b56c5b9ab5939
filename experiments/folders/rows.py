"""Files of JSON Lines, one dataclass to a line."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from hms_dgl.errors import StorageError
from hms_dgl.storage import parse_json, write_bytes

FORMAT_VERSION = 1

Row = TypeVar("Row")


def write_rows(path: Path, rows: Sequence[Any]) -> None:
    lines = (json.dumps({"format_version": FORMAT_VERSION, **asdict(row)}, ensure_ascii=False) for row in rows)
    write_bytes(path, "".join(f"{line}\n" for line in lines).encode())


def read_rows(path: Path, kind: type[Row], count: int = 0) -> list[Row]:
    """With `count`, a file that lost whole lines is noticed."""
    lines = [parse_json(line, FORMAT_VERSION, path) for line in path.read_bytes().splitlines() if line.strip()]
    if len(lines) < max(1, count):
        raise StorageError(f"{path} is cut short: delete it, and repeat the run's command")
    try:
        return [kind(**{name: line[name] for name in kind.__annotations__}) for line in lines]
    except KeyError as error:
        raise StorageError(f"{path} is damaged: a row has no {error}") from error
