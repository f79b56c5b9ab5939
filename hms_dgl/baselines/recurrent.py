"""torch's recurrent layers over a padded table, so that no line's result depends on its padding.

On a CPU, the backward pass of a packed sequence fills a gradient as large as all the words at every step. For a text
that costs more than the products, so there the encoders read the table as it is, a layer at a time.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from hms_dgl.baselines.padded import Padded
from hms_dgl.ops.dropout import Dropout
from hms_dgl.problems.word_settings import WordSettings

State = tuple[Tensor, Tensor]  # an LSTM's h and c, each (layers, problems, hidden)

# What padding adds to an LSTM's gates i, f, g and o: the cell takes nothing in, and forgets nothing.
_HOLD = (-1e4, 1e4, 0.0, 0.0)


def read_packed(layers: nn.RNNBase, table: Tensor, lengths: Tensor, start: State | None = None) -> tuple[Tensor, Any]:
    """Each step's output, and each line's state at its own end."""
    outputs, ends = layers(pack_padded_sequence(table, lengths, batch_first=True, enforce_sorted=False), start)
    return pad_packed_sequence(outputs, batch_first=True)[0], ends


def between_layers(settings: WordSettings, rate: float) -> dict[str, Any]:
    """torch warns of dropout between the layers of a single one."""
    return {"num_layers": settings.layers, "dropout": rate * (settings.layers > 1), "batch_first": True}


class GruEncoder(nn.Module):
    """One direction. Its last state starts both h and c of the decoder."""

    def __init__(self, settings: WordSettings) -> None:
        super().__init__()
        self.layers = nn.GRU(settings.embedding, settings.hidden, **between_layers(settings, settings.encoder_dropout))
        self.dropout = Dropout(settings.encoder_dropout)

    def forward(self, text: Padded, words: Tensor) -> tuple[Tensor, State]:  # -> (problems, words, hidden)
        outputs, last = (self.by_layer if words.is_cpu else self.packed)(text, words)
        return outputs, (last, last)

    def packed(self, text: Padded, words: Tensor) -> tuple[Tensor, Tensor]:
        return read_packed(self.layers, self.dropout(words), text.lengths)

    def by_layer(self, text: Padded, words: Tensor) -> tuple[Tensor, Tensor]:
        start, ends = words.new_zeros(1, len(words), self.layers.hidden_size), []
        for weights in self.layers.all_weights:
            words, _ = torch.gru(self.dropout(words), start, list(weights), True, 1, 0.0, True, False, True)
            ends.append(words[torch.arange(len(words)), text.lengths - 1])
        return words * text.grid.real[:, :, None], torch.stack(ends)


class BiLstm(nn.Module):
    """Each direction is half of `hidden` wide, and the two are joined."""

    def __init__(self, settings: WordSettings) -> None:
        super().__init__()
        stack = between_layers(settings, settings.encoder_dropout)
        self.layers = nn.LSTM(settings.embedding, settings.hidden // 2, bidirectional=True, **stack)
        self.dropout = Dropout(settings.encoder_dropout)

    def forward(self, text: Padded, words: Tensor) -> tuple[Tensor, State]:  # -> (problems, words, hidden)
        return (self.by_layer if words.is_cpu else self.packed)(text, words)

    def packed(self, text: Padded, words: Tensor) -> tuple[Tensor, State]:
        outputs, ends = read_packed(self.layers, self.dropout(words), text.lengths)
        state, cell = (torch.cat([end[0::2], end[1::2]], dim=2) for end in ends)
        return outputs, (state, cell)

    def by_layer(self, text: Padded, words: Tensor) -> tuple[Tensor, State]:
        """One more input marks the padding, across which the cell holds: its last value, or backwards its zeros."""
        half, real, own = self.layers.hidden_size, text.grid.real[:, :, None], self.layers.all_weights
        hold, start = words.new_tensor(_HOLD).repeat_interleave(half)[:, None], [words.new_zeros(2, len(words), half)]
        states, cells = [], []
        for both in zip(own[0::2], own[1::2], strict=True):
            weights = [weight for fed, *others in both for weight in (torch.cat([fed, hold], dim=1), *others)]
            marked = torch.cat([self.dropout(words), ~real], dim=2)
            words, _, cell = torch.lstm(marked, 2 * start, weights, True, 1, 0.0, torch.is_grad_enabled(), True, True)
            last = words[torch.arange(len(words)), text.lengths - 1]
            states.append(torch.cat([last[:, :half], words[:, 0, half:]], dim=1))
            cells.append(torch.cat(list(cell), dim=1))
        return words * real, (torch.stack(states), torch.stack(cells))
