"""The word-clause-problem encoder, Eq. 1-11."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu

from hms_dgl.graph.layout import Layout
from hms_dgl.models.embedding import WordEmbedding
from hms_dgl.networks.hms_settings import HmsSettings
from hms_dgl.ops.attention import Score, attend
from hms_dgl.ops.dropout import Dropout
from hms_dgl.ops.gru import BiGru
from hms_dgl.ops.linear import Linear
from hms_dgl.problems.edges import Edges
from hms_dgl.problems.levels import DependencyLevels, Packing

CLAUSE_POSITIONS = 32  # later clauses share the last


@dataclass(frozen=True)
class WordInputs:
    features: Tensor  # (words, features) rows of the vocabulary, the word's own first
    pretrained: Tensor | None = None  # (words, pretrained_width)


@dataclass(frozen=True)
class Encoding:
    words: Tensor  # (words, hidden) h
    clauses: Tensor | None  # (clauses, hidden) c^s; None from an encoder with no clause level
    goals: Tensor  # (problems, hidden) the root goals
    losses: Tensor | None = None  # (problems,) an auxiliary loss of the encoder's own, which training adds


class Echoes(nn.Module):
    """Each word hears from its last use and its next, so "as many as Ann" finds what was said of Ann, however far."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.message = Linear(width, width)

    def forward(self, echoes: Tensor, words: Tensor) -> Tensor:  # (words, width) -> (words, width)
        messages = self.message(words)
        onwards, back = torch.cat([messages, torch.zeros_like(messages[:1])]).chunk(2, dim=1)
        return torch.cat([onwards.index_select(0, echoes[0]), back.index_select(0, echoes[1])], dim=1)


class WordLevel(nn.Module):
    """Embed each word and read the problem in both directions (Eq. 1-2)."""

    def __init__(self, settings: HmsSettings, vocabulary_size: int) -> None:
        super().__init__()
        self.embedding = WordEmbedding(settings, vocabulary_size)
        inputs = settings.embedding + settings.pretrained_width * bool(settings.pretrained)
        self.stacked = settings.stacked
        widths = [inputs] + [settings.hidden * (1 + settings.stacked)] * (settings.layers - 1)
        self.layers = nn.ModuleList(BiGru(width, settings.hidden) for width in widths)
        self.echoes = Echoes(widths[1]) if settings.echoes and settings.layers > 1 else None
        self.dropout = Dropout(settings.encoder_dropout)

    def forward(self, packing: Packing, inputs: WordInputs, echoes: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """-> h (words, hidden), and the two directions' final states summed (problems, hidden)"""
        words = self.embedding.embed(inputs.features)
        if inputs.pretrained is not None:
            words = torch.cat([words, inputs.pretrained], dim=1)
        fed = words
        for depth, layer in enumerate(self.layers):
            forwards, backwards = layer(packing, self.dropout(fed))
            states = (forwards + backwards).to(fed.dtype)
            words = words + states if depth and not self.stacked else states
            fed = torch.cat([forwards, backwards], dim=1).to(fed.dtype) if self.stacked else words
            if self.echoes and echoes is not None and not depth:
                fed = fed + self.echoes(echoes, fed)
        return words, (forwards[packing.ends[0]] + backwards[packing.ends[1]]).to(words.dtype)


class Merge(nn.Module):
    """Enrich each node with the sources that it attends to. Eq. 3-6 and Eq. 8-11 are both this:

    w_s = softmax_s(w . ReLU(W_a [node, source_s] + b_a))
    out = ReLU(W_o [node, sum_s w_s source_s] + b_o)
    """

    def __init__(self, settings: HmsSettings) -> None:
        super().__init__()
        self.score = Score(settings.hidden, settings.hidden, settings.leak)
        self.output = Linear(2 * settings.hidden, settings.hidden)

    def forward(self, edges: Edges, nodes: Tensor, sources: Tensor) -> Tensor:  # -> (nodes, hidden)
        related = attend(edges, self.score(edges, nodes, self.score.key(sources)), sources)
        return leaky_relu(self.output(torch.cat([nodes, related], dim=1)), self.score.leak)


class DependencyClauses(nn.Module):
    """Fold each word's dependents into it, leaves first; a clause is its root word (Eq. 3-6).

    Words of equal height do not depend on each other, so a whole batch takes one pass per height.
    """

    def __init__(self, settings: HmsSettings) -> None:
        super().__init__()
        self.merge = Merge(settings)

    def forward(self, layout: Layout, words: Tensor) -> Tensor:  # (words, hidden) -> (clauses, hidden)
        levels: DependencyLevels = layout.dependencies
        leaves, *heads = words.index_select(0, levels.order).split(levels.sizes)
        finished = [leaves.split(levels.handovers[0])]  # [height][head's height]
        for height, (edges, nodes) in enumerate(zip(levels.edges, heads, strict=True), 1):
            dependents = torch.cat([level[height] for level in finished])
            finished.append(self.merge(edges, nodes, dependents).split(levels.handovers[height]))
        return torch.cat([level[-1] for level in finished]).index_select(0, levels.roots)


class FlatClauses(nn.Module):
    """The ablation without dependencies: the mean of a clause's words attends to them all."""

    def __init__(self, settings: HmsSettings) -> None:
        super().__init__()
        self.merge = Merge(settings)

    def forward(self, layout: Layout, words: Tensor) -> Tensor:  # (words, hidden) -> (clauses, hidden)
        mean = attend(layout.clause_words, words.new_zeros(words.shape[0]), words)
        clauses: Tensor = self.merge(layout.clause_words, mean, words)
        return clauses


class ProblemLevel(nn.Module):
    """Give each clause its position, and let it attend to every clause of its problem (Eq. 7-11)."""

    def __init__(self, settings: HmsSettings) -> None:
        super().__init__()
        self.position = nn.Embedding(CLAUSE_POSITIONS, settings.hidden)
        nn.init.normal_(self.position.weight, std=0.3)
        self.dropout = Dropout(settings.dropout)
        self.merge = Merge(settings)

    def forward(self, layout: Layout, clauses: Tensor) -> Tensor:  # (clauses, hidden) -> (clauses, hidden)
        placed = self.dropout(clauses + self.position(layout.clause_positions.clamp(max=CLAUSE_POSITIONS - 1)))
        enriched: Tensor = self.merge(layout.clause_pairs, placed, placed)
        return enriched


class Encoder(nn.Module):
    def __init__(self, settings: HmsSettings, vocabulary_size: int) -> None:
        super().__init__()
        self.hierarchy = settings.hierarchy
        self.word_level = WordLevel(settings, vocabulary_size)
        if settings.hierarchy:
            self.clause_level = (DependencyClauses if settings.dependency else FlatClauses)(settings)
            self.problem_level = ProblemLevel(settings)

    def forward(self, layout: Layout, inputs: WordInputs) -> Encoding:
        words, ends = self.word_level(layout.packing, inputs, layout.echoes)
        if not self.hierarchy:
            return Encoding(words, None, ends)
        clauses = self.problem_level(layout, self.clause_level(layout, words))
        return Encoding(words, clauses, clauses.index_select(0, layout.questions))
