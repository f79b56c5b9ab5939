"""The cache of generated questions. An interrupted job keeps the shards that it finished."""

import hashlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from tqdm import tqdm

from hms_dgl.errors import DataError, StorageError
from hms_dgl.mathematics.questions import Pair
from hms_dgl.storage import cache_lock, read_json, write_json
from hms_dgl.workers import in_parallel
from preprocess.mathematics.drawing import Order, draw

FORMAT_VERSION = 1
SHARD_SIZE = 1000
_LIBRARIES = ("mathematics-dataset", "sympy", "numpy")


@dataclass(frozen=True)
class Generated:
    """A shard records the libraries that drew it, since others may draw other questions from its seed."""

    folder: Path
    counts: dict[str, int]  # for each split, of each module

    def prepare(self, wanted: Sequence[tuple[str, str]], workers: int) -> None:
        """Draw what is missing or damaged of these modules and splits."""
        with cache_lock(self.folder):
            missing = [order for pair in wanted for order in self._orders(*pair) if self._shard(order) is None]
            if not missing:
                return
            libraries = _versions()
            with tqdm(total=sum(order.count for order in missing), desc="Generating", unit=" questions") as progress:
                for order, (pairs, failures) in zip(missing, in_parallel(draw, missing, workers), strict=True):
                    content = {"libraries": libraries, "failures": failures, "sha256": _digest(pairs)}
                    write_json(self._path(order), FORMAT_VERSION, content | {"pairs": pairs})
                    if failures:
                        progress.write(f"{order.module}: {failures} draws failed, and were drawn again", sys.stderr)
                    progress.update(order.count)

    def pairs(self, module: str, split: str) -> list[Pair]:
        shards = [self._shard(order) for order in self._orders(module, split)]
        if None in shards:
            raise StorageError(f"{self.folder / module} changed while it was read: run again")
        return [pair for shard in shards for pair in shard or ()]

    def _orders(self, module: str, split: str) -> list[Order]:
        starts = range(0, self.counts[split], SHARD_SIZE)
        return [Order(module, split, at // SHARD_SIZE, min(SHARD_SIZE, self.counts[split] - at)) for at in starts]

    def _path(self, order: Order) -> Path:
        return self.folder / order.module / f"{order.split}-{order.shard}-{order.count}.json"

    def _shard(self, order: Order) -> list[Pair] | None:
        try:
            content = read_json(self._path(order), FORMAT_VERSION)
            pairs = [(question, answer) for question, answer in content["pairs"]]
        except (StorageError, KeyError, TypeError, ValueError):
            return None
        return pairs if content.get("sha256") == _digest(pairs) else None


def _digest(pairs: list[Pair]) -> str:
    return hashlib.sha256(repr(pairs).encode()).hexdigest()


def _versions() -> dict[str, str]:
    try:
        return {name: metadata.version(name) for name in _LIBRARIES}
    except metadata.PackageNotFoundError:
        raise DataError("this needs DeepMind's generator: pip install mathematics-dataset==1.0.1") from None
