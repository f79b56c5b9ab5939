"""The flag --seeds."""

import argparse
from typing import Any

from hms_dgl.errors import SettingError

_MOST_SEEDS = 1000


def add_seeds(command: Any, default: list[str]) -> None:
    meaning = "how many, counting from 0; or two or more to name them"
    command.add_argument("--seeds", nargs="+", default=default, metavar="N", help=meaning)


def seeds_of(arguments: argparse.Namespace) -> list[int]:
    words = [part for word in arguments.seeds for part in word.replace(",", " ").split()] or [str(arguments.seed)]
    for word in words:
        if not (word.isdecimal() and int(word) < 2**32):
            raise SettingError(f"seed {word}: choose from 0 to {2**32 - 1}")
    if len(words) > 1 or not arguments.seeds:
        return list(dict.fromkeys(map(int, words)))
    if not 1 <= int(words[0]) <= _MOST_SEEDS:
        raise SettingError(f"--seeds {words[0]}: one number says how many, from 1 to {_MOST_SEEDS}")
    return list(range(int(words[0])))
