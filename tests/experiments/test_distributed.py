"""Two real processes on loopback. Run as a script, this file is what each of them does."""

import gc
import json
import os
import socket
import subprocess
import sys
import weakref

import numpy as np
import pytest
import safetensors.torch
import torch

from experiments.training.settings import TrainingSettings
from experiments.training.trainer import Trainer
from experiments.training.world import World
from experiments.word_problems.task import WordProblems
from tests.support import CPU, ROOT, TINY_RUN, batch_of, tiny_model, unparsed

PROBLEMS = [
    ("Take 2 , 3 and 4 .", "(2+3)*4"),
    ("Say 7", "7"),
    ("Use 8 and 2 , then 5 .", "(8/2)-5"),
    ("Say 9 now", "9"),
    ("Add 1 to 6 .", "1+6"),
]
# Rank 1 gets only bare numbers; then the shares are uneven; then rank 1 has none, and nobody has a subtree.
PLAN = [np.array(batch) for batch in ([0, 1, 2, 3], [1, 0, 4], [4], [2, 0])]


def trained(world, optimiser):
    corpus = unparsed(PROBLEMS)
    model = tiny_model(corpus, dropout=0, encoder_dropout=0).double()
    settings = TrainingSettings(optimiser=optimiser, weight_decay=0.1, clip=1)
    list(
        Trainer(model, WordProblems(model, corpus, corpus, TrainingSettings()), settings, 0, CPU, world).steps(PLAN, 0)
    )
    return {f"{optimiser}.{name}": weight for name, weight in model.state_dict().items()}


def torchrun(*words):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    env = os.environ | {"PYTHONPATH": str(ROOT)}  # a module's fixture runs before the one that sets this
    result = subprocess.run([sys.executable, *launch, *words], capture_output=True, text=True, timeout=240, env=env)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def script_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranks")
    return folder, torchrun(__file__, str(folder))


def test_two_processes_make_the_update_of_one(script_run):
    folder, _ = script_run
    corpus = unparsed(PROBLEMS)
    model = tiny_model(corpus)
    model(batch_of(model, corpus, PLAN[0][1::2])).sum().backward()
    assert model.decoder.decomposition.subtree.both.weight.grad is None
    expected = trained(World(), "adam") | trained(World(), "muon")
    for rank in (0, 1):
        torch.testing.assert_close(safetensors.torch.load_file(folder / f"rank{rank}"), expected, rtol=0, atol=1e-8)


def test_the_process_group_ends_before_python_does(script_run):
    _, output = script_run
    assert output.count("group ended: True") == 2


def test_a_whole_run_has_one_writer(tmp_path):
    output = torchrun("-m", "experiments.run", *TINY_RUN, "--folds", "2", "--out", str(tmp_path / "run"))
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert (metrics["hardware"]["processes"], metrics["test"]["count"]) == (2, 400)
    assert output.count("no twin in training") == 1
    assert output.count("epoch 1/") == 2


if __name__ == "__main__":
    gc.disable()  # so that no chance collection frees the group
    with World.joined(CPU.device) as world:
        group = weakref.ref(torch.distributed.group.WORLD)
        safetensors.torch.save_file(trained(world, "adam") | trained(world, "muon"), f"{sys.argv[1]}/rank{world.rank}")
    print(f"group ended: {group() is None}")
