"""A run that forks to use its cores."""

import multiprocessing
import os
import signal
import subprocess
import sys

import numpy as np
import psutil
import pytest
import torch

from experiments.training.forks import in_forks, process_count
from experiments.training.settings import TrainingSettings
from experiments.training.trainer import Trainer
from experiments.training.world import World
from experiments.word_problems.task import WordProblems
from hms_dgl.errors import DataError, SettingError
from tests.support import CPU, ROOT, TINY_RUN, tiny_model

pytestmark = pytest.mark.skipif(sys.platform != "linux" or torch.cuda.is_available(), reason="a run does not fork here")


@pytest.fixture(autouse=True)
def six_cores():
    before = torch.get_num_threads()
    torch.set_num_threads(6)
    yield
    torch.set_num_threads(before)
    assert not multiprocessing.active_children()


def trainer_of(corpus, model, processes, **settings):
    torch.set_num_threads(processes)
    settings = TrainingSettings(weight_decay=0.1, clip=1, **settings)
    trainer = Trainer(model, WordProblems(model, corpus, corpus, settings), settings, 0, CPU, World())
    trainer.processes = processes
    return trainer


@pytest.mark.parametrize(("optimiser", "processes"), [("adam", 2), ("muon", 3)])
def test_forks_make_the_update_of_one_process(varied, optimiser, processes):
    plan = [np.array(batch) for batch in ([0, 1, 2, 3], [1, 0, 4], [4], [2, 0])]  # some shares are empty

    def trained(count):
        model = tiny_model(varied, dropout=0, encoder_dropout=0).double()
        trainer = trainer_of(varied, model, count, optimiser=optimiser)
        trainer.on_all_cores(lambda _: list(trainer.steps(plan, 0)))
        return model.state_dict()

    torch.testing.assert_close(trained(processes), trained(1), rtol=0, atol=1e-8)


def test_a_resumed_run_ends_as_an_unbroken_one(varied, tmp_path):
    def fitted(name, *stops):
        for epochs in stops:
            trainer = trainer_of(varied, tiny_model(varied, max_symbols=3), 2, optimiser="muon", epochs=epochs)
            losses = [epoch.loss for epoch in trainer.fit(tmp_path / name)]
        return losses

    assert fitted("broken", 1, 3) == fitted("whole", 3)


def test_a_fork_can_use_threads_after_its_parent_did():
    rows = torch.ones(400, 400)

    def work(world):
        return world.total((rows + rows).mean().item() * torch.get_num_threads())

    assert work(World()) == 12
    assert in_forks(work, torch.nn.Linear(1, 1), 2) == 12


def fail():
    raise DataError("a bad row")


@pytest.mark.parametrize(
    ("mishap", "error", "message"),
    [(fail, DataError, "a bad row"), (lambda: os.kill(os.getpid(), signal.SIGKILL), SettingError, "process died")],
)
def test_a_forks_failure_is_the_runs(mishap, error, message):
    with pytest.raises(error, match=message):
        in_forks(lambda world: world.total(mishap() if world.rank == 2 else 0), torch.nn.Linear(1, 1), 3)


@pytest.mark.parametrize(
    ("cores", "batch_size", "steps", "expected"),
    [(1, 128, 999, 1), (2, 128, 999, 2), (6, 128, 999, 3), (64, 128, 999, 4), (2, 8, 999, 1), (2, 128, 10, 1)],
)
def test_only_a_run_that_gains_forks(cores, batch_size, steps, expected):
    torch.set_num_threads(cores)
    assert process_count(CPU.device, batch_size, steps) == expected


@pytest.mark.parametrize(("stop", "status"), [(os.killpg, 130), (os.kill, -signal.SIGKILL)], ids=["ctrl-c", "kill"])
def test_a_stopped_run_leaves_no_process(tmp_path, stop, status):
    words = [*TINY_RUN, "--epochs", "500", "--threads", "2", "--out", str(tmp_path / "run")]
    with subprocess.Popen(
        [sys.executable, "-m", "experiments.run", *words],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as run:
        assert any(line.startswith("epoch 1/") for line in run.stdout)
        assert psutil.Process(run.pid).children()
        stop(run.pid, signal.SIGINT if status == 130 else signal.SIGKILL)
        _, errors = run.communicate(timeout=120)  # which ends when no process holds the pipes
    assert run.returncode == status
    assert "Traceback" not in errors
