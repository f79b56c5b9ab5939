"""GTS (Xie and Sun 2019): HMS's goal decomposition and search, over the word level alone."""

from dataclasses import replace

import torch
from torch import Tensor

from hms_dgl.graph.layout import Layout
from hms_dgl.models.decoder import Decoder, Memory
from hms_dgl.models.encoder import Encoding
from hms_dgl.models.hms import Hms
from hms_dgl.networks.hms_settings import HmsSettings
from hms_dgl.ops.attention import Score
from hms_dgl.ops.gate import Gate
from hms_dgl.ops.linear import Linear
from hms_dgl.problems.edges import Edges
from hms_dgl.problems.levels import Candidates


class TanhScore(Score):
    """`w . tanh(W [query, source] + b)`"""

    def forward(self, edges: Edges, queries: Tensor, keys: Tensor) -> Tensor:
        hidden: Tensor = self.query(queries).index_select(0, edges.targets) + keys.index_select(0, edges.sources)
        return hidden.tanh_() @ self.vector

    def of_all_pairs(self, queries: Tensor, keys: Tensor) -> Tensor:
        return torch.tanh(self.query(queries)[:, None] + keys) @ self.vector


class GtsDecoder(Decoder):
    """One softmax: operators from a linear layer, constants and quantities by their embeddings."""

    def __init__(self, settings: HmsSettings, generated_count: int) -> None:
        super().__init__(settings, generated_count)
        hidden = settings.hidden
        self.word_score, self.generate_score = TanhScore(hidden, hidden), TanhScore(2 * hidden, hidden)
        self.root = Gate(hidden, hidden)
        self.operator_count = len(settings.operators.split())
        self.operators = Linear(2 * hidden, self.operator_count, fan_in=8 * hidden)

    def remember(self, layout: Layout, encoding: Encoding) -> Memory:
        return super().remember(layout, replace(encoding, goals=self.root(self.dropout(encoding.goals))))

    def log_probabilities(self, memory: Memory, candidates: Candidates, goals: Tensor, contexts: Tensor) -> Tensor:
        query = self.dropout(torch.cat([goals, contexts], dim=1))
        constants = self.generate_table(memory, candidates, query)[:, self.operator_count :]
        quantities = self.copy_table(memory, candidates, query)
        return torch.cat([self.operators(query), constants, quantities], dim=1).log_softmax(1)


class Gts(Hms):
    def make_decoder(self) -> Decoder:
        return GtsDecoder(self.settings, len(self.generated))
