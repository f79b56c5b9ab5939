"""HMS on ONNX Runtime. The graphs hold all the arithmetic, and here they are only called in order."""

from collections.abc import Sequence
from itertools import accumulate
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import onnxruntime
from safetensors import safe_open

from hms_dgl.expressions.templates import Template
from hms_dgl.networks.glancing import glances
from hms_dgl.networks.graphs import Graph
from hms_dgl.networks.protocols import Glance
from hms_dgl.networks.stored import WEIGHTS, StoredModel
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.indices import Indices
from hms_dgl.problems.levels import DependencyLevels, Levels
from hms_dgl.problems.vocabulary import Vocabulary
from hms_dgl.search.beam import BeamSearch
from hms_dgl.search.network import Vectors
from hms_dgl.search.plausibility import Plausibility
from hms_dgl.search.prediction import Prediction
from hms_dgl.search.ranking import Ranking, pooled

onnxruntime.disable_telemetry_events()


class ExportedHms:
    def __init__(self, folder: Path, stored: StoredModel, graphs: dict[str, Graph]) -> None:
        description = stored.description
        # They were checked when the graphs were made, and pydantic is slow to import.
        settings: Any = SimpleNamespace(**description["settings"])
        self.operators: Sequence[str] = settings.operators.split()
        self.implied: Sequence[str] = settings.implied.split()
        self._settings, self._generated = settings, [*self.operators, *description["constants"]]
        self._vocabulary = Vocabulary(description["vocabulary"], settings)
        self._ranking = Ranking(Plausibility(description["plausibility"]), settings.plausibility, settings.role_ranking)
        prefixes = [f"member_{number + 1}." * (stored.members > 1) for number in range(stored.members)]
        with safe_open(folder / WEIGHTS, "numpy") as weights:
            self._members = [
                {name: _Session(graph, weights, prefix) for name, graph in graphs.items()} for prefix in prefixes
            ]

    def beams(self, problems: Corpus) -> list[list[Prediction]]:
        settings, (levels, features) = self._settings, self._batch(problems)
        quantities, by_member = [example.quantities for example in problems.examples], []
        for member in self._members:
            network = _Encoded(member, levels, features)
            beams = BeamSearch(network, self._generated, quantities, settings).run()
            by_member.append(self._ranking.of(beams, quantities, network.roles))
        return by_member[0] if len(by_member) == 1 else list(map(pooled, zip(*by_member, strict=True)))

    def glances(self, problem: Corpus, template: Template) -> list[Glance]:
        network = _Encoded(self._members[0], *self._batch(problem))
        return glances(network, problem, self._generated, template)

    def _batch(self, problems: Corpus) -> tuple[Levels, Indices]:
        return Levels.of(problems, self._settings.by_clause), self._vocabulary.rows(problems)


class _Session:
    """A graph with one member's weights. It runs on its caller's thread."""

    def __init__(self, graph: Graph, weights: Any, prefix: str) -> None:
        arrays = [weights.get_tensor(prefix + name.removeprefix("model.")).astype(np.float32) for name in graph.weights]
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, arrays))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        options.enable_mem_pattern = False  # it would be planned again for each new shape
        options.add_external_initializers(graph.weights, values)
        self._session = onnxruntime.InferenceSession(graph.onnx, options, ["CPUExecutionProvider"])
        self._inputs = [(given.name, attrgetter(given.name)) for given in self._session.get_inputs()]
        self.outputs = [result.name for result in self._session.get_outputs()]

    def __call__(self, known: dict[str, Vectors], **arguments: Any) -> list[Vectors]:
        """Each input is among the `known`, or at the end of its path from an argument."""
        root = SimpleNamespace(**arguments)
        feed = {name: known[name] if name in known else np.asarray(find(root)) for name, find in self._inputs}
        results: list[Vectors] = self._session.run(self.outputs, feed)
        return results


class _Encoded:
    """One member that has read a batch."""

    def __init__(self, sessions: dict[str, _Session], levels: Levels, features: Indices) -> None:
        self._sessions, self._membership = sessions, levels.membership
        words, ends = sessions["read"]({}, layout=levels, features=features)
        roots = self._roots(levels.dependencies, words) if "fold" in sessions else None
        results = sessions["remember"]({}, layout=levels, words=words, ends=ends, roots=roots)
        self._memory = dict(zip(sessions["remember"].outputs, results, strict=True))
        self.symbols, self.goals = self._memory["memory.symbols"], self._memory["memory.encoding.goals"]
        self.roles = self._memory["roles"].tolist() if "roles" in self._memory else None

    def _roots(self, levels: DependencyLevels, words: Vectors) -> Vectors:
        """The walk of `DependencyClauses`."""
        leaves, *heads = _split(words[levels.order], levels.sizes)
        finished = [_split(leaves, levels.handovers[0])]
        for height, (edges, nodes) in enumerate(zip(levels.edges, heads, strict=True), 1):
            dependents = np.concatenate([level[height] for level in finished])
            (merged,) = self._sessions["fold"]({}, edges=edges, nodes=nodes, sources=dependents)
            finished.append(_split(merged, levels.handovers[height]))
        roots: Vectors = np.concatenate([level[-1] for level in finished])[levels.roots]
        return roots

    def score(self, problems: Indices, goals: Vectors) -> tuple[Vectors, Vectors]:
        edges, candidates = self._membership.goal_edges(problems), self._membership.candidates(problems)
        scores, contexts = self._sessions["score"](self._memory, edges=edges, candidates=candidates, goals=goals)
        return scores, contexts

    def split(self, goals: Vectors, contexts: Vectors, operators: Vectors) -> tuple[Vectors, Vectors]:
        left, seeds = self._sessions["split"]({"goals": goals, "contexts": contexts, "operators": operators})
        return left, seeds

    def right_goals(self, seeds: Vectors, left_subtrees: Vectors) -> Vectors:
        return self._sessions["right_goals"]({"seeds": seeds, "left_subtrees": left_subtrees})[0]

    def merge(self, lefts: Vectors, rights: Vectors, operators: Vectors) -> Vectors:
        return self._sessions["merge"]({"lefts": lefts, "rights": rights, "operators": operators})[0]

    def look(self, goal: Vectors, context: Vectors) -> list[Vectors]:
        edges = self._membership.goal_edges(np.zeros(1, dtype=np.int64))
        return self._sessions["look"](self._memory, edges=edges, goal=goal, context=context)


def _split(rows: Vectors, sizes: list[int]) -> list[Vectors]:
    return [rows[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True)]
