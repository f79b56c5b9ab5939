"""Find each data file, or download it, and check it."""

import sys
from collections.abc import Sequence
from pathlib import Path

from hms_dgl.errors import DataError
from hms_dgl.storage import sha256_of
from preprocess.options import DataOptions
from preprocess.sources import SOURCES

_TIMEOUT_SECONDS = 15


def fetch(names: Sequence[str], options: DataOptions) -> list[Path]:
    """A file in the user's data folder is never replaced. Our own copy is, if it is damaged."""
    paths = []
    for name in names:
        given, kept = options.data_dir and options.data_dir / name, options.cache_dir / "data" / name
        if given and given.is_file():
            if not _is_intact(given, name):
                raise DataError(f"{given} has the wrong checksum: replace it with {_address(name, options)}")
            paths.append(given)
        else:
            paths.append(kept)
    missing = {name: path for name, path in zip(names, paths, strict=True) if not _is_intact(path, name)}
    for name, path in list(missing.items()):
        try:
            _download(name, path, options)
        except OSError as error:  # which the errors of requests are
            folder = options.data_dir or options.cache_dir / "data"
            steps = "; ".join(f"{_address(other, options)} as {folder / other}" for other in missing)
            raise DataError(f"cannot download ({_cause(error)}). Give a --mirror, or save {steps}") from error
        del missing[name]
    return paths


def is_present(name: str, options: DataOptions) -> bool:
    return any(folder and (folder / name).is_file() for folder in (options.data_dir, options.cache_dir / "data"))


def _is_intact(path: Path, name: str) -> bool:
    return path.is_file() and sha256_of(path) == SOURCES[name].sha256


def _address(name: str, options: DataOptions) -> str:
    return f"{options.mirror.rstrip('/')}/{name}" if options.mirror else SOURCES[name].url


def _cause(error: OSError) -> str:
    response = getattr(error, "response", None)
    return error.strerror or type(error).__name__ if response is None else f"HTTP {response.status_code}"


def _download(name: str, path: Path, options: DataOptions) -> None:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    address = _address(name, options)
    print(f"Downloading {address}", file=sys.stderr)
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=_TIMEOUT_SECONDS)
    try:
        pooch.retrieve(address, SOURCES[name].sha256, fname=path.name, path=path.parent, downloader=downloader)
    except OSError:
        raise
    except ValueError as error:
        raise DataError(f"{address} has the wrong checksum: try again, or give another --mirror") from error
