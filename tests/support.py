"""Tiny models, problems and files that many tests share."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from experiments.training.hardware import Hardware
from hms_dgl.mathematics.questions import Questions
from hms_dgl.mathematics.settings import TransformerSettings
from hms_dgl.mathematics.transformer import Batch, Transformer
from hms_dgl.models.registry import find_model
from hms_dgl.parsers.trees import NoParser
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.records import Record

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


class Chains(NoParser):
    """Deep trees for any text: each word hangs from the one two before it."""

    name = "chains"

    def _parse(self, clauses):
        flat = super()._parse(clauses)
        return [replace(tree, heads=(-1, *(max(0, at - 2) for at in range(1, len(tree.heads))))) for tree in flat]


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
