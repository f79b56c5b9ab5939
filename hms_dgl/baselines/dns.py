"""DNS (Wang, Liu and Shi 2017): a GRU reads the text, and an LSTM writes the infix template under rules."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from hms_dgl.baselines.notations import from_bracketed, to_bracketed
from hms_dgl.baselines.recurrent import GruEncoder
from hms_dgl.baselines.sequence_decoder import END
from hms_dgl.baselines.sequence_model import SequenceModel
from hms_dgl.expressions.operators import PAPER_OPERATORS
from hms_dgl.expressions.templates import Template

# Columns. The operators lie before them, and numbers after.
OPEN, CLOSE = len(PAPER_OPERATORS) + 1, len(PAPER_OPERATORS) + 2


class Dns(SequenceModel):
    signs = (*PAPER_OPERATORS, "(", ")")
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
