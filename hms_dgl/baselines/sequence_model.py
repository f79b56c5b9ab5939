"""What the sequence-to-sequence baselines share. Each gives its own encoder, and its way to write an expression."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from hms_dgl.baselines.padded import Padded
from hms_dgl.baselines.recurrent import State, read_packed
from hms_dgl.baselines.sequence_decoder import END, Context, SequenceDecoder
from hms_dgl.baselines.significance import Significance
from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.operators import PAPER_OPERATORS
from hms_dgl.expressions.templates import Template, fill, places_of, slot
from hms_dgl.expressions.tree import evaluate
from hms_dgl.models.base import Model
from hms_dgl.models.embedding import WordEmbedding
from hms_dgl.ops.grid import Grid
from hms_dgl.problems.constants import common_constants, obstacle_to
from hms_dgl.problems.corpus import Corpus, Example
from hms_dgl.problems.vocabulary import Vocabulary
from hms_dgl.problems.word_settings import WordSettings
from hms_dgl.search.prediction import Prediction

SLOTS = 15  # later numbers share the last

Beam = list[tuple[Template, float]]  # with log-probabilities


class SequenceSettings(WordSettings):
    hidden: int = Field(default=512, ge=8, multiple_of=8, description="width of every hidden vector")
    significance: float = Field(
        default=0.1, ge=0, lt=1, description="a number that is less likely to be needed gets no slot; 0 keeps all"
    )


@dataclass(frozen=True)
class Sequences:
    grid: Grid
    lengths: Tensor = field(metadata={"host": True})
    previous: Tensor  # (problems, steps) the column that each step reads
    accepted: Tensor  # (steps of all, columns) the right ones; a number that the text has twice gives two
    significant: Tensor  # (problems, quantities)


@dataclass(frozen=True)
class Batch:
    examples: Sequence[Example] = field(metadata={"host": True})
    text: Padded
    targets: Sequences | None
    own: Any = None  # what one kind of model adds


class SequenceModel(Model):
    settings_type = SequenceSettings
    signs: ClassVar[tuple[str, ...]]  # the symbols that are no number
    attends: ClassVar[bool]

    def __init__(self, settings: SequenceSettings, vocabulary: Vocabulary, constants: Sequence[str]) -> None:
        super().__init__()
        self.settings, self.vocabulary, self.constants = settings, vocabulary, list(constants)
        self.generated = ["END", *self.signs, *constants]
        self.embedding = WordEmbedding(settings, len(vocabulary.features))
        self.significance = Significance(settings)
        self.slots = nn.Embedding(SLOTS, settings.embedding)
        nn.init.normal_(self.slots.weight, std=0.3)
        self.encoder = self.make_encoder()
        self.decoder = SequenceDecoder(settings, len(self.generated) + SLOTS, self.attends)

    @abstractmethod
    def make_encoder(self) -> nn.Module:
        """A module from `Padded` and the words' embeddings to their states and the decoder's first."""

    @abstractmethod
    def write(self, template: Template) -> list[str]: ...

    @abstractmethod
    def read(self, symbols: Sequence[str]) -> Template | None:
        """None if they are no expression."""

    def rules(self, written: Tensor, columns: int) -> Tensor:
        """Which columns may follow each of those written: by default, all."""
        return written.new_ones((*written.shape, columns), dtype=torch.bool)

    @classmethod
    def prepare(cls, settings: SequenceSettings, training: Corpus) -> Self:
        return cls(settings, Vocabulary.count(training, settings), common_constants(training, settings))

    def describe(self) -> dict[str, Any]:
        settings = self.settings.model_dump()
        return {"settings": settings, "constants": self.constants, "vocabulary": self.vocabulary.features}

    @classmethod
    def restore(cls, description: dict[str, Any]) -> Self:
        settings = SequenceSettings.checked(description["settings"])
        return cls(settings, Vocabulary(description["vocabulary"], settings), description["constants"])

    def word_vectors(self) -> tuple[list[str], Tensor] | None:
        return (self.vocabulary.features, self.embedding.weight) if self.settings.word2vec else None

    def obstacle(self, example: Example) -> str:
        return obstacle_to(example, [*PAPER_OPERATORS, *self.constants])

    def batch(self, problems: Corpus, targets: bool) -> Batch:
        text = Padded.of(problems, self.vocabulary)
        return Batch(problems.examples, text, self._sequences(problems.examples, text) if targets else None)

    def _sequences(self, examples: Sequence[Example], text: Padded) -> Sequences:
        first = len(self.generated)
        lines = [[*map(self._columns, self.write(example.template or ())), [END]] for example in examples]
        lengths, steps = np.array([len(line) for line in lines]), [step for line in lines for step in line]
        grid, accepted = Grid.of(lengths), np.zeros((len(steps), first + text.has_quantity.shape[1]), dtype=bool)
        for row, columns in enumerate(steps):
            accepted[row, columns] = True
        significant = np.logical_or.reduceat(accepted[:, first:], np.cumsum(lengths) - lengths)
        previous = grid.table(torch.tensor([columns[0] for columns in steps]).roll(1))
        return Sequences(grid, torch.from_numpy(lengths), previous, *map(torch.from_numpy, (accepted, significant)))

    def _columns(self, symbol: str) -> list[int]:
        return [len(self.generated) + place for place in places_of(symbol)] or [self.generated.index(symbol)]

    def encode(self, text: Padded, needed: Tensor | None = None) -> tuple[Context, State, Tensor]:
        """Map the significant numbers to slots, and read the text. Also gives the logits of their significance."""
        words = text.grid.table(self.embedding.embed(text.features))
        logits = self.significance(text, words)
        kept = (logits.sigmoid() >= self.settings.significance) & text.has_quantity
        kept = kept if needed is None else kept | needed
        slots = (kept.cumsum(1) - 1).clamp(0, SLOTS - 1)
        marks = self.slots(slots) * kept[:, :, None]
        states, start = self.encoder(
            text, words.scatter_add(1, text.quantity_words[:, :, None].expand_as(marks), marks)
        )
        own = torch.arange(len(self.generated), device=words.device).expand(len(words), -1)
        rows, offered = torch.cat([own, len(self.generated) + slots], dim=1), torch.cat([own >= 0, kept], dim=1)
        return Context(states, text.grid.real, rows, offered), start, logits

    def forward(self, batch: Batch) -> Tensor:
        assert batch.targets
        targets, grid, decoder = batch.targets, batch.targets.grid, self.decoder
        context, start, logits = self.encode(batch.text, targets.significant)
        states, _ = read_packed(decoder.layers, decoder.embed(context, targets.previous), targets.lengths, start)
        legal = grid.flat(self.rules(targets.previous, context.rows.shape[1]))
        symbols = decoder.log_probabilities(context, states, grid.cells, legal)
        right = grid.table(symbols.masked_fill(~targets.accepted, -torch.inf).logsumexp(1)) * grid.real
        doubts = functional.binary_cross_entropy_with_logits(logits, targets.significant.to(logits), reduction="none")
        return (doubts * batch.text.has_quantity).sum(1) - right.sum(1)

    def beams(self, batch: Batch) -> list[Beam]:
        context, start, _ = self.encode(batch.text)
        symbols = [*self.generated, *map(slot, range(batch.text.has_quantity.shape[1]))]
        return [
            [(template, score) for line, score in beam if (template := self.read([symbols[at] for at in line]))]
            for beam in self.decoder.search(context, start, self.rules, self.settings.beam, self.settings.max_symbols)
        ]

    @torch.no_grad()
    def predict(self, batch: Batch) -> list[list[Prediction]]:
        return list(map(with_values, self.beams(batch), batch.examples))

    def observe(self, batch: Batch) -> dict[str, list[bool]]:
        assert batch.targets
        text, significant = batch.text, batch.targets.significant
        judged = self.significance(text, text.grid.table(self.embedding.embed(text.features))) > 0
        facts = {"significance_right": judged == significant, "significant": significant}
        return {name: fact[text.has_quantity].tolist() for name, fact in facts.items()}


def with_values(beam: Beam, example: Example) -> list[Prediction]:
    """Best first, without the expressions that have no value."""
    predictions = []
    for template, score in beam:
        with suppress(ExpressionError):
            predictions.append(Prediction(template, evaluate(fill(template, example.quantities)), score))
    return sorted(predictions, key=lambda prediction: -prediction.score)
