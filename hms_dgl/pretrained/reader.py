"""A vector for each word: frozen layers, tuned layers, the mean of the word's pieces, and a projection."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from hms_dgl.errors import SettingError
from hms_dgl.networks.hms_settings import HmsSettings
from hms_dgl.ops.attention import attend
from hms_dgl.ops.dropout import Dropout
from hms_dgl.ops.grid import Grid
from hms_dgl.ops.linear import Linear
from hms_dgl.ops.transfer import as_tensors
from hms_dgl.pretrained.checkpoint import Checkpoint
from hms_dgl.pretrained.frozen import FrozenLayers
from hms_dgl.pretrained.layer import Layer
from hms_dgl.pretrained.pieces import Splitter, Window, grid_of
from hms_dgl.problems.edges import Edges
from hms_dgl.problems.indices import Runs, inverse
from hms_dgl.problems.table import GraphTable

_SAMPLE_SIZE = 64  # problems, which give each dimension some two thousand values


@dataclass(frozen=True)
class Pieces:
    cached: Tensor  # (pieces, width) the frozen layers' output for the windows that the cache has
    uncached: list[Window] = field(metadata={"host": True})
    order: Tensor  # (pieces,) each piece among the cached, followed by the uncached
    grid: Grid
    words: Edges  # piece -> word
    # The uncached windows' states, which the first member of an ensemble computes for all.
    computed: list[Tensor] = field(default_factory=list, metadata={"host": True})


class PretrainedReader(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, settings: HmsSettings) -> None:
        """Layers above the frozen and the tuned are left out."""
        super().__init__()
        name = settings.pretrained
        checkpoint = Checkpoint.load(name)
        config = checkpoint.network.config
        frozen_layers = config.num_hidden_layers * 2 // 3 if settings.frozen_layers is None else settings.frozen_layers
        depth = frozen_layers + settings.tuned_layers
        if depth > config.num_hidden_layers:
            raise SettingError(
                f"frozen_layers and tuned_layers make {depth}, and {name} has {config.num_hidden_layers}"
            )
        self.splitter = Splitter(checkpoint.tokenizer, checkpoint.window)
        self.frozen = FrozenLayers(checkpoint, frozen_layers)
        self.tuned = nn.ModuleList(Layer(one, config) for one in checkpoint.network.encoder.layer[frozen_layers:depth])
        self.register_buffer("mean", torch.zeros(config.hidden_size))
        self.register_buffer("deviation", torch.ones(config.hidden_size))
        self.dropout = Dropout(settings.dropout)
        # Its outputs start about as large as the embeddings that they join.
        self.projection = Linear(config.hidden_size, settings.pretrained_width, fan_in=8 * config.hidden_size)

    def fill_cache(self, graphs: GraphTable, folder: Path) -> None:
        self.frozen.fill_cache(self.splitter.windows(graphs)[0], folder, self.mean.device)

    def read_cache(self, graphs: GraphTable, folder: Path) -> None:
        self.frozen.read_cache(self.splitter.windows(graphs)[0], folder)

    @torch.no_grad()
    def standardise(self, graphs: GraphTable) -> None:
        """A few of BERT's dimensions are far larger than the rest."""
        self.eval()
        sample = graphs.select(np.random.default_rng(0).permutation(len(graphs))[:_SAMPLE_SIZE])
        self.deviation, self.mean = torch.std_mean(self.word_states(self.pieces(sample)), dim=0, correction=0)
        self.deviation += 1e-3

    def pieces(self, graphs: GraphTable) -> Pieces:
        windows, words = self.splitter.windows(graphs)
        found = self.frozen.cached(windows)
        missed = np.array([states is None for states in found])
        cached = [np.empty((0, len(self.mean)), np.float16), *(states for states in found if states is not None)]
        order = inverse(Runs(np.array([len(window) for window in windows])).rows(np.argsort(missed, kind="stable")))
        uncached = [windows[index] for index in np.flatnonzero(missed)]
        return Pieces(
            torch.from_numpy(np.concatenate(cached)),
            uncached,
            torch.from_numpy(order),
            grid_of(windows),
            as_tensors(words),
        )

    def word_states(self, pieces: Pieces) -> Tensor:  # -> (words, width)
        if pieces.uncached and not pieces.computed:
            pieces.computed.extend(self.frozen.compute(pieces.uncached, self.mean.device))
        states = torch.cat([pieces.cached, *pieces.computed])
        states = states.index_select(0, pieces.order).to(self.mean.dtype)
        for layer in self.tuned:
            states = layer(pieces.grid, states)
        return attend(pieces.words, states.new_zeros(len(pieces.words.sources)), states)

    def forward(self, pieces: Pieces) -> Tensor:  # -> (words, outputs)
        words: Tensor = self.projection(self.dropout((self.word_states(pieces) - self.mean) / self.deviation))
        return words
