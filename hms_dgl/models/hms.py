"""HMS: the encoder, the decoder and the search, joined into a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn

from hms_dgl.errors import SettingError, StorageError
from hms_dgl.expressions.roles import roles_of
from hms_dgl.expressions.templates import NO_ANSWER, Template
from hms_dgl.graph.layout import Layout
from hms_dgl.models.base import Model
from hms_dgl.models.decoder import Decoder, Memory
from hms_dgl.models.encoded import TorchEncoded
from hms_dgl.models.encoder import Encoder, WordInputs
from hms_dgl.models.roles import RoleClassifier
from hms_dgl.networks.glancing import glances
from hms_dgl.networks.hms_settings import HmsSettings
from hms_dgl.networks.protocols import Glance
from hms_dgl.ops.linear import Linear
from hms_dgl.ops.transfer import as_tensors
from hms_dgl.pretrained.checkpoint import full_name
from hms_dgl.pretrained.reader import Pieces, PretrainedReader
from hms_dgl.problems.constants import common_constants, obstacle_to
from hms_dgl.problems.corpus import Corpus, Example
from hms_dgl.problems.levels import Levels
from hms_dgl.problems.targets import Targets, schedule
from hms_dgl.problems.vocabulary import ABSENT, Vocabulary, is_spelling
from hms_dgl.search.beam import BeamSearch
from hms_dgl.search.plausibility import Plausibility
from hms_dgl.search.prediction import Prediction
from hms_dgl.search.ranking import Ranking

_DECISIVE = 0.4  # a gate under 0.1 or over 0.9
_PRETRAINED_CACHE = "pretrained"
_WORDS = "encoder.word_level.embedding"


@dataclass(frozen=True)
class Batch:
    examples: Sequence[Example] = field(metadata={"host": True})
    layout: Layout
    features: Tensor  # (words, features) rows of the vocabulary
    pieces: Pieces | None
    targets: Targets | None
    roles: Tensor | None  # (quantities,) the right ones


class Hms(Model):
    settings_type = HmsSettings

    def __init__(
        self, settings: HmsSettings, vocabulary: Vocabulary, constants: Sequence[str], plausibility: Plausibility
    ) -> None:
        super().__init__()
        self.settings, self.vocabulary, self.plausibility = settings, vocabulary, plausibility
        self.known_operators, self.implied_families = settings.operators.split(), settings.implied.split()
        self.generated = [*self.known_operators, *constants]
        self.pretrained = PretrainedReader(settings) if settings.pretrained else None
        self.encoder = self.make_encoder()
        self.decoder = self.make_decoder()
        self.roles = RoleClassifier(settings) if settings.role_loss else None
        for layer in () if settings.kaiming else (*self.encoder.modules(), *self.decoder.modules()):
            if isinstance(layer, Linear):
                layer.start_as_torch_does()

    def make_encoder(self) -> nn.Module:
        """Override this to try another encoder: any module from a `Layout` and `WordInputs` to an `Encoding`."""
        return Encoder(self.settings, len(self.vocabulary.features))

    def make_decoder(self) -> Decoder:
        return Decoder(self.settings, len(self.generated))

    @classmethod
    def prepare(cls, settings: HmsSettings, training: Corpus) -> Self:
        constants = common_constants(training, settings) + [NO_ANSWER] * settings.abstains
        settings = settings.model_copy(update={"pretrained": full_name(settings.pretrained, training.language)})
        model = cls(settings, Vocabulary.count(training, settings), constants, Plausibility.learn(training.examples))
        if model.pretrained:
            model.pretrained.standardise(training.graphs)
        return model

    def extended(self, settings: HmsSettings, training: Corpus) -> Self:
        vocabulary, rows = self.vocabulary.extended(training, settings)
        constants = list(
            dict.fromkeys(self.generated[len(self.known_operators) :] + common_constants(training, settings))
        )
        return self._regrown(settings, vocabulary, rows, constants)

    def with_meanings(self, meanings: Mapping[str, Tensor]) -> Self:
        known = self.vocabulary.features
        features = [*known, *sorted(meanings.keys() - set(known))]
        # What is learned of a word only corrects its meaning, so it starts from nothing.
        rows = [ABSENT if one in meanings or is_spelling(one) else row for row, one in enumerate(features)]
        constants = self.generated[len(self.known_operators) :]
        model = self._regrown(self.settings, Vocabulary(features, self.settings), rows, constants)
        nothing = torch.zeros(self.settings.embedding)
        table = torch.stack([meanings.get(feature, nothing) for feature in features])
        model.get_submodule(_WORDS).meanings = table
        return model

    def _regrown(self, settings: HmsSettings, vocabulary: Vocabulary, rows: list[int], constants: list[str]) -> Self:
        """With these weights, where `rows` gives the row that each feature starts from."""
        model, weights = type(self)(settings, vocabulary, constants, self.plausibility), self.state_dict()
        words, symbols = f"{_WORDS}.weight", "decoder.generated.weight"
        if words not in weights:
            raise SettingError(f"{type(self).__name__} has no table of words that could grow")
        weights[words] = weights[words][rows] * (torch.tensor(rows) != ABSENT)[:, None]
        weights[symbols] = torch.cat([weights[symbols], model.state_dict()[symbols][len(self.generated) :]])
        model.load_state_dict(weights)
        return model

    def describe(self) -> dict[str, Any]:
        return {
            "settings": self.settings.model_dump(),
            "constants": self.generated[len(self.known_operators) :],
            "plausibility": self.plausibility.log_ratios,
            "pretrained_digest": self.pretrained.frozen.digest if self.pretrained else None,
            "vocabulary": self.vocabulary.features,
        }

    @classmethod
    def restore(cls, description: dict[str, Any]) -> Self:
        settings: Any = cls.settings_type.checked(description["settings"])
        vocabulary = Vocabulary(description["vocabulary"], settings)
        model = cls(settings, vocabulary, description["constants"], Plausibility(description["plausibility"]))
        if model.pretrained and model.pretrained.frozen.digest != description["pretrained_digest"]:
            raise StorageError(f"{settings.pretrained} no longer has the weights that this model was trained on")
        return model

    def precompute(self, problems: Corpus, cache_dir: Path) -> None:
        if self.pretrained:
            self.pretrained.fill_cache(problems.graphs, cache_dir / _PRETRAINED_CACHE)

    def recall(self, problems: Corpus, cache_dir: Path) -> None:
        if self.pretrained:
            self.pretrained.read_cache(problems.graphs, cache_dir / _PRETRAINED_CACHE)

    def share(self, first: Self) -> None:
        if self.pretrained and first.pretrained:
            self.pretrained.frozen = first.pretrained.frozen

    def pretrained_weights(self) -> list[nn.Parameter]:
        return list(self.pretrained.tuned.parameters()) if self.pretrained else []

    def word_vectors(self) -> tuple[list[str], Tensor] | None:
        if self.settings.word2vec and isinstance(self.encoder, Encoder):
            return self.vocabulary.features, self.encoder.word_level.embedding.weight
        return None

    def obstacle(self, example: Example) -> str:
        return obstacle_to(example, self.generated)

    def batch(self, problems: Corpus, targets: bool) -> Batch:
        levels = Levels.of(problems, self.settings.by_clause)
        templates = [example.template or () for example in problems.examples]
        roles = (role for one in problems.examples for role in roles_of(one.template or (), one.quantities))
        return Batch(
            problems.examples,
            Layout(**vars(as_tensors(levels)), problems=problems),
            torch.from_numpy(self.vocabulary.rows(problems)),
            self.pretrained.pieces(problems.graphs) if self.pretrained else None,
            as_tensors(schedule(templates, self.generated, levels.membership)) if targets else None,
            torch.tensor(list(roles), dtype=torch.int64) if targets and self.roles else None,
        )

    def encode(self, batch: Batch) -> Memory:
        inputs = WordInputs(batch.features, self.pretrained(batch.pieces) if self.pretrained else None)
        return self.decoder.remember(batch.layout, self.encoder(batch.layout, inputs))

    def forward(self, batch: Batch) -> Tensor:
        memory = self.encode(batch)
        losses: Tensor = self.decoder(memory, batch.targets)
        if self.roles and batch.roles is not None:
            right = self.roles(batch.layout, memory.encoding).gather(1, batch.roles[:, None])[:, 0]
            losses = losses.index_add(0, batch.layout.quantity_problems, -self.settings.role_loss * right)
        return losses if memory.encoding.losses is None else losses + memory.encoding.losses

    @torch.no_grad()
    def predict(self, batch: Batch) -> list[list[Prediction]]:
        settings, memory = self.settings, self.encode(batch)
        network = TorchEncoded(self.decoder, memory, batch.layout.membership)
        quantities = [example.quantities for example in batch.examples]
        beams = BeamSearch(network, self.generated, quantities, settings).run()
        roles = self.roles(batch.layout, memory.encoding).tolist() if self.roles else None
        return Ranking(self.plausibility, settings.plausibility, settings.role_ranking).of(beams, quantities, roles)

    @torch.no_grad()
    def glances(self, problem: Corpus, template: Template) -> list[Glance]:
        batch = self.batch(problem, targets=False)
        network = TorchEncoded(self.decoder, self.encode(batch), batch.layout.membership)
        return glances(network, problem, self.generated, template)

    def observe(self, batch: Batch) -> dict[str, list[bool]]:
        """Eq. 17's gate at each node of the gold trees."""
        if self.decoder.gate is None or batch.targets is None:
            return {}
        logits: list[Tensor] = []
        with self.decoder.gate.register_forward_hook(lambda _, __, output: logits.append(output)):
            self(batch)
        gates, generated = logits[0][:, 0].sigmoid(), batch.targets.accepted[:, : len(self.generated)].any(1)
        facts = {"gate_near_0_or_1": (gates - 0.5).abs() > _DECISIVE, "gate_right": (gates > 0.5) == generated}
        return {name: fact.tolist() for name, fact in facts.items()}
