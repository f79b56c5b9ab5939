"""The encoder and the decoder, joined into a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from hms_dgl.mathematics.alphabet import END, MAX_ANSWER, START, decode
from hms_dgl.mathematics.layers import DecoderLayer, Embedding, EncoderLayer, Memory
from hms_dgl.mathematics.questions import Texts
from hms_dgl.mathematics.serving import TransformerWriter
from hms_dgl.mathematics.settings import TransformerSettings
from hms_dgl.models.learner import Learner
from hms_dgl.networks.protocols import Writer, Written
from hms_dgl.ops.grid import Grid
from hms_dgl.ops.transfer import to_device
from hms_dgl.problems.indices import Indices, owners, positions


@dataclass(frozen=True)
class Lines:
    codes: Tensor  # (characters,)
    positions: Tensor  # (characters,)
    grid: Grid

    @classmethod
    def of(cls, texts: Texts, closed: bool) -> "Lines":
        """Each text after START, and if `closed` before END."""
        lengths = texts.runs.counts + 1 + closed
        places = positions(lengths)
        codes = np.where(places, END, START)
        codes[(places > 0) & (places <= texts.runs.counts[owners(lengths)])] = texts.codes
        return cls(torch.from_numpy(codes), torch.from_numpy(places), Grid.of(lengths))


@dataclass(frozen=True)
class Batch:
    questions: Lines
    answers: Lines

    @classmethod
    def of(cls, questions: Texts, answers: Texts, places: Indices) -> "Batch":
        return cls(Lines.of(questions.select(places), closed=True), Lines.of(answers.select(places), closed=False))


class Transformer(Learner):
    settings_type = TransformerSettings

    def __init__(self, settings: TransformerSettings) -> None:
        super().__init__()
        self.settings, self.embedding = settings, Embedding(settings)
        self.encoder = nn.ModuleList(EncoderLayer(settings) for _ in range(settings.layers))
        self.decoder = nn.ModuleList(DecoderLayer(settings) for _ in range(settings.layers))

    def describe(self) -> dict[str, Any]:
        return {"settings": self.settings.model_dump()}

    @classmethod
    def restore(cls, description: dict[str, Any]) -> Self:
        return cls(TransformerSettings.checked(description["settings"]))

    def served(self) -> Writer:
        return TransformerWriter(lambda questions: self.answer(Lines.of(questions, closed=True)))

    def encode(self, questions: Lines) -> list[Memory]:
        """What each layer of the decoder can retrieve of the questions."""
        rows = self.embedding(questions.codes, questions.positions)
        for layer in self.encoder:
            rows = layer(questions.grid, rows)
        layers: Any = self.decoder
        return [layer.cross.remember(questions.grid, rows) for layer in layers]

    def decode(
        self, questions: Sequence[Memory], answers: Lines, past: Sequence[Memory] = ()
    ) -> tuple[Tensor, list[Memory]]:
        """The logits of each character's successor, and the keys and values that later characters need."""
        rows, seen = self.embedding(answers.codes, answers.positions), []
        for depth, layer in enumerate(self.decoder):
            rows, own = layer(answers.grid, rows, questions[depth], past[depth] if past else None)
            seen.append(own)
        return rows @ self.embedding.characters.weight.T, seen

    def forward(self, batch: Batch) -> Tensor:
        answers = batch.answers
        successors = answers.codes.roll(-1)
        logits, _ = self.decode(self.encode(batch.questions), answers)
        losses = functional.cross_entropy(logits, successors.where(successors != START, END), reduction="none")
        return (answers.grid.table(losses) * answers.grid.real).sum(1)

    @torch.no_grad()
    def answer(self, questions: Lines) -> list[Written]:
        """Greedy, one character a step, with the earlier ones' keys and values kept."""
        memory, count, device = self.encode(questions), len(questions.grid.rows), questions.codes.device
        grid, codes = (
            to_device(Grid.of(np.ones(count, dtype=np.int64)), device),
            questions.codes.new_full([count], START),
        )
        written, scores, ended, past = [], torch.zeros(count, device=device), codes == END, list[Memory]()
        for position in range(MAX_ANSWER + 1):
            logits, past = self.decode(memory, Lines(codes, torch.full_like(codes, position), grid), past)
            best, codes = logits.log_softmax(1).max(1)
            scores, codes = scores + best.masked_fill(ended, 0), codes.masked_fill(ended, END)
            written.append(codes)
            if (ended := codes == END).all():
                break
        texts = map(decode, torch.stack(written, dim=1).tolist())
        return list(map(Written, texts, (scores.exp() * ended).tolist()))
