"""A second opinion on an expression: each quantity's role. It is an extra loss, and afterwards ranks the beam."""

import torch
from torch import Tensor, nn

from hms_dgl.expressions.roles import ROLE_COUNT
from hms_dgl.graph.layout import Layout
from hms_dgl.models.encoder import Encoding
from hms_dgl.networks.hms_settings import HmsSettings
from hms_dgl.ops.dropout import Dropout
from hms_dgl.ops.linear import Linear


class RoleClassifier(nn.Module):
    """`softmax(W_o ReLU(W [the quantity's word, its clause, the root goal]))`"""

    def __init__(self, settings: HmsSettings) -> None:
        super().__init__()
        self.dropout = Dropout(settings.dropout)
        self.hidden = Linear((2 + settings.hierarchy) * settings.hidden, settings.hidden)
        self.roles = nn.Embedding(ROLE_COUNT, settings.hidden)
        nn.init.normal_(self.roles.weight, std=0.02)

    def forward(self, layout: Layout, encoding: Encoding) -> Tensor:  # -> (quantities, roles) log-probabilities
        parts = [encoding.words.index_select(0, layout.quantity_words)]
        if encoding.clauses is not None:
            parts.append(encoding.clauses.index_select(0, layout.clause_words.targets[layout.quantity_words]))
        parts.append(encoding.goals.index_select(0, layout.quantity_problems))
        hidden = torch.relu(self.hidden(self.dropout(torch.cat(parts, dim=1))))
        return (hidden @ self.roles.weight.T).log_softmax(1)
