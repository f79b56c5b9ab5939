"""The batched model against the slow one that is written from the paper's equations."""

import numpy as np
import pytest
import torch

from experiments.recipes.presets import PRESETS
from experiments.speed.reference import Reference
from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.ops.arithmetic import Arithmetic
from hms_dgl.problems.corpus import Corpus
from hms_dgl.text.implied import FAMILIES
from tests.support import FAST, batch_of, tiny_model, unparsed

VARIANTS = {
    "paper": {},
    "fast": FAST,
    "authors": {name: value for name, value in PRESETS["paper"].items() if name != "l2"},
    "school": {"operators": " ".join(OPERATORS), "implied": " ".join(FAMILIES), **FAST},
    "no-hierarchy": {"hierarchy": False, "role_loss": 1},
    "no-dependency": {"dependency": False},
    "no-pointer": {"pointer": False},
}
SCHOOL = [
    ("It lasts 3 weeks and 4 days . How many spells of 5 days ?", "ceil((3*7+4)/5)"),
    ("Take 12 , 18 and 5 .", "max(mod(lcm(12, 18), 5), roundto(floor(gcd(12, 18) / 5), min(5, 12)))"),
]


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
    """With DGL's kernels in training mode, which takes a path of its own."""
    if variant == "school":
        varied = Corpus.join([varied, unparsed(SCHOOL)]).with_implied(FAMILIES)
    model = tiny_model(varied, dropout=0, encoder_dropout=0, **VARIANTS[variant]).double().train(kernels == "dgl")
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


@pytest.mark.parametrize("name", ["hms", "gts"])
def test_no_two_problems_share_a_dropout_mask(varied, name):
    model = tiny_model(varied, name=name).train()
    first, second = model.encode(batch_of(model, varied, [0, 0])).generated_keys.chunk(2)
    assert first.shape == (len(model.generated), 16)
    assert not torch.allclose(first, second)
