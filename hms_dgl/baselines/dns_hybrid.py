"""DNS's hybrid: borrow the template of a training problem that is alike enough, and otherwise write one."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np

from hms_dgl.baselines.dns import Dns
from hms_dgl.baselines.retrieval import Retrieval, masked_texts
from hms_dgl.baselines.sequence_model import Batch, SequenceSettings, with_values
from hms_dgl.errors import DataError
from hms_dgl.problems.corpus import Corpus
from hms_dgl.search.prediction import Prediction, is_right

_NEVER = 2.0  # no similarity passes 1
_THRESHOLDS = [_NEVER, *(step / 50 for step in range(50, 0, -1))]


class DnsHybrid(Dns):
    retrieval: Retrieval
    threshold = _NEVER  # until `settle`, so that the epoch is chosen for the network alone

    @classmethod
    def prepare(cls, settings: SequenceSettings, training: Corpus) -> Self:
        model, pairs = super().prepare(settings, training), zip(masked_texts(training), training.examples, strict=True)
        known = [(text, example.template) for text, example in pairs if example.template]
        if not known:
            raise DataError("dns-hybrid borrows equations, and no training problem has one")
        model.retrieval = Retrieval(known)
        return model

    def describe(self) -> dict[str, Any]:
        known = {"texts": [text for text, _ in self.retrieval.known]}
        known["templates"] = [" ".join(template) for _, template in self.retrieval.known]
        return super().describe() | {"threshold": self.threshold} | known

    @classmethod
    def restore(cls, description: dict[str, Any]) -> Self:
        model, templates = super().restore(description), (tuple(one.split()) for one in description["templates"])
        model.retrieval = Retrieval(list(zip(description["texts"], templates, strict=True)))
        model.threshold = description["threshold"]
        return model

    def batch(self, problems: Corpus, targets: bool) -> Batch:
        return replace(super().batch(problems, targets), own=masked_texts(problems))

    def predict(self, batch: Batch) -> list[list[Prediction]]:
        beams = super().predict(batch)
        if self.threshold == _NEVER:
            return beams
        return [self._chosen(*pair, self.threshold) for pair in zip(self._borrowed(batch), beams, strict=True)]

    def settle(self, validation: Corpus, predict: Callable[[Corpus], list[list[Prediction]]]) -> None:
        """The threshold that is right most often; of equals, the highest."""
        self.threshold, places = _NEVER, np.arange(len(validation))
        parts = (validation.select(places[start : start + 256]) for start in places[::256])
        borrowed = [one for part in parts for one in self._borrowed(self.batch(part, targets=False))]
        rows = list(zip(zip(borrowed, predict(validation), strict=True), validation.examples, strict=True))
        self.threshold = max(
            _THRESHOLDS, key=lambda limit: sum(is_right(self._chosen(*pair, limit), one) for pair, one in rows)
        )

    def observe(self, batch: Batch) -> dict[str, list[bool]]:
        borrowed = self._borrowed(batch)
        return super().observe(batch) | {
            "retrieval_right": list(map(is_right, borrowed, batch.examples)),
            "retrieval_used": [bool(self._chosen(one, [], self.threshold)) for one in borrowed],
        }

    def _borrowed(self, batch: Batch) -> list[list[Prediction]]:
        """For each problem, at most one. Its similarity stands as its probability."""
        found = self.retrieval.nearest(batch.own)
        beams = ([(template, math.log(alike))] if alike else [] for template, alike in found)
        return list(map(with_values, beams, batch.examples))

    @staticmethod
    def _chosen(borrowed: list[Prediction], written: list[Prediction], threshold: float) -> list[Prediction]:
        return borrowed if borrowed and borrowed[0].score >= math.log(threshold) - 1e-6 else written
