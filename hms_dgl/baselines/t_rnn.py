"""T-RNN (Wang et al. 2019): Math-EN writes a tree without its operators, and a recursive network fills them in.

The two stages share no weight, and each learns from the gold trees.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor, nn

from hms_dgl.baselines.math_en import MathEn
from hms_dgl.baselines.normal_form import normal_form
from hms_dgl.baselines.padded import Padded, dot_attention
from hms_dgl.baselines.recurrent import BiLstm
from hms_dgl.baselines.sequence_model import Batch, Beam, SequenceSettings
from hms_dgl.expressions.operators import PAPER_OPERATORS
from hms_dgl.expressions.templates import Template, places_of, subtrees_of
from hms_dgl.models.embedding import WordEmbedding
from hms_dgl.ops.dropout import Dropout
from hms_dgl.ops.linear import Linear
from hms_dgl.ops.transfer import to_device
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.vocabulary import Vocabulary

BLANK = "?"


@dataclass(frozen=True)
class Trees:
    """Inner nodes by height. Rows count the constants, then every problem's quantities, then lower nodes."""

    levels: list[Tensor]  # each (nodes, 2): the children's rows
    owners: Tensor  # (nodes,) each node's tree
    operators: Tensor  # (nodes,) the right ones, where the trees have them
    places: list[tuple[int, int]] = field(metadata={"host": True})  # each node's tree, and its place there

    @classmethod
    def of(cls, trees: Sequence[tuple[int, Template]], constants: Sequence[str], text: Padded) -> "Trees":
        """Each tree comes with its problem."""
        rows: dict[tuple[int, int], int] = {}
        by_height = defaultdict(list)
        count, width = text.has_quantity.shape
        for tree, (problem, template) in enumerate(trees):
            for node in reversed(subtrees_of(template, (*PAPER_OPERATORS, BLANK))):
                if node.children:
                    by_height[node.height].append((tree, node.place, *(child.place for child in node.children)))
                elif quantities := places_of(template[node.place]):
                    rows[tree, node.place] = len(constants) + problem * width + quantities[0]
                else:
                    rows[tree, node.place] = constants.index(template[node.place])
        levels = [nodes for _, nodes in sorted(by_height.items())]
        places = [(tree, place) for nodes in levels for tree, place, _, _ in nodes]
        rows.update({node: row for row, node in enumerate(places, len(constants) + count * width)})
        symbols = (trees[tree][1][place] for tree, place in places)
        return cls(
            [torch.tensor([(rows[at, left], rows[at, right]) for at, _, left, right in nodes]) for nodes in levels],
            torch.tensor([tree for tree, _ in places], dtype=torch.int64),
            torch.tensor([PAPER_OPERATORS.index(one) if one != BLANK else 0 for one in symbols], dtype=torch.int64),
            places,
        )


class OperatorFiller(nn.Module):
    """A quantity is `tanh(W_q [sum_i softmax_i(h . h_i) h_i, h])`, and an inner node `ReLU(W [left, right])`."""

    def __init__(self, settings: SequenceSettings, vocabulary_size: int, constant_count: int) -> None:
        super().__init__()
        hidden = settings.hidden
        self.embedding, self.encoder = WordEmbedding(settings, vocabulary_size), BiLstm(settings)
        self.constants, self.operators = (
            nn.Embedding(constant_count, hidden),
            nn.Embedding(len(PAPER_OPERATORS), hidden),
        )
        nn.init.normal_(self.constants.weight, std=0.3)
        nn.init.normal_(self.operators.weight, std=0.05)
        self.leaf, self.merge = Linear(2 * hidden, hidden), Linear(2 * hidden, hidden)
        self.dropout = Dropout(settings.dropout)

    def forward(self, text: Padded, trees: Trees) -> Tensor:  # -> (nodes, operators) log-probabilities
        words, _ = self.encoder(text, text.grid.table(self.embedding.embed(text.features)))
        own = text.at_quantities(words)
        quantities = torch.cat([dot_attention(own, words, text.grid.real), own], dim=2).flatten(0, 1)
        table = torch.cat([self.constants.weight, self.leaf(self.dropout(quantities)).tanh()])
        leaves = len(table)
        for children in trees.levels:
            table = torch.cat([table, self.merge(nn.functional.embedding(children, table).flatten(1)).relu()])
        scores: Tensor = self.dropout(table[leaves:]) @ self.operators.weight.T
        return scores.log_softmax(1)


class TRnn(MathEn):
    signs = (BLANK,)

    def __init__(self, settings: SequenceSettings, vocabulary: Vocabulary, constants: Sequence[str]) -> None:
        super().__init__(settings, vocabulary, constants)
        self.filler = OperatorFiller(settings, len(vocabulary.features), len(constants))

    def write(self, template: Template) -> list[str]:
        return [BLANK if symbol in PAPER_OPERATORS else symbol for symbol in super().write(template)]

    def batch(self, problems: Corpus, targets: bool) -> Batch:
        batch = super().batch(problems, targets)
        if not targets:
            return batch
        gold = [normal_form(example.template or ()) for example in problems.examples]
        return replace(batch, own=Trees.of(list(enumerate(gold)), self.constants, batch.text))

    def forward(self, batch: Batch) -> Tensor:
        right = self.filler(batch.text, batch.own).gather(1, batch.own.operators[:, None])[:, 0]
        return super().forward(batch).index_add(0, batch.own.owners, -right)

    def beams(self, batch: Batch) -> list[Beam]:
        """Each blank takes its likeliest operator, whatever the others take."""
        blank = [(problem, *one) for problem, beam in enumerate(super().beams(batch)) for one in beam]
        trees = Trees.of([(problem, template) for problem, template, _ in blank], self.constants, batch.text)
        added, chosen = self.filler(batch.text, to_device(trees, batch.text.features.device)).max(1)
        symbols, scores = [list(template) for _, template, _ in blank], [score for _, _, score in blank]
        for (tree, place), operator, score in zip(trees.places, chosen.tolist(), added.tolist(), strict=True):
            symbols[tree][place] = PAPER_OPERATORS[operator]
            scores[tree] += score
        beams: list[Beam] = [[] for _ in batch.examples]
        for (problem, _, _), template, score in zip(blank, symbols, scores, strict=True):
            beams[problem].append((tuple(template), score))
        return beams

    def observe(self, batch: Batch) -> dict[str, list[bool]]:
        filled = self.filler(batch.text, batch.own).argmax(1) == batch.own.operators
        return super().observe(batch) | {"operator_right": filled.tolist()}
