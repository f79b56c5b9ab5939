"""What the trainer, and a saved model's files, know of a model of any task."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

from torch import Tensor, nn

from hms_dgl.networks.protocols import Network, Writer
from hms_dgl.settings import Settings


class Learner(nn.Module, ABC):
    settings_type: ClassVar[type[Settings]]

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """All that `restore` needs besides the weights, as JSON values."""

    @classmethod
    @abstractmethod
    def restore(cls, description: dict[str, Any]) -> Self: ...

    @abstractmethod
    def forward(self, batch: Any) -> Tensor:
        """Each example's loss."""

    @abstractmethod
    def served(self) -> Network | Writer:
        """The model as the solver sees it."""

    def weight_count(self) -> int:
        return sum(weight.numel() for weight in self.parameters())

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
