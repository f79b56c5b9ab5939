"""The batched model against the slow one that is written from the paper's equations."""

import numpy as np
import pytest
import torch

from experiments.speed.reference import Reference
from hms_dgl.ops.arithmetic import Arithmetic
from tests.support import FAST, batch_of, tiny_model

VARIANTS = {
    "paper": {},
    "fast": FAST,
    "no-hierarchy": {"hierarchy": False, "role_loss": 1},
    "no-dependency": {"dependency": False},
    "no-pointer": {"pointer": False},
}


def reference_losses(model, corpus):
    losses = []
    for problem, example in enumerate(corpus.examples):
        features = batch_of(model, corpus, [problem]).features
        losses.append(Reference(model, corpus.select(np.array([problem])), features).loss(example.template))
    return torch.stack(losses)


def batched_losses(model, corpus, arithmetic):
    with arithmetic.forward_pass():
        return model(batch_of(model, corpus))


def gradients(model, losses):
    """Each problem weighs differently, so that a gradient sent to the wrong problem shows."""
    names, weights = zip(*model.named_parameters(), strict=True)
    total = losses @ torch.linspace(0.5, 1.5, len(losses), dtype=losses.dtype)
    return dict(zip(names, torch.autograd.grad(total, weights), strict=True))


@pytest.mark.parametrize("kernels", ["dgl", "torch"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_same_loss_and_gradients(varied, variant, kernels):
    model = tiny_model(varied, **VARIANTS[variant]).double()
    slow, fast = reference_losses(model, varied), batched_losses(model, varied, Arithmetic(kernels))
    torch.testing.assert_close(fast, slow, rtol=1e-9, atol=1e-9)
    expected = gradients(model, slow)
    torch.testing.assert_close(gradients(model, fast), expected, rtol=1e-7, atol=1e-9)
    assert all(gradient.abs().max() > 0 for gradient in expected.values())


# The gradient is loose in bfloat16: rounding switches some ReLUs, and a tiny model has few of them.
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.15)])
@pytest.mark.parametrize("variant", ["paper", "fast"])
def test_working_precisions_stay_near_the_reference(varied, variant, dtype, tolerance):
    model = tiny_model(varied, **VARIANTS[variant])
    slow, fast = reference_losses(model, varied), batched_losses(model, varied, Arithmetic("torch", dtype))
    torch.testing.assert_close(fast, slow, rtol=tolerance, atol=tolerance)
    expected, found = (torch.cat([part.flatten() for part in gradients(model, x).values()]) for x in (slow, fast))
    error = (found - expected).norm() / expected.norm()
    assert error < tolerance
    assert (error > 1e-4) == (dtype == torch.bfloat16)
