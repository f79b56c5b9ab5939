"""BERT's layer on our own operations, so that it multiplies no padding and follows the run's precision."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from hms_dgl.ops.dropout import Dropout
from hms_dgl.ops.grid import Grid
from hms_dgl.ops.linear import Linear


class Layer(nn.Module):
    def __init__(self, source: Any, config: Any) -> None:
        """Take over the weights of one of the transformers library's layers."""
        super().__init__()
        attention = source.attention.self
        self.heads = config.num_attention_heads
        self.projections = _linear(attention.query, attention.key, attention.value)
        self.mix, self.attention_norm = _linear(source.attention.output.dense), source.attention.output.LayerNorm
        self.expand, self.contract = _linear(source.intermediate.dense), _linear(source.output.dense)
        self.output_norm = source.output.LayerNorm
        self.dropout = Dropout(config.hidden_dropout_prob)

    def forward(self, grid: Grid, pieces: Tensor) -> Tensor:  # (pieces, width) -> (pieces, width)
        table = grid.table(self.projections(pieces).view(len(pieces), 3, self.heads, -1))
        queries, keys, values = table.permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(queries, keys, values, grid.real[:, None, None])
        attended = grid.flat(attended.transpose(1, 2)).flatten(1)
        pieces = self.attention_norm(pieces + self.dropout(self.mix(attended)))
        fed = self.contract(functional.gelu(self.expand(pieces)))
        outputs: Tensor = self.output_norm(pieces + self.dropout(fed))
        return outputs


def _linear(*sources: nn.Linear) -> Linear:
    weights = {name: torch.cat([getattr(source, name).detach() for source in sources]) for name in ("weight", "bias")}
    with torch.device("meta"):
        layer = Linear(sources[0].in_features, len(weights["bias"]))
    layer.load_state_dict(weights, assign=True)
    return layer
