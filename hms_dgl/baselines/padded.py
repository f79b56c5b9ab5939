"""A batch of problems as a table of words, and the recurrent layers that read it without its padding."""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from hms_dgl.corpus import Corpus
from hms_dgl.graph.indices import owners, positions
from hms_dgl.graph.table import NO_QUANTITY
from hms_dgl.models.vocabulary import Vocabulary
from hms_dgl.models.word_settings import WordSettings
from hms_dgl.ops.dropout import Dropout
from hms_dgl.ops.grid import Grid

State = tuple[Tensor, Tensor]  # an LSTM's h and c, each (layers, problems, hidden)


@dataclass(frozen=True)
class Padded:
    features: Tensor  # (words, features) rows of the vocabulary
    grid: Grid
    lengths: Tensor = field(metadata={"host": True})  # (problems,)
    clauses: Tensor  # (words,) each word's clause within its problem
    asks: Tensor  # (words,) whether it is in the last clause of several
    quantities: Grid  # a problem with none has one cell, which `has_quantity` leaves out
    quantity_words: Tensor  # (problems, most quantities) their places among the problem's words
    has_quantity: Tensor  # (problems, most quantities) false for padding

    @classmethod
    def of(cls, problems: Corpus, vocabulary: Vocabulary) -> "Padded":
        graphs = problems.graphs
        lengths, clause_counts = graphs.problem_words.counts, graphs.problem_clauses.counts
        clauses = positions(clause_counts)[owners(graphs.clause_words.counts)]
        asks = (clauses > 0) & (clauses == (clause_counts - 1)[owners(lengths)])
        counts = torch.tensor([len(example.quantities) for example in problems.examples])
        has_quantity = torch.arange(max(1, int(counts.max()))) < counts[:, None]
        places = torch.zeros(has_quantity.shape, dtype=torch.int64)
        places[has_quantity] = torch.from_numpy(positions(lengths)[graphs.words["quantity"] != NO_QUANTITY])
        return cls(
            torch.from_numpy(vocabulary.rows(problems)),
            Grid.of(lengths),
            torch.from_numpy(lengths),
            torch.from_numpy(clauses),
            torch.from_numpy(asks),
            Grid.of(counts.clamp(min=1).numpy()),
            places,
            has_quantity,
        )

    def at_quantities(self, table: Tensor) -> Tensor:  # (problems, words, width) -> (problems, quantities, width)
        return table.gather(1, self.quantity_words[:, :, None].expand(-1, -1, table.shape[2]))


def read_table(layers: nn.RNNBase, table: Tensor, lengths: Tensor, start: State | None = None) -> tuple[Tensor, Any]:
    """Each step's output, and each line's state at its own end."""
    outputs, ends = layers(pack_padded_sequence(table, lengths, batch_first=True, enforce_sorted=False), start)
    return pad_packed_sequence(outputs, batch_first=True)[0], ends


def between_layers(settings: WordSettings, rate: float) -> dict[str, Any]:
    """torch warns of dropout between the layers of a single one."""
    return {"num_layers": settings.layers, "dropout": rate * (settings.layers > 1), "batch_first": True}


class BiLstm(nn.Module):
    """Each direction is half of `hidden` wide, and the two are joined."""

    def __init__(self, settings: WordSettings) -> None:
        super().__init__()
        stack = between_layers(settings, settings.encoder_dropout)
        self.layers = nn.LSTM(settings.embedding, settings.hidden // 2, bidirectional=True, **stack)
        self.dropout = Dropout(settings.encoder_dropout)

    def forward(self, text: Padded, words: Tensor) -> tuple[Tensor, State]:  # -> (problems, words, hidden)
        outputs, ends = read_table(self.layers, self.dropout(words), text.lengths)
        state, cell = (torch.cat([end[0::2], end[1::2]], dim=2) for end in ends)
        return outputs, (state, cell)


def dot_attention(queries: Tensor, words: Tensor, real: Tensor) -> Tensor:
    """`sum_i softmax_i(q . h_i) h_i` for queries (problems, any, hidden), over each problem's real words."""
    return (queries @ words.mT).masked_fill(~real[:, None], -torch.inf).softmax(2) @ words
