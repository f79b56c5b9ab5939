"""The lower layers, which never train. Their outputs for a data set are computed once and memory-mapped."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from hms_dgl.errors import StorageError
from hms_dgl.ops.arithmetic import current_pass
from hms_dgl.ops.transfer import to_device
from hms_dgl.pretrained.checkpoint import Checkpoint
from hms_dgl.pretrained.layer import Layer
from hms_dgl.pretrained.pieces import Window, grid_of
from hms_dgl.storage import cache_lock, read_json, replacing, sha256_of, write_json

FORMAT_VERSION = 1
_SHARD_SIZE = 500
_BATCH_SIZE = 16


class FrozenLayers:
    """Not a module, so that its weights stay out of the optimiser, the resume point and the saved model."""

    def __init__(self, checkpoint: Checkpoint, count: int) -> None:
        network = checkpoint.network
        self.digest = checkpoint.digest()
        self._embeddings, self._padding = network.embeddings, checkpoint.tokenizer.pad_token_id
        self._layers = nn.ModuleList(Layer(layer, network.config) for layer in network.encoder.layer[:count]).eval()
        self._cached: dict[Window, np.ndarray] = {}

    def cached(self, windows: Sequence[Window]) -> list[np.ndarray | None]:
        return [self._cached.get(window) for window in windows]

    @torch.no_grad()
    def compute(self, windows: Sequence[Window], device: torch.device) -> list[Tensor]:
        """Each window's (pieces, width), rounded to float16 as in the cache."""
        embeddings, layers = self._embeddings.to(device), self._layers.to(device)
        order = sorted(range(len(windows)), key=lambda index: len(windows[index]))
        states: dict[int, Tensor] = {}
        for start in range(0, len(order), _BATCH_SIZE):
            chosen = order[start : start + _BATCH_SIZE]
            batch = [windows[index] for index in chosen]
            table = torch.tensor([window + (self._padding,) * (len(batch[-1]) - len(window)) for window in batch])
            table, grid = to_device((table, grid_of(batch)), device)
            pieces = grid.flat(embeddings(input_ids=table))
            for layer in layers:
                pieces = layer(grid, pieces)
            states.update(zip(chosen, pieces.half().split([len(window) for window in batch]), strict=True))
        return [states[index] for index in range(len(windows))]

    def fill_cache(self, windows: Sequence[Window], folder: Path, device: torch.device) -> None:
        """An interrupted job keeps the shards that it finished."""
        for path, shard in tqdm(self._shards(windows, folder), "Frozen layers", unit=" shards", delay=5):
            with cache_lock(folder, path.stem):
                if not _is_sound(path):
                    with replacing(path) as partial:
                        np.save(partial, torch.cat(self.compute(shard, device)).cpu().numpy())
                    write_json(path.with_suffix(".json"), FORMAT_VERSION, {"sha256": sha256_of(path)})
            self._map(path, shard)

    def read_cache(self, windows: Sequence[Window], folder: Path) -> None:
        for path, shard in self._shards(windows, folder):
            if _is_sound(path):
                self._map(path, shard)

    def _shards(self, windows: Sequence[Window], folder: Path) -> list[tuple[Path, list[Window]]]:
        """A shard is named by all that it was made from."""
        distinct = list(dict.fromkeys(windows))
        recipe = FORMAT_VERSION, self.digest, len(self._layers), current_pass().arithmetic.dtype
        shards = (distinct[start : start + _SHARD_SIZE] for start in range(0, len(distinct), _SHARD_SIZE))
        named = ((hashlib.sha256(repr((recipe, shard)).encode()).hexdigest()[:20], shard) for shard in shards)
        return [(folder / f"{name}.npy", shard) for name, shard in named]

    def _map(self, path: Path, shard: Sequence[Window]) -> None:
        ends = np.cumsum([len(window) for window in shard])
        self._cached.update(zip(shard, np.split(np.asarray(np.load(path, mmap_mode="r")), ends[:-1]), strict=True))


def _is_sound(path: Path) -> bool:
    try:
        return read_json(path.with_suffix(".json"), FORMAT_VERSION).get("sha256") == sha256_of(path)
    except (StorageError, FileNotFoundError):
        return False
