"""What a run and the solver know of a model of word problems."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from torch import Tensor

from hms_dgl.errors import SettingError
from hms_dgl.expressions.operators import PAPER_OPERATORS
from hms_dgl.expressions.templates import Template
from hms_dgl.models.learner import Learner
from hms_dgl.models.serving import TorchNetwork
from hms_dgl.networks.protocols import Glance, Network
from hms_dgl.problems.corpus import Corpus, Example
from hms_dgl.search.prediction import Prediction


class Model(Learner):
    """Subclass this and name it as `--model your_package:YourModel`."""

    known_operators: Sequence[str] = PAPER_OPERATORS
    implied_families: Sequence[str] = ()  # of the implied values that its problems must come with

    @classmethod
    @abstractmethod
    def prepare(cls, settings: Any, training: Corpus) -> Self:
        """An untrained model, with its vocabulary and the like taken from the training split."""

    @abstractmethod
    def obstacle(self, example: Example) -> str:
        """Why the model cannot train on this example; empty if it can."""

    @abstractmethod
    def batch(self, problems: Corpus, targets: bool) -> Any:
        """The problems as one batch on the host: tensors in dataclasses, lists and tuples."""

    @abstractmethod
    def predict(self, batch: Any) -> list[list[Prediction]]:
        """Each problem's answers, best first."""

    def extended(self, settings: Any, training: Corpus) -> Self:
        """A copy to train further, which also has the words and constants of this training split."""
        raise SettingError(f"{type(self).__name__} cannot be trained further on other problems")

    def with_meanings(self, meanings: Mapping[str, Tensor]) -> Self:
        """An untrained copy that knows these words too, each by a vector that no training changes."""
        raise SettingError(f"{type(self).__name__} cannot take meanings")

    def word_vectors(self) -> tuple[list[str], Tensor] | None:
        """The words and their embedding rows, if these are to start from word2vec."""
        return None

    def precompute(self, problems: Corpus, cache_dir: Path) -> None:
        """Before training, cache whatever no epoch will change. Results must not depend on it."""

    def recall(self, problems: Corpus, cache_dir: Path) -> None:
        """Take up what is left of what `precompute` cached for these same problems, and compute nothing."""

    def share(self, first: Self) -> None:
        """As a later member of an ensemble, drop whatever never trains, and use the first member's."""

    def settle(self, validation: Corpus, predict: Callable[[Corpus], list[list[Prediction]]]) -> None:
        """After training, choose on validation data what no gradient can, such as a threshold."""

    def observe(self, batch: Any) -> dict[str, list[bool]]:
        """Yes-or-no facts about the model's parts, on a batch with targets. `metrics.json` gives each one's share."""
        return {}

    def glances(self, problem: Corpus, template: Template) -> Sequence[Glance | None]:
        """What it looks at as it writes each symbol, if it can say."""
        return [None] * len(template)

    def served(self) -> Network:
        return TorchNetwork(self)
