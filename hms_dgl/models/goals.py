"""Goal decomposition, which the paper takes from GTS (Xie and Sun 2019)."""

import torch
from torch import Tensor, nn

from hms_dgl.ops.dropout import Dropout
from hms_dgl.ops.gate import Gate


class Decomposition(nn.Module):
    """With goal q, context c, operator embedding e, and each gate G having its own weights:

    left goal    q_l = G(G([q; c; e]))
    right goal   q_r = G([G([q; c; e]); t_l])
    subtree      t   = G([t_l; t_r; e]), or the symbol's embedding for a leaf
    """

    def __init__(self, hidden: int, dropout: float, fresh_masks: bool) -> None:
        super().__init__()
        self.fresh_masks = fresh_masks
        self.seeds = Gate(3 * hidden, 2 * hidden)  # both inner gates, since they read the same input
        self.left = Gate(hidden, hidden)
        self.right = Gate(2 * hidden, hidden)
        self.subtree = Gate(3 * hidden, hidden)
        self.dropout = Dropout(dropout)

    def split(self, goals: Tensor, contexts: Tensor, operators: Tensor) -> tuple[Tensor, Tensor]:
        """The left goals, and the seeds of the right goals, which wait for their left subtrees."""
        left, right = self.seeds(self._join(goals, contexts, operators)).chunk(2, dim=1)
        if self.fresh_masks and self.training:
            _, right = self.seeds(self._join(goals, contexts, operators)).chunk(2, dim=1)
        return self.left(self.dropout(left)), right

    def right_goals(self, seeds: Tensor, left_subtrees: Tensor) -> Tensor:
        goals: Tensor = self.right(self._join(seeds, left_subtrees))
        return goals

    def subtrees(self, lefts: Tensor, rights: Tensor, operators: Tensor) -> Tensor:
        merged: Tensor = self.subtree(self._join(lefts, rights, operators))
        return merged

    def _join(self, *parts: Tensor) -> Tensor:
        joined: Tensor = self.dropout(torch.cat(parts, dim=1))
        return joined
