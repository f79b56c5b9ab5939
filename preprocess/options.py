"""The flags that say where data lives and how it is parsed, shared by every command that loads a data set."""

import argparse
import os
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from hms_dgl.banks.columns import Columns
from hms_dgl.parsers.choice import CHOICES

_HELD_OUT = ("validation", "test")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


@dataclass(frozen=True)
class DataOptions:
    cache_dir: Path
    data_dir: Path | None = None
    mirror: str = ""
    parser: str = "auto"
    workers: int = field(default_factory=core_count)
    columns: Columns = field(default_factory=Columns)
    held_out: dict[str, Path] = field(default_factory=dict)  # the user's own files, by split

    @staticmethod
    def add_arguments(command: argparse.ArgumentParser, parser: str = "auto") -> None:
        group, environment = command.add_argument_group("data"), os.environ
        group.add_argument("--parser", default=parser, help=CHOICES)
        group.add_argument(
            "--data-dir",
            type=Path,
            default=environment.get("HMS_DATA_DIR") or None,
            help="look here for data files before downloading (HMS_DATA_DIR)",
        )
        group.add_argument(
            "--cache-dir",
            type=Path,
            default=environment.get("HMS_CACHE_DIR") or platformdirs.user_cache_path("hms-dgl"),
            help="where downloads and graphs are kept (HMS_CACHE_DIR)",
        )
        group.add_argument(
            "--mirror",
            default=environment.get("HMS_MIRROR", ""),
            help="download from this address, laid out like the data folder (HMS_MIRROR)",
        )
        group.add_argument("--workers", type=positive, default=core_count(), help="processes that parse")
        for split in _HELD_OUT:
            group.add_argument(
                f"--{split}", type=Path, metavar="FILE", help=f"with a file of your own, its {split} split"
            )
        Columns.add_arguments(command)

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> "DataOptions":
        return cls(
            arguments.cache_dir,
            arguments.data_dir,
            arguments.mirror,
            arguments.parser,
            arguments.workers,
            Columns.from_arguments(arguments),
            {split: path for split in _HELD_OUT if (path := getattr(arguments, split))},
        )
