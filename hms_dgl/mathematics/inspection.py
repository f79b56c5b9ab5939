"""Look inside a transformer: at one head of the encoder, and at the feed-forward units."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor

from hms_dgl.mathematics.layers import Closing
from hms_dgl.mathematics.questions import Texts
from hms_dgl.mathematics.transformer import Batch, Lines, Transformer


@dataclass(frozen=True)
class HeadView:
    """Without the marks that open and close the question, so a row of weights may sum to less than 1."""

    weights: Tensor  # (attending characters, attended characters)
    roles: Tensor | None  # (characters, head's width); None from the baseline


@torch.no_grad()
def look(model: Transformer, question: str, layer: int, head: int) -> HeadView:
    """Layers and heads count from 0."""
    lines, layers = Lines.of(Texts.of([question]), closed=True), list[Any](model.encoder)
    rows = model.embedding(lines.codes, lines.positions)
    for lower in layers[:layer]:
        rows = lower(lines.grid, rows)
    attention, rows = layers[layer].attention, layers[layer].norm(rows)

    def of_head(projection: Any) -> Tensor:
        own: Tensor = attention.by_head(lines.grid, projection(rows))[0, head]
        return own

    queries, keys = of_head(attention.query), of_head(attention.key)
    weights = (queries @ keys.T / keys.shape[1] ** 0.5).softmax(1)
    return HeadView(weights[1:-1, 1:-1], of_head(attention.role)[1:-1] if attention.role else None)


@torch.no_grad()
def dead_shares(model: Transformer, batches: Iterable[Batch]) -> dict[str, float]:
    """For each layer, the share of its feed-forward units whose input is above zero at no character."""
    fired: dict[str, Tensor] = {}

    def note(name: str, _: Any, __: Any, inputs: Tensor) -> None:
        fired[name] = (inputs.amax(0) > 0) | fired.get(name, False)

    with ExitStack() as hooks:
        for name, layer in model.named_modules():
            if isinstance(layer, Closing):
                hooks.enter_context(layer.expand.register_forward_hook(partial(note, name.removesuffix(".closing"))))
        for batch in batches:
            model(batch)
    return {name: (~own).float().mean().item() for name, own in fired.items()}
