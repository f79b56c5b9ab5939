"""Math-EN (Wang et al. 2018): a BiLSTM and a decoder with attention, which writes normalised equations in postfix."""

from collections.abc import Sequence
from typing import ClassVar

from torch import nn

from hms_dgl.baselines.normal_form import normal_form
from hms_dgl.baselines.notations import from_postfix, to_postfix
from hms_dgl.baselines.recurrent import BiLstm
from hms_dgl.baselines.sequence_model import SequenceModel
from hms_dgl.expressions.operators import PAPER_OPERATORS
from hms_dgl.expressions.templates import Template


class MathEn(SequenceModel):
    signs: ClassVar[tuple[str, ...]] = PAPER_OPERATORS
    attends = True

    def make_encoder(self) -> nn.Module:
        return BiLstm(self.settings)

    def write(self, template: Template) -> list[str]:
        return to_postfix(normal_form(template))

    def read(self, symbols: Sequence[str]) -> Template | None:
        return from_postfix(symbols, self.signs)
