"""The LSTM decoder that DNS, Math-EN, T-RNN and GROUP-ATT share, and its beam search.

A problem's columns are the end, the model's own symbols, and then its quantities. A quantity is embedded and scored
by its slot: n1, n2, ...
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from hms_dgl.baselines.padded import dot_attention
from hms_dgl.baselines.recurrent import State, between_layers
from hms_dgl.ops.dropout import Dropout
from hms_dgl.ops.linear import Linear
from hms_dgl.problems.word_settings import WordSettings

END = 0  # its column, which also starts a sequence

# From the columns written so far (lines, steps), to which of this many may follow each (lines, steps, columns).
Rules = Callable[[Tensor, int], Tensor]


@dataclass(frozen=True)
class Context:
    """What the decoder reads of each problem."""

    words: Tensor  # (problems, words, hidden)
    real: Tensor  # (problems, words)
    rows: Tensor  # (problems, columns) of the decoder's tables
    offered: Tensor  # (problems, columns) false for a quantity that has no slot

    def select(self, problems: Tensor) -> "Context":
        return Context(self.words[problems], self.real[problems], self.rows[problems], self.offered[problems])


class SequenceDecoder(nn.Module):
    """`P = softmax(W_o s)`, or with attention `softmax(W_o tanh(W [sum_i softmax_i(s . h_i) h_i, s]))`.

    Nothing but the symbol is fed back, so under teacher forcing all the steps are one call.
    """

    def __init__(self, settings: WordSettings, symbol_count: int, attends: bool) -> None:
        super().__init__()
        self.inputs = nn.Embedding(symbol_count, settings.embedding)
        self.outputs = nn.Embedding(symbol_count, settings.hidden)
        nn.init.normal_(self.inputs.weight, std=0.3)
        nn.init.normal_(self.outputs.weight, std=0.05)
        self.layers = nn.LSTM(settings.embedding, settings.hidden, **between_layers(settings, settings.dropout))
        self.mix = Linear(2 * settings.hidden, settings.hidden) if attends else None
        self.dropout = Dropout(settings.dropout)

    def embed(self, context: Context, columns: Tensor) -> Tensor:  # (problems, any) -> (problems, any, embedding)
        embedded: Tensor = self.dropout(self.inputs(context.rows.gather(1, columns)))
        return embedded

    def log_probabilities(self, context: Context, states: Tensor, cells: Tensor, legal: Tensor) -> Tensor:
        """For these cells of the states (problems, any, hidden) -> (cells, columns)"""
        problems, hidden = cells // states.shape[1], states.flatten(0, 1).index_select(0, cells)
        if self.mix:
            seen = dot_attention(states, context.words, context.real).flatten(0, 1).index_select(0, cells)
            hidden = self.mix(torch.cat([seen, hidden], dim=1)).tanh()
        scores: Tensor = (self.dropout(hidden) @ self.outputs.weight.T).gather(1, context.rows[problems])
        return scores.masked_fill(~(legal & context.offered[problems]), -torch.inf).log_softmax(1)

    def search(
        self, context: Context, start: State, rules: Rules, width: int, max_symbols: int
    ) -> list[list[tuple[list[int], float]]]:
        """Each problem's finished sequences with their log-probabilities. It leaves the batch once all are done."""
        (count, columns), device = context.rows.shape, context.rows.device
        found: list[list[tuple[list[int], float]]] = [[] for _ in range(count)]
        problems, written = torch.arange(count, device=device), context.rows.new_full((count, width, 1), END)
        scores = context.words.new_full((count, width), -torch.inf)
        scores[:, 0] = 0
        state, done = tuple(part.repeat_interleave(width, dim=1) for part in start), scores > 0
        stays = scores.new_full((columns,), -torch.inf)
        stays[END] = 0
        for step in range(max_symbols + 1):
            states, state = self.layers(self.embed(context, written[:, :, -1]).flatten(0, 1)[:, None], state)
            lines, legal = torch.arange(len(states), device=device), rules(written.flatten(0, 1), columns)[:, -1]
            added = self.log_probabilities(context, states.view(len(problems), width, -1), lines, legal)
            added = torch.where(done[:, :, None], stays, added.view(-1, width, columns))
            scores, best = (scores[:, :, None] + added).flatten(1).topk(width)
            parents = lines.view(-1, width).gather(1, best // columns)
            written = torch.cat([written.flatten(0, 1)[parents], best[:, :, None] % columns], dim=2)
            done = (written[:, :, -1] == END) | scores.isinf()
            over = done.all(1) | (step == max_symbols)
            for problem, beam, own in zip(*(part[over].tolist() for part in (problems, written, scores)), strict=True):
                ended = (pair for pair in zip(beam, own, strict=True) if pair[0][-1] == END and pair[1] > -torch.inf)
                found[problem] = [(line[1 : line.index(END, 1)], score) for line, score in ended]
            going = (~over).nonzero()[:, 0]
            if not len(going):
                break
            problems, written, scores, done = (part[going] for part in (problems, written, scores, done))
            context, state = context.select(going), tuple(part[:, parents[going].flatten()] for part in state)
        return found
