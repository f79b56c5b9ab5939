import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import settings

from experiments.training.hardware import Hardware
from hms_dgl import Solver
from hms_dgl.corpus import Corpus
from hms_dgl.mathematics.questions import Questions
from hms_dgl.mathematics.settings import TransformerSettings
from hms_dgl.mathematics.transformer import Batch, Transformer
from hms_dgl.models.registry import find_model
from hms_dgl.parsers.conllu_parser import ConlluParser
from hms_dgl.parsers.trees import NoParser
from hms_dgl.records import Record, read_json_lines
from preprocess.datasets import SAMPLE_FOLDER

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The tests' models are tiny, and more threads only slow them on a busy machine.
torch.set_num_threads(1)

ROOT = Path(__file__).parent.parent
DATA_DIR = os.environ.get("HMS_DATA_DIR", "")
CPU = Hardware.choose("cpu", "float32")
# Every addition to the paper's network: `fast`'s, and those of saved models.
FAST = {"layers": 2, "spelling": True, "relations": True, "number_features": True, "matches": True, "role_loss": 0.7}
TINY_RUN = ["--dataset", "sample", "--epochs", "1", "--threads", "1"]
TINY_RUN += ["--set", "hidden=16", "--set", "max_symbols=7", "--set", "members=1"]
BASELINES = ["gts", "dns", "dns-hybrid", "math-en", "t-rnn", "group-att"]
QUESTIONS = [("What is 1 + 2?", "3"), ("Is 5 < 40?", "True"), ("Sort 2, -1.", "-1, 2"), ("7", "x**2")]

# What the sample lacks: a number twice, no number, one word, no operator, deep trees on both sides, many clauses.
AWKWARD = [
    ("A has 5 and B has 5 , C has 2 . Total ?", "5+2"),
    ("What is pi ?", "3.14"),
    ("7", "7"),
    ("Take 2 , 3 , 4 , 6 and 9 .", "((2+3)*(4-6)+9)/(2^(3-(4*(6+1))))"),
    ("a , " * 40 + "add 3 to 8", "3+8"),
]


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test reads the user's cache or reaches beyond this machine."""
    monkeypatch.setenv("HMS_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path / "stanza"))
    monkeypatch.setenv("STANZA_RESOURCES_URL", (tmp_path / "nowhere").as_uri())
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.delenv("HMS_DATA_DIR", raising=False)
    monkeypatch.delenv("HMS_MIRROR", raising=False)


@pytest.fixture(scope="session")
def sample():
    records = read_json_lines(SAMPLE_FOLDER / "problems.jsonl")
    return Corpus.build(records, "en", ConlluParser(SAMPLE_FOLDER / "parses.conllu"))


@pytest.fixture(scope="session")
def varied(sample):
    """A few parsed problems, then the awkward ones."""
    return Corpus.join([sample.select(np.arange(12)), unparsed(AWKWARD)])


@pytest.fixture(scope="session")
def solver():
    return Solver.load(parser="none")


@pytest.fixture(scope="session")
def server():
    """The address of a real `hms serve`."""
    words = [sys.executable, "-m", "hms_dgl", "serve", "--port", "0", "--parser", "none"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        yield re.search(r"http://\S+", process.stdout.readline())[0]
        process.terminate()


def unparsed(pairs):
    records = [Record(str(number), text, equation, "") for number, (text, equation) in enumerate(pairs)]
    return Corpus.build(records, "en", NoParser())


def tiny_model(corpus, seed=0, name="hms", **changes):
    """Untrained, in evaluation mode, and with no weight left at zero."""
    torch.manual_seed(seed)
    values = {"hidden": 16, "embedding": 8, "min_word_count": 1, "min_constant_count": 1, "word2vec": False}
    kind, defining = find_model(name)
    return _with_biases(kind.prepare(kind.settings_type(**values | defining | changes), corpus))


def tiny_transformer(roles):
    torch.manual_seed(0)
    return _with_biases(Transformer(TransformerSettings(hidden=16, feed_forward=24, heads=2, layers=2, roles=roles)))


def question_batch():
    questions = Questions.of("few", QUESTIONS)
    return Batch.of(questions.texts, questions.answers, np.arange(len(questions)))


def _with_biases(model):
    with torch.no_grad():
        for name, weight in model.named_parameters():
            if name.endswith("bias"):
                weight.normal_(std=0.1)
    return model.eval()


def batch_of(model, corpus, problems=None, targets=True):
    return model.batch(corpus if problems is None else corpus.select(np.array(problems)), targets)


def write_release(folder):
    """One module in the released layout. Each test shares some questions with training."""
    parts = {"train-easy": (1, 21), "train-medium": (21, 41), "train-hard": (41, 61)}
    for split, bounds in (parts | {"interpolate": (1, 9), "extrapolate": (60, 65)}).items():
        path = folder / "release" / split / f"arithmetic__mixed{'_longer' * (split == 'extrapolate')}.txt"
        path.parent.mkdir(parents=True)
        path.write_text("".join(f"What is {number}/1?\n{number}\n" for number in range(*bounds)))
    return folder / "release"
