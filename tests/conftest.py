import signal

import numpy as np
import pytest
import torch
from hypothesis import settings

from hms_dgl import Solver
from hms_dgl.parsers.conllu_parser import ConlluParser
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.records import read_json_lines
from preprocess.datasets import SAMPLE_FOLDER
from tests.support import AWKWARD, ROOT, unparsed

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The tests' models are tiny, and more threads only slow them on a busy machine.
torch.set_num_threads(1)
# A background job ignores Ctrl-C, and so would the processes that the tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)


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
