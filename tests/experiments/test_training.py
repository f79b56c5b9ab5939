import numpy as np
import pytest
import torch

from experiments.recipes.presets import differences_from_paper, resolve
from experiments.training.batching import drawn_by_weight, shuffled_batches
from experiments.training.muon import whitening
from experiments.training.optimiser import Optimiser
from experiments.training.resume import Epoch, ResumePoint
from experiments.training.settings import TrainingSettings
from experiments.training.trainer import Trainer
from experiments.training.world import World
from experiments.word_problems.task import WordProblems
from hms_dgl.errors import SettingError, StorageError
from tests.support import CPU, FAST, tiny_model


@pytest.mark.parametrize(("optimiser", "changes"), [("adam", {}), ("muon", FAST)])
def test_it_learns_a_small_set_perfectly(sample, optimiser, changes):
    corpus = sample.select(np.arange(16))
    model = tiny_model(corpus, hidden=48, embedding=24, dropout=0, encoder_dropout=0, **changes)
    settings = TrainingSettings(epochs=120, optimiser=optimiser, learning_rate=0.01, schedule="trapezoid", clip=1)
    task = WordProblems(model, corpus, corpus, TrainingSettings())
    assert task.validate(CPU, World()) < 0.5
    list(Trainer(model, task, settings, 0, CPU, World()).steps([np.arange(16)] * 120, 0))
    assert task.validate(CPU, World()) == 1


def test_the_best_epoch_on_validation_is_kept(varied, tmp_path):
    model, scores, seen = tiny_model(varied), iter([0.2, 0.9, 0.5]), []
    task = WordProblems(model, varied, varied, TrainingSettings())
    task.validate = lambda *_: seen.append(model.decoder.gate.weight.clone()) or next(scores)
    Trainer(model, task, TrainingSettings(epochs=3), 0, CPU, World()).fit(tmp_path / "resume")
    assert [torch.equal(model.decoder.gate.weight, weight) for weight in seen] == [False, True, False]


@pytest.mark.parametrize(("steps", "clip", "advice"), [(2, 0, "rates, or set clip$"), (200, 1, "rates$")])
def test_divergence_is_an_error_that_does_not_wait_for_a_long_epoch(varied, tmp_path, steps, clip, advice):
    model, settings, passes = tiny_model(varied), TrainingSettings(epoch_steps=steps, batch_size=2, clip=clip), []
    model.decoder.gate.bias.data.fill_(torch.nan)
    model.register_forward_hook(lambda *_: passes.append(1))
    with pytest.raises(SettingError, match=f"diverged in epoch 1: .*{advice}"):
        Trainer(model, WordProblems(model, varied, varied, settings), settings, 0, CPU, World()).fit(
            tmp_path / "resume"
        )
    assert 0 < len(passes) < 100


@pytest.mark.parametrize(
    "damage", [lambda content: content[:-9], lambda content: content.replace(b"\x80\x3f", b"aa", 1)]
)
def test_a_damaged_resume_point_says_what_to_do(tmp_path, damage):
    path = tmp_path / "resume"
    ResumePoint([Epoch(1, 0.5, 2)], {"w": torch.ones(9)}).save(path)
    assert ResumePoint.parse(path.read_bytes(), path).history == [Epoch(1, 0.5, 2)]
    with pytest.raises(StorageError, match="delete it"):
        ResumePoint.parse(damage(path.read_bytes()), path)


def test_an_epoch_has_each_problem_once():
    batches = shuffled_batches(np.arange(1, 101), 16, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(100))


@pytest.mark.parametrize(
    ("settings", "factors"),
    [
        ({}, {0: 1, 199: 1, 200: 0.5, 799: 0.125}),
        ({"schedule": "trapezoid", "epochs": 10, "warmup_steps": 4}, {0: 0.25, 3: 1, 40: 1, 70: 0.5}),
    ],
)
def test_schedules(varied, settings, factors):
    optimiser = Optimiser(tiny_model(varied), TrainingSettings(**settings), steps_per_epoch=10)
    assert {step: optimiser.rate_factor(step) for step in factors} == pytest.approx(factors)


def test_muon_evens_out_singular_values():
    torch.manual_seed(0)
    blocks = torch.randn(3, 16, 64) * torch.linspace(1, 15, 16)[:, None]
    values = torch.linalg.svdvals(whitening(blocks @ blocks.mT) @ blocks)
    assert 0.6 < values.min() < values.max() < 1.3


def test_whitening_stays_bounded_while_a_dead_blocks_momentum_fades():
    torch.manual_seed(0)
    blocks = torch.randn(16, 64) * torch.logspace(0, -46, 93)[:, None, None]
    updates = whitening(blocks @ blocks.mT) @ blocks
    assert updates.isfinite().all()
    assert torch.linalg.svdvals(updates).max() < 1.3
    assert not updates[-1].any()


def test_the_paper_preset_is_the_papers():
    model, training = resolve("hms", "paper", {}, training_size=100)
    assert (model.hidden, model.embedding, model.layers, model.dropout, model.beam) == (512, 128, 2, 0.5, 5)
    assert (training.epochs, training.batch_size, training.learning_rate, training.halve_every) == (80, 64, 0.001, 20)
    assert differences_from_paper(*resolve("hms-no-pointer", "paper", {"epochs": "3"})) == {
        "pointer": False,
        "epochs": 3,
    }


@pytest.mark.parametrize(
    ("model", "preset", "overrides", "message"),
    [
        ("hms", "fast", {"hiden": "8"}, "did you mean hidden"),
        ("hms", "fast", {"dropout": "1.5"}, "dropout='1.5'"),
        ("hms", "fast", {"learning_rate": "nan"}, "learning_rate"),
        ("hms", "quick", {}, "unknown preset"),
        ("hmm", "fast", {}, "unknown model"),
        ("nowhere:Model", "fast", {}, "cannot be imported"),
        ("fractions:Fraction", "fast", {}, "not a subclass"),
        ("hms-no-pointer", "fast", {"pointer": "true"}, "cannot be changed"),
    ],
)
def test_a_wrong_setting_names_itself(model, preset, overrides, message):
    with pytest.raises(SettingError, match=message):
        resolve(model, preset, overrides)


def test_a_pass_draws_each_example_by_its_weight():
    weights = np.array([2.5, 1, 0.25, 0.25])
    passes = [np.bincount(drawn_by_weight(weights, 4, np.random.default_rng(seed)), minlength=4) for seed in range(400)]
    assert (abs(np.array(passes) - weights) < 1).all()
    assert np.mean(passes, axis=0) == pytest.approx(weights, abs=0.07)
