"""DNS (Wang, Liu and Shi 2017): a GRU reads the text, and an LSTM writes the infix template under rules."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from hms_dgl.baselines.notations import from_bracketed, to_bracketed
from hms_dgl.baselines.padded import Padded, State, between_layers, read_table
from hms_dgl.baselines.sequence_decoder import END
from hms_dgl.baselines.sequence_model import SequenceModel
from hms_dgl.expressions.templates import Template
from hms_dgl.expressions.tree import OPERATORS
from hms_dgl.models.word_settings import WordSettings
from hms_dgl.ops.dropout import Dropout

OPEN, CLOSE = len(OPERATORS) + 1, len(OPERATORS) + 2  # columns; the operators lie before them, and numbers after


class GruEncoder(nn.Module):
    """One direction. Its last state starts both h and c of the decoder."""

    def __init__(self, settings: WordSettings) -> None:
        super().__init__()
        self.layers = nn.GRU(settings.embedding, settings.hidden, **between_layers(settings, settings.encoder_dropout))
        self.dropout = Dropout(settings.encoder_dropout)

    def forward(self, text: Padded, words: Tensor) -> tuple[Tensor, State]:
        outputs, last = read_table(self.layers, self.dropout(words), text.lengths)
        return outputs, (last, last)


class Dns(SequenceModel):
    signs = (*OPERATORS, "(", ")")
    attends = False

    def make_encoder(self) -> nn.Module:
        return GruEncoder(self.settings)

    def write(self, template: Template) -> list[str]:
        return to_bracketed(template)

    def read(self, symbols: Sequence[str]) -> Template | None:
        return from_bracketed(symbols)

    def rules(self, written: Tensor, columns: int) -> Tensor:
        """After a number or `)` comes an operator, a `)` that is owed, or else the end. Otherwise a number or `(`."""
        column, written = torch.arange(columns, device=written.device), written[:, :, None]
        owed = ((written == OPEN).cumsum(1) - (written == CLOSE).cumsum(1)) > 0
        after_operand = ((column > END) & (column < OPEN)) | (column == torch.where(owed, CLOSE, END))
        return torch.where(written >= CLOSE, after_operand, (column == OPEN) | (column > CLOSE))
