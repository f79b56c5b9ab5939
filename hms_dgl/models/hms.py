"""HMS: the encoder, the decoder and the search, joined into a model."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import torch
from torch import Tensor, nn

from hms_dgl.corpus import Corpus, Example
from hms_dgl.expressions.templates import constants_of
from hms_dgl.expressions.tree import OPERATORS
from hms_dgl.graph.backend import dgl
from hms_dgl.graph.heterograph import to_heterograph
from hms_dgl.graph.indices import Indices
from hms_dgl.graph.layout import Layout
from hms_dgl.models.base import Model, Prediction
from hms_dgl.models.decoder import Decoder, Memory
from hms_dgl.models.encoder import Encoder
from hms_dgl.models.hms_settings import HmsSettings
from hms_dgl.models.plausibility import Plausibility
from hms_dgl.models.search import BeamSearch
from hms_dgl.models.targets import Targets, schedule
from hms_dgl.models.vocabulary import Vocabulary


@dataclass(frozen=True)
class Batch:
    examples: Sequence[Example] = field(metadata={"host": True})
    graph: dgl.DGLGraph
    layout: Layout
    features: Tensor  # (words, features) rows of the vocabulary
    targets: Targets | None


class Hms(Model):
    settings_type = HmsSettings

    def __init__(
        self, settings: HmsSettings, vocabulary: Vocabulary, constants: Sequence[str], plausibility: Plausibility
    ) -> None:
        super().__init__()
        self.settings, self.vocabulary, self.plausibility = settings, vocabulary, plausibility
        self.generated = [*OPERATORS, *constants]
        self.encoder = self.make_encoder()
        self.decoder = Decoder(settings, len(self.generated))

    def make_encoder(self) -> nn.Module:
        """Override this to try another encoder: any module from a `Layout` and word features to an `Encoding`."""
        return Encoder(self.settings, len(self.vocabulary.features))

    @classmethod
    def prepare(cls, settings: HmsSettings, training: Corpus) -> Self:
        counts = Counter(constant for example in training.examples for constant in constants_of(example.template or ()))
        constants = sorted(constant for constant, count in counts.items() if count >= settings.min_constant_count)
        return cls(settings, Vocabulary.count(training, settings), constants, Plausibility.learn(training.examples))

    def describe(self) -> dict[str, Any]:
        return {
            "settings": self.settings.model_dump(),
            "constants": self.generated[len(OPERATORS) :],
            "plausibility": self.plausibility.log_ratios,
            "vocabulary": self.vocabulary.features,
        }

    @classmethod
    def restore(cls, description: dict[str, Any]) -> Self:
        settings: Any = cls.settings_type.checked(description["settings"])
        vocabulary = Vocabulary(description["vocabulary"], settings)
        return cls(settings, vocabulary, description["constants"], Plausibility(description["plausibility"]))

    def word_vectors(self) -> tuple[list[str], Tensor] | None:
        if self.settings.word2vec and isinstance(self.encoder, Encoder):
            return self.vocabulary.features, self.encoder.word_level.embedding.weight
        return None

    def obstacle(self, example: Example) -> str:
        if example.template is None:
            return example.fault
        rare = [constant for constant in constants_of(example.template) if constant not in self.generated]
        return f"needs the rare constant {rare[0]}" if rare else ""

    def batcher(self, corpus: Corpus, targets: bool) -> Callable[[Indices], Batch]:
        index = self.vocabulary.indexer(corpus.graphs.strings)

        def cut(problems: Indices) -> Batch:
            chosen = corpus.select(problems)
            graph = to_heterograph(chosen.graphs)
            layout = Layout.of(graph)
            templates = [example.template or () for example in chosen.examples]
            scheduled = schedule(templates, self.generated, layout.membership) if targets else None
            return Batch(chosen.examples, graph, layout, torch.from_numpy(index(chosen)), scheduled)

        return cut

    def encode(self, batch: Batch) -> Memory:
        return self.decoder.remember(batch.layout, self.encoder(batch.layout, batch.features))

    def forward(self, batch: Batch) -> Tensor:
        losses: Tensor = self.decoder(self.encode(batch), batch.targets)
        return losses

    @torch.no_grad()
    def predict(self, batch: Batch) -> list[list[Prediction]]:
        settings, quantities = self.settings, [example.quantities for example in batch.examples]
        beams = BeamSearch(
            self.decoder,
            self.encode(batch),
            batch.layout.membership,
            self.generated,
            quantities,
            settings.beam,
            settings.max_symbols,
        ).run()
        if not settings.plausibility:
            return beams
        pairs = zip(beams, quantities, strict=True)
        return [self.plausibility.rank(beam, own, settings.plausibility) for beam, own in pairs]
