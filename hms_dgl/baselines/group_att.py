"""GROUP-ATT (Li et al. 2019): Math-EN, with a block of masked self-attention after the BiLSTM."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from hms_dgl.baselines.math_en import MathEn
from hms_dgl.baselines.padded import Padded
from hms_dgl.baselines.recurrent import BiLstm, State
from hms_dgl.ops.dropout import Dropout
from hms_dgl.ops.linear import Linear
from hms_dgl.problems.word_settings import WordSettings

KINDS = ("global", "quantity-related", "quantity-pair", "question-related")
_HEADS_OF_A_KIND = 2


def head_masks(text: Padded) -> Tensor:  # -> (problems, kinds, queries, keys)
    """What each word may attend to. A span is a clause, and the last of several is the question.

    kind               a word of a quantity span    a word of the question
    global             every word                   every word
    quantity-related   its own span                 the question
    quantity-pair      the other quantity spans     every quantity span
    question-related   the question                 every quantity span
    """
    spans, asks = text.grid.table(text.clauses), text.grid.table(text.asks)
    same = spans[:, :, None] == spans[:, None]
    kinds = [torch.ones_like(same), same, ~same & ~asks[:, None], asks[:, :, None] != asks[:, None]]
    return torch.stack(kinds, dim=1) & text.grid.real[:, None, None]


class GroupEncoder(nn.Module):
    """`X = H + W_o heads(LN H)`, and the output is `LN(X + FF(LN X))`. The decoder starts from the BiLSTM's state."""

    def __init__(self, settings: WordSettings) -> None:
        super().__init__()
        hidden = settings.hidden
        self.words = BiLstm(settings)
        self.projections = Linear(hidden, 3 * hidden, fan_in=2 * hidden)
        self.mix = Linear(hidden, hidden, fan_in=32 * hidden)  # small, as the BiLSTM's states are at first
        self.expand, self.contract = Linear(hidden, 4 * hidden), Linear(4 * hidden, hidden, fan_in=128 * hidden)
        self.attention_norm, self.feed_norm, self.output_norm = (nn.LayerNorm(hidden) for _ in range(3))
        self.dropout = Dropout(settings.dropout)

    def heads(self, text: Padded, words: Tensor) -> Tensor:  # (words, hidden) -> (words, hidden)
        """A head with nothing to attend to gives zeros."""
        allowed = head_masks(text).repeat_interleave(_HEADS_OF_A_KIND, dim=1)
        has_any = allowed.any(3, keepdim=True)
        table = text.grid.table(self.projections(words).view(len(words), 3, allowed.shape[1], -1))
        queries, keys, values = table.permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(queries, keys, values, allowed | ~has_any) * has_any
        return text.grid.flat(attended.transpose(1, 2)).flatten(1)

    def forward(self, text: Padded, words: Tensor) -> tuple[Tensor, State]:
        table, start = self.words(text, words)
        words = text.grid.flat(table)
        words = words + self.dropout(self.mix(self.heads(text, self.attention_norm(words))))
        words = words + self.dropout(self.contract(self.dropout(self.expand(self.feed_norm(words)).relu())))
        return text.grid.table(self.output_norm(words)), start


class GroupAtt(MathEn):
    def make_encoder(self) -> nn.Module:
        return GroupEncoder(self.settings)
