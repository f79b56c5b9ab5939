"""HMS's torch modules, traced into the ONNX graphs that `networks.exported` runs.

A graph is one of the calls below. Its inputs are named by their paths in the call's arguments, such as
`edges.words.sources`, so that the solver can feed it from the same structures in NumPy.
"""

import io
import sys
import warnings
from collections.abc import Callable
from copy import copy
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.jit import TracerWarning  # type: ignore[attr-defined]

from hms_dgl.graph.layout import Layout
from hms_dgl.models.encoder import DependencyClauses, Encoder, Encoding, WordInputs
from hms_dgl.models.ensemble import Ensemble
from hms_dgl.models.hms import Hms
from hms_dgl.models.inspection import look
from hms_dgl.models.learner import Learner
from hms_dgl.networks.graphs import FILE_NAME, Graph, write_graphs
from hms_dgl.networks.stored import StoredModel
from hms_dgl.ops.traced import OPSET, translations
from hms_dgl.ops.transfer import as_tensors
from hms_dgl.parsers.trees import NoParser
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.records import Record

_TEXTS = ["Jo has 8 figs , and eats 3 . How many are left ?", "Add 4 to 5 ."]  # only their kinds of shape matter


def export(folder: Path, model: Learner, stored: StoredModel) -> None:
    """Any model but HMS itself, with no pretrained encoder, is left to solve through torch."""
    (folder / FILE_NAME).unlink(missing_ok=True)
    member = model.members[0] if isinstance(model, Ensemble) else model
    if type(member) is not Hms or member.pretrained:
        return
    try:
        with torch.random.fork_rng([]), torch.no_grad():  # a fresh copy is on the CPU and in float32
            graphs = _graphs(Hms.restore(stored.description).eval())
    except Exception as error:  # whatever ails the exporter, it must not cost a finished training
        print(f"{folder} will solve through torch, as it could not be exported: {error!r:.300}", file=sys.stderr)
    else:
        write_graphs(folder, stored, graphs)


def _graphs(model: Hms) -> dict[str, Graph]:
    records = [Record("", text, "", "") for text in _TEXTS]
    batch = model.batch(Corpus.build(records, "en", NoParser()), targets=False)
    encoder, decoder, tree, layout = model.encoder, model.decoder, model.decoder.decomposition, batch.layout
    assert isinstance(encoder, Encoder)
    memory, problems = model.encode(batch), np.array([0, 0, 1])
    edges, candidates = as_tensors((layout.membership.goal_edges(problems), layout.membership.candidates(problems)))
    rows = memory.encoding.goals[problems]
    folds = encoder.hierarchy and isinstance(encoder.clause_level, DependencyClauses)

    def read(layout: Layout, features: Tensor) -> Any:
        return encoder.word_level(layout.packing, WordInputs(features), layout.echoes)

    def remember(layout: Layout, words: Tensor, ends: Tensor, roots: Tensor) -> Any:
        """The rest of `Encoder.forward`. The trees' heights vary, so the solver folds them and gives their roots."""
        encoding = Encoding(words, None, ends)
        if encoder.hierarchy:
            clauses = encoder.problem_level(layout, roots if folds else encoder.clause_level(layout, words))
            encoding = Encoding(words, clauses, clauses.index_select(0, layout.questions))
        return {"memory": decoder.remember(layout, encoding), "roles": model.roles and model.roles(layout, encoding)}

    def score(memory: Any, edges: Any, candidates: Any, goals: Tensor) -> Any:
        contexts = decoder.contexts(memory, edges, goals)
        return decoder.log_probabilities(memory, candidates, goals, contexts), contexts

    words, ends, roots = memory.encoding.words, memory.encoding.goals, memory.encoding.clauses
    calls: dict[str, tuple[Callable[..., Any], dict[str, Any]]] = {
        "read": (read, {"layout": layout, "features": batch.features}),
        "remember": (remember, {"layout": layout, "words": words, "ends": ends, "roots": roots}),
        "score": (score, {"memory": memory, "edges": edges, "candidates": candidates, "goals": rows}),
        "split": (tree.split, dict.fromkeys(("goals", "contexts", "operators"), rows)),
        "right_goals": (tree.right_goals, dict.fromkeys(("seeds", "left_subtrees"), rows)),
        "merge": (tree.subtrees, dict.fromkeys(("lefts", "rights", "operators"), rows)),
        "look": (look, {"decoder": decoder, "memory": memory, "edges": edges, "goal": rows, "context": rows}),
    }
    if folds:
        calls["fold"] = encoder.clause_level.merge, {"edges": layout.clause_words, "nodes": roots, "sources": words}
    return {name: _traced(_Call(model, function, arguments)) for name, (function, arguments) in calls.items()}


class _Call(nn.Module):
    """A function of the model as the tracer wants it: from tensors to tensors."""

    def __init__(self, model: Hms, function: Callable[..., Any], arguments: dict[str, Any]) -> None:
        super().__init__()
        self.model, self._call = model, lambda arguments: function(**arguments)
        self._arguments, self.inputs = arguments, _leaves(arguments)
        self.outputs = list(self._results(arguments))

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self._results(_with_leaves(self._arguments, dict(zip(self.inputs, inputs, strict=True)))).values())

    def _results(self, arguments: dict[str, Any]) -> dict[str, Tensor]:
        results = self._call(arguments)
        if not isinstance(results, dict):
            listed = [results] if isinstance(results, Tensor) else results
            results = {f"result_{place}": result for place, result in enumerate(listed)}
        return _leaves(results)


def _parts(value: Any) -> dict[str, Any]:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value) if not field.metadata.get("host")}
    return value if isinstance(value, dict) else {}


def _leaves(value: Any, path: str = "") -> dict[str, Tensor]:
    """Every tensor and whole number by its path. Each is a copy, since the tracer knows a tensor by its identity."""
    if isinstance(value, Tensor | int):
        return {path[1:]: value.clone() if isinstance(value, Tensor) else torch.tensor(value)}
    return {key: leaf for name, part in _parts(value).items() for key, leaf in _leaves(part, f"{path}.{name}").items()}


def _with_leaves(value: Any, leaves: dict[str, Tensor], path: str = "") -> Any:
    if not (parts := _parts(value)):
        return leaves.get(path[1:], value)
    changed = copy(value)
    (changed if isinstance(changed, dict) else vars(changed)).update(
        {name: _with_leaves(part, leaves, f"{path}.{name}") for name, part in parts.items()}
    )
    return changed


def _traced(call: _Call) -> Graph:
    """By the TorchScript exporter, which takes a tenth of a second where its successor takes ten seconds."""
    import onnx

    axes = {name: {axis: f"{name}:{axis}" for axis in range(tensor.ndim)} for name, tensor in call.inputs.items()}
    content: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), translations():
        # It warns where it would fix a size of the example in the graph.
        warnings.simplefilter("error", TracerWarning)
        torch.onnx.export(
            call,
            tuple(call.inputs.values()),
            content,
            input_names=list(call.inputs),
            output_names=call.outputs,
            dynamic_axes=axes,
            export_params=False,
            keep_initializers_as_inputs=True,  # or it would merge the weights that happen to be equal
            do_constant_folding=False,
            opset_version=OPSET,
            dynamo=False,
        )
    exported = onnx.load_from_string(content.getvalue())
    graph, weights = exported.graph, dict(call.named_parameters())
    for given in [given for given in graph.input if given.name in weights]:
        graph.input.remove(given)
        weight = graph.initializer.add(
            name=given.name, data_type=onnx.TensorProto.FLOAT, dims=weights[given.name].shape
        )
        weight.data_location = onnx.TensorProto.EXTERNAL
        weight.external_data.add(key="location", value="weights")
    for result in graph.output:  # the example's sizes are not theirs
        result.type.tensor_type.ClearField("shape")
    return Graph(exported.SerializeToString(), [weight.name for weight in graph.initializer])
