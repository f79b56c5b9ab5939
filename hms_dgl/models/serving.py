"""A torch model of word problems as the solver sees it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import Any

import torch

from hms_dgl.expressions.templates import Template
from hms_dgl.networks.protocols import Glance
from hms_dgl.ops.arithmetic import Arithmetic
from hms_dgl.problems.corpus import Corpus
from hms_dgl.search.prediction import Prediction

# A problem's few edges would not repay the building of DGL's blocks.
_ARITHMETIC = Arithmetic("torch", torch.float32)
_WORTH_THREADS = 8


class TorchNetwork:
    def __init__(self, model: Any) -> None:
        """Of a `Model`."""
        self._model, self._lock = model, Lock()
        self.operators: Sequence[str] = model.known_operators
        self.implied: Sequence[str] = model.implied_families

    def beams(self, problems: Corpus) -> list[list[Prediction]]:
        with self._lock, _threads_for(len(problems)), torch.inference_mode(), _ARITHMETIC.forward_pass():
            return list(self._model.predict(self._model.batch(problems, targets=False)))

    def glances(self, problem: Corpus, template: Template) -> Sequence[Glance | None]:
        with self._lock, torch.no_grad(), _ARITHMETIC.forward_pass():
            return list(self._model.glances(problem, template))


@contextmanager
def _threads_for(problems: int) -> Iterator[None]:
    """For a few problems, waking a second thread costs more than it saves."""
    usual = torch.get_num_threads()
    if problems >= _WORTH_THREADS or usual == 1:
        yield
        return
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(usual)
