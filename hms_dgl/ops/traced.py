"""The forms that operations take while a model is exported, where the exporter's own would be slow or coarse."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from hms_dgl.problems.edges import Edges
from hms_dgl.problems.levels import Packing

OPSET = 18
is_exporting = torch.jit.is_tracing  # type: ignore[attr-defined]


def sums_by_target(edges: Edges, messages: Tensor) -> Tensor:  # (edges, width) -> (targets, width)
    table = messages.new_zeros(edges.starts.shape[0], messages.shape[1])
    if not is_exporting():
        return table.index_add(0, edges.targets, messages)
    sums: Tensor = _AddRows.apply(table, edges.targets, messages)
    return sums


def both_directions(
    packing: Packing, words: Tensor, hidden: int, fed: Tensor, recurrent: Tensor, bias: Tensor
) -> list[Tensor]:
    """`BiGru`'s states from its weights. ONNX pads the problems, and keeps its gates in the order z, r, n."""
    lasts = packing.ends[0]
    firsts = torch.cat([lasts[:1] * 0, lasts[:-1] + 1])
    lengths = lasts - firsts + 1
    rows = firsts[:, None] + torch.arange(lengths.max())  # (problems, longest)
    problems, steps = (rows <= lasts[:, None]).nonzero().unbind(1)
    cells, padded = steps * lasts.shape[0] + problems, packing.places[0][torch.minimum(rows.t(), lasts)]
    n, r, z = fed.split(hidden, dim=1)
    from_r, from_z, from_n = recurrent.split(hidden, dim=1)
    fed_n, both_r, both_z, recalled_n = bias.split(hidden, dim=1)
    biases = [both_z, both_r, fed_n, both_z * 0, both_r * 0, recalled_n]
    weights = [torch.cat(parts, dim=1) for parts in ([z, r, n], [from_z, from_r, from_n], biases)]

    def states(direction: int) -> Tensor:
        own = (weight[direction : direction + 1] for weight in weights)
        table: Tensor = _Gru.apply(words[packing.order[direction][padded]], *own, lengths.int(), hidden)
        return table.flatten(0, 2)[cells[packing.order[0][packing.places[direction]]]]

    return [states(0), states(1)]


class _AddRows(torch.autograd.Function):
    """The tracer needs only the shape of a result, so this and the next give zeros in torch."""

    @staticmethod
    def forward(ctx: Any, table: Tensor, places: Tensor, rows: Tensor) -> Tensor:
        return torch.zeros_like(table)

    @staticmethod
    def symbolic(graph: Any, table: Any, places: Any, rows: Any) -> Any:
        column = graph.op("Unsqueeze", places, graph.op("Constant", value_t=torch.tensor([1])))
        return graph.op("ScatterND", table, column, rows, reduction_s="add")


class _Gru(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, words: Tensor, *rest: Any) -> Tensor:
        return words.new_zeros(words.shape[0], 1, words.shape[1], rest[-1])

    @staticmethod
    def symbolic(graph: Any, *inputs: Any) -> Any:
        return graph.op("GRU", *inputs[:-1], hidden_size_i=inputs[-1], linear_before_reset_i=1)


def _log_sigmoid(graph: Any, logits: Any) -> Any:
    """Not the logarithm of a sigmoid, which ONNX Runtime rounds to zero at about 1e-8."""
    return graph.op("Neg", graph.op("Softplus", graph.op("Neg", logits)))


def _scatter_reduce(graph: Any, table: Any, axis: Any, places: Any, values: Any, reduction: Any, own: Any) -> Any:
    """With no branch for scalars."""
    kind = {"amax": "max", "sum": "add"}[reduction.node().s("value")]
    return graph.op("ScatterElements", table, places, values, axis_i=axis.node().t("value").item(), reduction_s=kind)


def _matmul(graph: Any, left: Any, right: Any) -> Any:
    """A product with a vector is several times faster with the vector first."""
    if right.type().dim() != 1:
        return graph.op("MatMul", left, right)
    row, rows = graph.op("Flatten", right, axis_i=0), graph.op("Flatten", left, axis_i=-1)
    return graph.op(
        "Reshape", graph.op("Gemm", row, rows, transB_i=1), graph.op("Shape", left, end_i=-1), allowzero_i=1
    )


@contextmanager
def translations() -> Iterator[None]:
    exporter: Any = torch.onnx
    ours = {f"aten::{one.__name__[1:]}": one for one in (_log_sigmoid, _scatter_reduce, _matmul)}
    for name, translation in ours.items():
        exporter.register_custom_op_symbolic(name, translation, OPSET)
    try:
        yield
    finally:
        for name in ours:
            exporter.unregister_custom_op_symbolic(name, OPSET)
