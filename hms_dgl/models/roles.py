"""A second opinion on an expression: what does each quantity do in it?

A quantity's role is how often the expression uses it to raise the answer, and how often to lower it. In
`(12 - 5) * 3`, 12 and 3 raise once and 5 lowers once. Unlike a tree's symbols, roles do not depend on the order of
operands, and they speak of the quantities that are left out too. Predicting them is an extra loss in training, and
afterwards ranks the beam.
"""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from hms_dgl.expressions.templates import Template, places_of
from hms_dgl.expressions.tree import OPERATORS
from hms_dgl.graph.layout import Layout
from hms_dgl.models.encoder import Encoding
from hms_dgl.ops.dropout import Dropout
from hms_dgl.ops.linear import Linear
from hms_dgl.search.hms_settings import HmsSettings
from hms_dgl.text.problem import Quantity

_COUNTS = 3  # never, once, or more often


def roles_of(template: Template, quantities: Sequence[Quantity]) -> list[int]:
    """Equal numbers share their uses, since an equation does not say which of them it means."""
    values = [quantity.value.as_integer_ratio() for quantity in quantities]
    uses: Counter[tuple[tuple[int, int], bool]] = Counter()
    pending = [False]  # whether each subtree still to come lowers the answer
    for symbol in template:
        lowers = pending.pop()
        if symbol in OPERATORS:
            pending += [lowers != (symbol in "-/"), lowers]
        elif places := places_of(symbol):
            uses[values[places[0]], lowers] += 1
    most = _COUNTS - 1
    return [_COUNTS * min(most, uses[value, False]) + min(most, uses[value, True]) for value in values]


class RoleClassifier(nn.Module):
    """`softmax(W_o ReLU(W [the quantity's word, its clause, the root goal]))`"""

    def __init__(self, settings: HmsSettings) -> None:
        super().__init__()
        self.dropout = Dropout(settings.dropout)
        self.hidden = Linear((2 + settings.hierarchy) * settings.hidden, settings.hidden)
        self.roles = nn.Embedding(_COUNTS**2, settings.hidden)
        nn.init.normal_(self.roles.weight, std=0.02)

    def forward(self, layout: Layout, encoding: Encoding) -> Tensor:  # -> (quantities, roles) log-probabilities
        parts = [encoding.words.index_select(0, layout.quantity_words)]
        if encoding.clauses is not None:
            parts.append(encoding.clauses.index_select(0, layout.clause_words.targets[layout.quantity_words]))
        parts.append(encoding.goals.index_select(0, layout.quantity_problems))
        hidden = torch.relu(self.hidden(self.dropout(torch.cat(parts, dim=1))))
        return (hidden @ self.roles.weight.T).log_softmax(1)
