"""Eq. 3-11 in DGL's own message passing on a batch's heterograph, against the encoder's fast path."""

import pytest
import torch

from hms_dgl.graph.backend import dgl
from hms_dgl.graph.heterograph import ASKS, DEPENDS_ON, HEADS, INFORMS
from hms_dgl.models.encoder import CLAUSE_POSITIONS, WordInputs
from hms_dgl.ops.arithmetic import Arithmetic
from tests.support import batch_of, tiny_model

fn = dgl.function


def score(merge, nodes, sources):
    """w . ReLU(W_a [node, source] + b_a)"""
    matrix = torch.cat([merge.score.query.weight, merge.score.key.weight], dim=1)
    return (torch.cat([nodes, sources], dim=1) @ matrix.T + merge.score.query.bias).relu() @ merge.score.vector


def enriched(merge, nodes, related):
    """ReLU(W_o [node, related] + b_o)"""
    return (torch.cat([nodes, related], dim=1) @ merge.output.weight.T + merge.output.bias).relu()


def by_message_passing(encoder, graph, words):
    merge, trees = encoder.clause_level.merge, graph[DEPENDS_ON]

    def message(edges):  # Eq. 3
        return {"child": edges.src["h"], "score": score(merge, edges.dst["h"], edges.src["h"])}

    def reduce(nodes):  # Eq. 4-6
        related = (nodes.mailbox["score"].softmax(1)[..., None] * nodes.mailbox["child"]).sum(1)
        return {"h": enriched(merge, nodes.data["h"], related)}

    graph.nodes["word"].data["h"] = words
    _leaves, *heads = dgl.topological_nodes_generator(trees)
    for level in heads:
        graph.pull(level, message, reduce, etype=DEPENDS_ON)
    graph.update_all(fn.copy_u("h", "root"), fn.sum("root", "c"), etype=HEADS)

    merge, clauses = encoder.problem_level.merge, graph.nodes["clause"].data
    clauses["c"] = clauses["c"] + encoder.problem_level.position(clauses["position"].clamp(max=CLAUSE_POSITIONS - 1))
    graph.apply_edges(lambda edges: {"score": score(merge, edges.dst["c"], edges.src["c"])}, etype=INFORMS)  # Eq. 8
    pairs = graph.edges[INFORMS].data
    pairs["weight"] = dgl.ops.edge_softmax(graph[INFORMS], pairs["score"][:, None])  # Eq. 9
    graph.update_all(fn.u_mul_e("c", "weight", "part"), fn.sum("part", "related"), etype=INFORMS)  # Eq. 10
    clauses["c"] = enriched(merge, clauses["c"], clauses["related"])  # Eq. 11
    graph.update_all(fn.copy_u("c", "question"), fn.sum("question", "goal"), etype=ASKS)
    return clauses["c"], graph.nodes["problem"].data["goal"]


@pytest.mark.parametrize("kernels", ["dgl", "torch"])
def test_the_fast_encoder_is_message_passing_on_the_graph(varied, kernels):
    model = tiny_model(varied).double()
    batch = batch_of(model, varied)
    with Arithmetic(kernels).forward_pass():
        fast = model.encoder(batch.layout, WordInputs(batch.features))
    assert batch.layout.graph.nodes["word"].data["height"].max() > 2
    torch.testing.assert_close(
        (fast.clauses, fast.goals), by_message_passing(model.encoder, batch.layout.graph, fast.words)
    )
