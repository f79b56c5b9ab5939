"""A batch of problems as a table of words, for the models that read them so."""

from dataclasses import dataclass, field

import torch
from torch import Tensor

from hms_dgl.ops.grid import Grid
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.indices import owners, positions
from hms_dgl.problems.table import NO_QUANTITY
from hms_dgl.problems.vocabulary import Vocabulary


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


def dot_attention(queries: Tensor, words: Tensor, real: Tensor) -> Tensor:
    """`sum_i softmax_i(q . h_i) h_i` for queries (problems, any, hidden), over each problem's real words."""
    return (queries @ words.mT).masked_fill(~real[:, None], -torch.inf).softmax(2) @ words
