"""The accelerator's path. torch's `meta` device has no values, so any step that reads one on the host fails there."""

import pytest
import torch

from experiments.run import main as run
from experiments.training.batching import loaded
from experiments.training.hardware import Hardware
from experiments.training.muon import Muon
from hms_dgl.errors import SettingError
from hms_dgl.ops.arithmetic import Arithmetic
from hms_dgl.ops.transfer import to_device
from tests.support import BASELINES, FAST, batch_of, question_batch, tiny_model, tiny_transformer

META = torch.device("meta")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("changes", [{}, FAST, {"dependency": False}], ids=["paper", "fast", "no-dependency"])
def test_a_training_step_never_waits_for_the_device(varied, changes, dtype):
    model = tiny_model(varied, word_dropout=0.1, **changes).to(META).train()
    with Arithmetic("torch", dtype).forward_pass():
        losses = model(to_device(batch_of(model, varied), META))
    losses.sum().backward()
    Muon(model.hidden_matrices(), 0.01, 0.1, 8).step()
    assert losses.shape == (len(varied),)
    assert all(weight.grad.is_meta and weight.grad.dtype == torch.float32 for weight in model.parameters())


def test_a_batch_moves_in_one_copy(varied, monkeypatch):
    batch, copies, to = batch_of(tiny_model(varied), varied), [], torch.Tensor.to
    monkeypatch.setattr(torch.Tensor, "to", lambda self, *rest, **more: copies.append(self) or to(self, *rest, **more))
    moved = to_device(batch, META)
    assert len(copies) == 1
    assert moved.targets.goal_levels[-1].edges.words.sources.is_meta
    assert moved.features.shape == batch.features.shape


def test_batches_prepared_ahead_keep_their_order():
    assert [len(batch) for batch in loaded(torch.zeros, [3, 1, 2], META)] == [3, 1, 2]


@pytest.mark.parametrize(("flags", "dtype"), [("avx2 avx512_bf16", torch.bfloat16), ("avx2 avx512f", torch.float32)])
def test_precision_follows_the_processor(monkeypatch, flags, dtype):
    monkeypatch.setattr("experiments.training.hardware.cpu_fact", lambda _: flags)
    assert Hardware.choose("cpu").arithmetic.dtype == dtype


@pytest.mark.parametrize(
    "asked", [{"device": "cuda:99"}, {"device": "gpu"}, {"device": "cpu", "precision": "bfloat16"}]
)
def test_what_is_asked_for_never_falls_back(monkeypatch, asked):
    monkeypatch.setattr("experiments.training.hardware.cpu_fact", lambda _: "avx2")
    with pytest.raises(SettingError, match=list(asked.values())[-1]):
        Hardware.choose(**asked)


@needs_gpu
@pytest.mark.parametrize(
    "changes", [{}, FAST, *({"name": name} for name in BASELINES)], ids=["paper", "fast", *BASELINES]
)
def test_cuda_agrees_with_the_cpu(varied, changes):
    # cuDNN has a backward pass only in training mode.
    model, results = tiny_model(varied, max_symbols=7, dropout=0, encoder_dropout=0, **changes).double().train(), []
    for device in map(torch.device, ("cpu", "cuda")):
        batch = to_device(batch_of(model.to(device), varied), device)
        with Arithmetic("torch").forward_pass():
            losses, beams = model(batch), model.predict(batch)
        gradients = torch.autograd.grad(losses.sum(), list(model.parameters()))
        results.append(
            ([part.cpu() for part in (losses, *gradients)], [[one.template for one in beam[:1]] for beam in beams])
        )
    torch.testing.assert_close(results[0][0], results[1][0])
    assert results[0][1] == results[1][1]


@needs_gpu
def test_the_transformer_on_cuda_agrees_with_the_cpu():
    model, results = tiny_transformer(True), []
    for device in map(torch.device, ("cpu", "cuda")):
        batch = to_device(question_batch(), device)
        results.append((model.to(device)(batch).cpu(), [answer.text for answer in model.answer(batch.questions)]))
    torch.testing.assert_close(results[0][0], results[1][0], atol=1e-3, rtol=1e-4)
    assert results[0][1] == results[1][1]


@needs_gpu
def test_a_run_on_cuda(tmp_path, capsys):
    run(["--dataset", "sample", "--device", "cuda", "--epochs", "1", "--out", str(tmp_path / "run")])
    assert torch.cuda.get_device_name() in capsys.readouterr().out
