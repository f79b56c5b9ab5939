"""What the trainer and the evaluator know of a model."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, ClassVar, Self

from torch import Tensor, nn

from hms_dgl.corpus import Corpus, Example
from hms_dgl.errors import SettingError
from hms_dgl.expressions.templates import Template
from hms_dgl.settings import Settings


@dataclass(frozen=True, slots=True)
class Prediction:
    template: Template
    value: Fraction
    log_probability: float
    bonus: float = 0.0  # what the ranking adds for evidence that the search did not have

    @property
    def score(self) -> float:
        return self.log_probability + self.bonus


class Model(nn.Module, ABC):
    """Subclass this and name it as `--model your_package:YourModel`."""

    settings_type: ClassVar[type[Settings]]

    @classmethod
    @abstractmethod
    def prepare(cls, settings: Any, training: Corpus) -> Self:
        """An untrained model, with its vocabulary and the like taken from the training split."""

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """All that `restore` needs besides the weights, as JSON values."""

    @classmethod
    @abstractmethod
    def restore(cls, description: dict[str, Any]) -> Self: ...

    @abstractmethod
    def obstacle(self, example: Example) -> str:
        """Why the model cannot train on this example; empty if it can."""

    @abstractmethod
    def batch(self, problems: Corpus, targets: bool) -> Any:
        """The problems as one batch on the host: tensors in dataclasses, lists and tuples."""

    @abstractmethod
    def forward(self, batch: Any) -> Tensor:
        """Each problem's loss."""

    @abstractmethod
    def predict(self, batch: Any) -> list[list[Prediction]]:
        """Each problem's answers, best first."""

    def extended(self, settings: Any, training: Corpus) -> Self:
        """A copy to train further, which also has the words and constants of this training split."""
        raise SettingError(f"{type(self).__name__} cannot be trained further on other problems")

    def word_vectors(self) -> tuple[list[str], Tensor] | None:
        """The words and their embedding rows, if these are to start from word2vec."""
        return None

    def precompute(self, problems: Iterable[Corpus], cache_dir: Path) -> None:
        """Before training, cache whatever no epoch will change. Results must not depend on it."""

    def pretrained_weights(self) -> list[nn.Parameter]:
        """The weights that were learned elsewhere, and train at a gentler rate."""
        return []

    def hidden_matrices(self) -> list[nn.Parameter]:
        """The weights that map one hidden vector to another, which Muon may train."""
        layers = (layer for layer in self.modules() if not isinstance(layer, nn.Embedding | nn.EmbeddingBag))
        return [
            weight
            for layer in layers
            for weight in layer.parameters(recurse=False)
            if weight.ndim >= 2 and min(weight.shape[-2:]) >= 8
        ]
