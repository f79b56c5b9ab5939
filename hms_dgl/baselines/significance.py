"""Significant number identification (Wang, Liu and Shi 2017): does the equation need this number?"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from hms_dgl.baselines.padded import Padded
from hms_dgl.ops.dropout import Dropout
from hms_dgl.problems.word_settings import WordSettings

_REACH = 3  # words on each side


class Significance(nn.Module):
    """An LSTM, as wide as an embedding, reads the number among its neighbours."""

    def __init__(self, settings: WordSettings) -> None:
        super().__init__()
        self.reader = nn.LSTM(settings.embedding, settings.embedding, batch_first=True)
        self.verdict = nn.Linear(settings.embedding, 1)
        self.dropout = Dropout(settings.encoder_dropout)

    def forward(self, text: Padded, words: Tensor) -> Tensor:  # -> (problems, quantities) logits
        spaced = functional.pad(words * text.grid.real[:, :, None], (0, 0, _REACH, _REACH))
        first_cells = torch.arange(len(words), device=words.device) * spaced.shape[1]
        starts = text.quantities.flat(first_cells[:, None] + text.quantity_words)
        cells = starts[:, None] + torch.arange(2 * _REACH + 1, device=words.device)
        windows = functional.embedding(cells, spaced.flatten(0, 1))
        return text.quantities.table(self.verdict(self.reader(self.dropout(windows))[0][:, -1])[:, 0])
