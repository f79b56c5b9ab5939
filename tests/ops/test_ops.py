"""Each fast operation against the plain one."""

import numpy as np
import pytest
import torch

from hms_dgl.ops.arithmetic import Arithmetic
from hms_dgl.ops.attention import Score, attend
from hms_dgl.ops.dropout import Dropout
from hms_dgl.ops.gate import Gate
from hms_dgl.ops.gru import BiGru
from hms_dgl.ops.processor import is_intel
from hms_dgl.ops.products import product, weight_gradient
from hms_dgl.ops.transfer import as_tensors
from hms_dgl.problems.edges import Edges
from hms_dgl.problems.levels import Packing


def with_gradients(output, inputs):
    weights = torch.randn(output.shape, generator=torch.Generator().manual_seed(1), dtype=output.dtype)
    return output, *torch.autograd.grad(output, inputs, weights)


def test_dgl_and_its_twin_agree():
    torch.manual_seed(0)
    # Target 1 and sources 3 and 5 have no edge.
    edges = as_tensors(Edges.of(np.array([4, 0, 2, 2, 1, 0]), np.array([3, 0, 1, 2]), 6))
    scores, values = (torch.randn(6) + 200).requires_grad_(), torch.randn(6, 5, requires_grad=True)
    results = []
    for kernels in ("dgl", "torch"):
        with Arithmetic(kernels).forward_pass():
            results.append(with_gradients(attend(edges, scores, values), (scores, values)))
    torch.testing.assert_close(*results)
    torch.testing.assert_close(results[0][0][0], scores[:3].softmax(0) @ values[[4, 0, 2]])


@pytest.mark.parametrize("lengths", [[3, 1, 7, 3], [1, 1]])
def test_the_gru_is_torchs(lengths):
    torch.manual_seed(0)
    layer, packing = BiGru(4, 6).double(), as_tensors(Packing.of(np.array(lengths)))
    torch.nn.init.normal_(layer.bias)
    words = torch.randn(sum(lengths), 4, dtype=torch.float64, requires_grad=True)
    ours, theirs = (
        with_gradients(torch.cat(list(way(packing, words))), (words, *layer.parameters()))
        for way in (layer.by_hand, layer.by_torch)
    )
    torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize(
    ("dtype", "tolerance", "by_mkl"),
    [(torch.float32, 1e-5, False), (torch.float32, 1e-5, True), (torch.bfloat16, 1e-2, True)],
)
@pytest.mark.parametrize("count", [0, 1, 16, 203, 1100])
@pytest.mark.parametrize(("inputs", "outputs"), [(24, 40), (40, 1)])
def test_products_at_every_padding(count, inputs, outputs, dtype, tolerance, by_mkl, monkeypatch):
    monkeypatch.setattr("hms_dgl.ops.products._MKL_IS_FASTER", by_mkl)
    torch.manual_seed(0)
    rows, gradients, weight = torch.randn(count, inputs), torch.randn(count, outputs), torch.randn(outputs, inputs)
    for found, expected in [
        (product(rows, weight.to(dtype)), rows @ weight.T),
        (product(gradients, weight.to(dtype).T), gradients @ weight),
        (weight_gradient(gradients, rows, dtype), gradients.T @ rows),
    ]:
        assert found.shape == expected.shape
        assert (found - expected).norm() <= tolerance * expected.norm()


@pytest.mark.parametrize(
    ("vendor", "description", "expected"),
    [
        ("GenuineIntel", "x86_64", True),
        ("AuthenticAMD", "x86_64", False),
        ("", "Intel64 Family 6 Model 85 Stepping 7, GenuineIntel", True),  # Windows
        ("", "arm", False),
    ],
)
def test_the_processors_maker_is_recognised(vendor, description, expected, monkeypatch):
    monkeypatch.setattr("hms_dgl.ops.processor.cpu_fact", {"vendor_id": vendor}.get)
    monkeypatch.setattr("platform.processor", lambda: description)
    assert is_intel() == expected


@pytest.mark.parametrize("leak", [0, 0.01])
def test_the_loops_agree_with_what_an_accelerator_runs(leak, monkeypatch):
    torch.manual_seed(0)
    edges = as_tensors(Edges.of(np.array([4, 0, 2, 2, 1, 0]), np.array([3, 0, 1, 2]), 6))
    score, gate = Score(37, 37, leak), Gate(37, 37)
    queries, sources = (torch.randn(count, 37).mul(3).requires_grad_() for count in (4, 6))

    def results():
        with Arithmetic("torch").forward_pass():
            gated = gate(attend(edges, score(edges, queries, score.key(sources)), sources))
        return with_gradients(gated, (queries, sources, *score.parameters()))

    by_loops = results()
    monkeypatch.setattr(torch.Tensor, "is_cpu", False)
    torch.testing.assert_close(by_loops, results(), atol=1e-4, rtol=1e-4)


def test_dropouts_masks_are_unrelated_and_serve_the_backward_pass():
    torch.manual_seed(0)
    ones = torch.ones(400, 256, requires_grad=True)
    first, second = Dropout(0.5)(ones), Dropout(0.5)(ones)
    assert torch.equal(torch.autograd.grad(first.sum(), ones)[0], first)
    for other in (second, first.roll(1, 0), first.roll(1, 1)):
        assert (first == other).float().mean() == pytest.approx(0.5, abs=0.01)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    layer, ones = Dropout(0.3), torch.ones(301, 333)
    dropped = layer(ones)
    assert (dropped == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)
    assert layer.eval()(ones) is ones
