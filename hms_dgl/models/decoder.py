"""The tree decoder: hierarchical attention, the pointer-generator and the loss, Eq. 12-21."""

import math
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from hms_dgl.graph.layout import Layout
from hms_dgl.models.encoder import Encoding
from hms_dgl.models.goals import Decomposition
from hms_dgl.networks.hms_settings import HmsSettings
from hms_dgl.ops.attention import Score, attend
from hms_dgl.ops.dropout import Dropout
from hms_dgl.ops.linear import Linear
from hms_dgl.problems.edges import Edges
from hms_dgl.problems.levels import Candidates, GoalEdges
from hms_dgl.problems.targets import Targets

IMPOSSIBLE = -1e30  # a log-probability that, unlike -inf, keeps gradients finite


@dataclass(frozen=True)
class Memory:
    """An encoding, with the projections that every goal will need made once."""

    encoding: Encoding
    word_keys: Tensor
    clause_keys: Tensor | None
    symbols: Tensor  # (generated + quantities, hidden) e(y): operators, constants, then each quantity's h
    generated_keys: Tensor
    quantity_keys: Tensor


class Decoder(nn.Module):
    def __init__(self, settings: HmsSettings, generated_count: int) -> None:
        super().__init__()
        hidden, leak, self.fresh_masks = settings.hidden, settings.leak, settings.fresh_masks
        self.generated = nn.Embedding(generated_count, hidden)
        nn.init.normal_(self.generated.weight, std=0.3)
        self.word_score = Score(hidden, hidden, leak)
        self.clause_score = Score(hidden, hidden, leak) if settings.hierarchy else None
        self.generate_score = Score(2 * hidden, hidden, leak)
        self.copy_score = Score(2 * hidden, hidden, leak) if settings.pointer else None
        self.gate = Linear(2 * hidden, 1) if settings.pointer else None
        self.decomposition = Decomposition(hidden, settings.dropout, settings.fresh_masks)
        self.dropout = Dropout(settings.dropout)

    def remember(self, layout: Layout, encoding: Encoding) -> Memory:
        generated, quantities = self.generated.weight, encoding.words.index_select(0, layout.quantity_words)
        return Memory(
            encoding,
            self.word_score.key(encoding.words),
            self.clause_score.key(encoding.clauses) if self.clause_score else None,
            torch.cat([generated, quantities]),
            # In training each problem has its own copy, so that no dropout mask is shared.
            self._keys(self.generate_score, generated.repeat(len(encoding.goals) if self.training else 1, 1)),
            self._keys(self.copy_score or self.generate_score, quantities),
        )

    def _keys(self, score: Score, embeddings: Tensor) -> Tensor:
        """Under `fresh_masks`, training leaves the projection to `_scores`."""
        keys: Tensor = embeddings if self.fresh_masks and self.training else score.key(self.dropout(embeddings))
        return keys

    def _scores(self, score: Score, edges: Edges, query: Tensor, keys: Tensor) -> Tensor:
        if self.fresh_masks and self.training:
            keys, own = (
                score.key(self.dropout(keys[edges.sources])),
                torch.arange(len(edges.sources), device=keys.device),
            )
            edges = replace(edges, sources=own, source_count=len(own))
        scores: Tensor = score(edges, query, keys)
        return scores

    def contexts(self, memory: Memory, edges: GoalEdges, goals: Tensor) -> Tensor:  # -> (goals, hidden)
        """c = sum_k w_k (c_k + sum_t w_kt h_kt), Eq. 12-16. With no hierarchy, attention over all the words."""
        goals, words, clauses = self.dropout(goals), memory.encoding.words, memory.encoding.clauses
        word_scores = self.word_score(edges.words_to_goals, goals, memory.word_keys)  # Eq. 13
        if self.clause_score is None or clauses is None:
            return attend(edges.words_to_goals, word_scores, words)
        clause_scores = self.clause_score(edges.clauses, goals, memory.clause_keys)  # Eq. 12
        details = attend(edges.words, word_scores, words)  # Eq. 16
        return attend(edges.pairs, clause_scores, clauses.index_select(0, edges.clauses.sources) + details)  # Eq. 14-15

    def generate_table(self, memory: Memory, candidates: Candidates, query: Tensor) -> Tensor:
        """Eq. 19's scores -> (goals, generated symbols)"""
        if self.training and candidates.symbols:
            return self._scores(self.generate_score, candidates.symbols, query, memory.generated_keys).view(
                len(query), -1
            )
        return self.generate_score.of_all_pairs(query, memory.generated_keys[: self.generated.num_embeddings])

    def copy_table(self, memory: Memory, candidates: Candidates, query: Tensor) -> Tensor:
        """Eq. 18's scores -> (goals, candidates.width)"""
        scores = self._scores(self.copy_score or self.generate_score, candidates.edges, query, memory.quantity_keys)
        absent = query.new_full((query.shape[0] * candidates.width,), IMPOSSIBLE)
        return absent.scatter(0, candidates.cells, scores).view(query.shape[0], -1)

    def log_probabilities(self, memory: Memory, candidates: Candidates, goals: Tensor, contexts: Tensor) -> Tensor:
        """Eq. 17-20 -> (goals, generated symbols + candidates.width). With no pointer, one softmax over both kinds."""
        state = torch.cat([goals, contexts], dim=1)
        query = self.dropout(state)
        generate, copy = self.generate_table(memory, candidates, query), self.copy_table(memory, candidates, query)
        if self.gate is None:
            return torch.cat([generate, copy], dim=1).log_softmax(1)
        gate = self.gate(state)  # Eq. 17, before its sigmoid
        return torch.cat([logsigmoid(gate) + generate.log_softmax(1), logsigmoid(-gate) + copy.log_softmax(1)], dim=1)

    def forward(self, memory: Memory, targets: Targets) -> Tensor:  # -> (problems,)
        """Eq. 21 under teacher forcing: subtrees from the leaves up, then goals from the roots down."""
        tree, table = self.decomposition, memory.symbols
        for merge in targets.subtree_levels:
            parts = (table.index_select(0, rows) for rows in (merge.lefts, merge.rights, merge.operators))
            table = torch.cat([table, tree.subtrees(*parts)])
        goals, contexts = [memory.encoding.goals], []
        for level in targets.goal_levels:
            contexts.append(self.contexts(memory, level.edges, goals[-1]))
            if len(level.parents):
                goal, context = (nodes[-1].index_select(0, level.parents) for nodes in (goals, contexts))
                left, seeds = tree.split(goal, context, self.generated(level.operators))
                goals.append(torch.cat([left, tree.right_goals(seeds, table.index_select(0, level.left_subtrees))]))
        symbols = self.log_probabilities(memory, targets.candidates, torch.cat(goals), torch.cat(contexts))
        right = symbols.masked_fill(targets.accepted == 0, -math.inf).logsumexp(1)
        return right.new_zeros(len(goals[0])).index_add(0, targets.problems, -right)
