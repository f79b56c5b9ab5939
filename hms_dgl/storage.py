"""Files that are whole or absent, and that say which format they have."""

import errno
import hashlib
import json
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hms_dgl.errors import StorageError

_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES)
_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_LIST_ITEM = re.compile(r'\n +("(?:[^"\\]|\\.)*"|[-+\d.e]+)(?=,?\n)')
_LIST_END = re.compile(r"(?<!})\n +]")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name, which becomes `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{path.name}")
    try:
        with _unwinding_when_stopped():
            yield partial
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        if error.errno not in _CANNOT_WRITE or error.filename not in (None, str(partial)):
            raise
        raise StorageError(f"cannot write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):  # there may be none, and a read-only disk refuses even to look
            partial.unlink()


@contextmanager
def _unwinding_when_stopped() -> Iterator[None]:
    """By default these signals end Python at once, and no `finally` runs."""
    is_main = threading.current_thread() is threading.main_thread()
    stops = [stop for stop in _STOPS if is_main and signal.getsignal(stop) == signal.SIG_DFL]
    for stop in stops:
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for stop in stops:
            signal.signal(stop, signal.SIG_DFL)


@contextmanager
def cache_lock(folder: Path, name: str = "") -> Iterator[None]:
    """Wait for other jobs that write this part of a cache. A read-only one is read with no lock."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        yield
        return
    lock = FileLock(folder / f"{name}.lock")
    try:
        held = lock.acquire(timeout=5)
    except Timeout:
        print(f"Waiting for another job that is writing {folder}", file=sys.stderr)
        held = lock.acquire()
    with held:
        yield


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_json(path: Path, version: int, content: dict[str, Any]) -> None:
    """Indented, but with each list of plain values on one line."""
    text = json.dumps({"format_version": version, **content}, ensure_ascii=False, indent=1)
    text = _LIST_END.sub("]", _LIST_ITEM.sub(r"\1", text))
    write_bytes(path, f"{text}\n".encode())


def parse_json(text: str | bytes, version: int, origin: Path) -> dict[str, Any]:
    """Read a JSON object whose format version is `version` or earlier."""
    try:
        content: dict[str, Any] = json.loads(text)
        later = content["format_version"] > version
    except (ValueError, KeyError, TypeError) as error:
        raise StorageError(f"{origin} is damaged: it is not JSON with a format version") from error
    if later:
        raise StorageError(
            f"{origin} has format {content['format_version']} and this release reads up to {version}: upgrade hms-dgl"
        )
    return content


def read_json(path: Path, version: int) -> dict[str, Any]:
    if not path.is_file():
        raise StorageError(f"{path} is missing")
    return parse_json(path.read_bytes(), version, path)
