"""The torch decoder as the search sees it."""

from typing import Any

import numpy as np
from torch import Tensor

from hms_dgl.models.decoder import Decoder, Memory
from hms_dgl.models.inspection import look
from hms_dgl.ops.transfer import as_tensors, to_device
from hms_dgl.problems.indices import Indices
from hms_dgl.problems.levels import Membership
from hms_dgl.search.network import Vectors


class TorchEncoded:
    def __init__(self, decoder: Decoder, memory: Memory, membership: Membership) -> None:
        self._decoder, self._memory, self._membership = decoder, memory, membership
        self.symbols, self.goals = _array(memory.symbols), _array(memory.encoding.goals)

    def score(self, problems: Indices, goals: Vectors) -> tuple[Vectors, Vectors]:
        members = self._membership
        edges, candidates, own = self._tensors(members.goal_edges(problems), members.candidates(problems), goals)
        contexts = self._decoder.contexts(self._memory, edges, own)
        return _array(self._decoder.log_probabilities(self._memory, candidates, own, contexts)), _array(contexts)

    def split(self, goals: Vectors, contexts: Vectors, operators: Vectors) -> tuple[Vectors, Vectors]:
        left, seeds = self._decoder.decomposition.split(*self._tensors(goals, contexts, operators))
        return _array(left), _array(seeds)

    def right_goals(self, seeds: Vectors, left_subtrees: Vectors) -> Vectors:
        return _array(self._decoder.decomposition.right_goals(*self._tensors(seeds, left_subtrees)))

    def merge(self, lefts: Vectors, rights: Vectors, operators: Vectors) -> Vectors:
        return _array(self._decoder.decomposition.subtrees(*self._tensors(lefts, rights, operators)))

    def look(self, goal: Vectors, context: Vectors) -> list[Vectors]:
        edges = self._membership.goal_edges(np.zeros(1, dtype=np.int64))
        return list(map(_array, look(self._decoder, self._memory, *self._tensors(edges, goal, context))))

    def _tensors(self, *parts: Any) -> tuple[Any, ...]:
        return to_device(as_tensors(parts), self._memory.symbols.device)


def _array(tensor: Tensor) -> Vectors:
    return tensor.numpy(force=True)
