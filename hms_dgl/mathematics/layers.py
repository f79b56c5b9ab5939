"""The TP-Transformer's layers (Schlag et al. 2019). Without roles they are a plain transformer's.

Characters lie end to end, as (characters, hidden). Only attention sees them as a padded table.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from hms_dgl.mathematics import alphabet
from hms_dgl.mathematics.settings import TransformerSettings
from hms_dgl.ops.grid import Grid
from hms_dgl.ops.linear import Linear

_POSITIONS = alphabet.MAX_QUESTION + 2


@dataclass(frozen=True)
class Memory:
    """What an attention can retrieve."""

    keys: Tensor  # (lines, heads, characters, head's width)
    values: Tensor
    real: Tensor | None = None  # (lines, 1, 1, characters) false for padding

    def followed_by(self, later: "Memory") -> "Memory":
        return Memory(torch.cat([self.keys, later.keys], dim=2), torch.cat([self.values, later.values], dim=2))


def _xavier(inputs: int, outputs: int) -> Linear:
    return Linear(inputs, outputs, fan_in=inputs + outputs)


class Embedding(nn.Module):
    """`e = sqrt(d) E[x] + p`, with sinusoidal p, and then `e * (W_p e + b_p + 1)`."""

    waves: Tensor

    def __init__(self, settings: TransformerSettings) -> None:
        super().__init__()
        hidden = settings.hidden
        self.characters = nn.Embedding(alphabet.SIZE, hidden)
        nn.init.normal_(self.characters.weight, std=hidden**-0.5)
        self.role = _xavier(hidden, hidden) if settings.roles else None
        angles = torch.arange(_POSITIONS)[:, None] * 10000 ** (-torch.arange(0, hidden, 2) / hidden)
        self.register_buffer("waves", torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1), persistent=False)

    def forward(self, codes: Tensor, positions: Tensor) -> Tensor:
        placed: Tensor = self.characters(codes) * self.waves.shape[1] ** 0.5 + self.waves[positions]
        return placed.addcmul(placed, self.role(placed)) if self.role else placed


class Attention(nn.Module):
    """`W_o concat_h(r * sum_i softmax_i(q . k_i / sqrt(d / H)) v_i)`; q and the role r come from who attends."""

    def __init__(self, settings: TransformerSettings) -> None:
        super().__init__()
        hidden, self.heads = settings.hidden, settings.heads
        self.query, self.key, self.value, self.output = (_xavier(hidden, hidden) for _ in range(4))
        self.role = _xavier(hidden, hidden) if settings.roles else None

    def by_head(self, grid: Grid, rows: Tensor) -> Tensor:  # -> (lines, heads, characters, head's width)
        return grid.table(rows.view(len(rows), self.heads, -1)).transpose(1, 2)

    def remember(self, grid: Grid, rows: Tensor, masked: bool = True) -> Memory:
        keys, values = (self.by_head(grid, layer(rows)) for layer in (self.key, self.value))
        return Memory(keys, values, grid.real[:, None, None] if masked else None)

    def forward(self, grid: Grid, rows: Tensor, memory: Memory, causal: bool = False) -> Tensor:
        queries = self.by_head(grid, self.query(rows))
        table = functional.scaled_dot_product_attention(
            queries, memory.keys, memory.values, memory.real, is_causal=causal
        )
        retrieved = grid.flat(table.transpose(1, 2)).flatten(1)
        outputs: Tensor = self.output(retrieved * self.role(rows) if self.role else retrieved)
        return outputs


class Closing(nn.Module):
    """`LN(h + FF(LN h))`, which ends every layer."""

    def __init__(self, settings: TransformerSettings) -> None:
        super().__init__()
        hidden, inner = settings.hidden, settings.feed_forward
        self.expand, self.contract = _xavier(hidden, inner), _xavier(inner, hidden)
        self.before, self.after = nn.LayerNorm(hidden), nn.LayerNorm(hidden)
        self.activation = nn.GELU() if settings.activation == "gelu" else nn.ReLU()

    def forward(self, rows: Tensor) -> Tensor:
        outputs: Tensor = self.after(rows + self.contract(self.activation(self.expand(self.before(rows)))))
        return outputs


class EncoderLayer(nn.Module):
    def __init__(self, settings: TransformerSettings) -> None:
        super().__init__()
        self.norm, self.attention, self.closing = nn.LayerNorm(settings.hidden), Attention(settings), Closing(settings)

    def forward(self, grid: Grid, rows: Tensor) -> Tensor:
        normed = self.norm(rows)
        outputs: Tensor = self.closing(rows + self.attention(grid, normed, self.attention.remember(grid, normed)))
        return outputs


class DecoderLayer(nn.Module):
    def __init__(self, settings: TransformerSettings) -> None:
        super().__init__()
        self.own_norm, self.own = nn.LayerNorm(settings.hidden), Attention(settings)
        self.cross_norm, self.cross = nn.LayerNorm(settings.hidden), Attention(settings)
        self.closing = Closing(settings)

    def forward(self, grid: Grid, rows: Tensor, question: Memory, past: Memory | None) -> tuple[Tensor, Memory]:
        """With a `past`, each line brings one new character. Also gives the past for the next."""
        normed = self.own_norm(rows)
        seen = self.own.remember(grid, normed, masked=False)  # padding comes last, where no real character looks
        seen = past.followed_by(seen) if past else seen
        rows = rows + self.own(grid, normed, seen, causal=past is None)
        rows = rows + self.cross(grid, self.cross_norm(rows), question)
        return self.closing(rows), seen
