"""The chance that an answer is right: a logistic regression, fitted on validation data, over the evidence."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from hms_dgl.errors import StorageError
from hms_dgl.problems.corpus import Corpus
from hms_dgl.search.prediction import Prediction
from hms_dgl.solving.changes import guessed_change
from hms_dgl.solving.evidence import evidence_for
from hms_dgl.solving.familiarity import Familiarity
from hms_dgl.storage import parse_json, write_bytes
from hms_dgl.text.reasons import Reason

FORMAT_VERSION = 3  # 2 lacks the common words, and 1 some kinds of evidence too; both read as they are
FILE_NAME = "calibration.safetensors"


@dataclass(frozen=True)
class Calibration:
    familiarity: Familiarity
    weights: dict[str, float]
    intercept: float
    limits: dict[str, float]  # the most unknown words and pairs that a usual problem has

    def chance(self, evidence: dict[str, float]) -> float:
        logit = self.intercept + sum(weight * evidence[name] for name, weight in self.weights.items())
        return (1 + math.tanh(logit / 2)) / 2

    def judge(self, problems: Corpus, problem: int, beam: Sequence[Prediction]) -> tuple[float, Reason | None]:
        """The confidence, and why it may not hold for this problem, if it may not."""
        evidence, doubt = evidence_for(problems, problem, beam, self.familiarity), None
        if any(evidence[name] > limit for name, limit in self.limits.items()):
            doubt = Reason("unfamiliar_wording")
        elif evidence["adrift"]:
            doubt = Reason("question_adrift")
        elif word := guessed_change(problems, problem, beam[0].template, self.familiarity):
            doubt = Reason("rare_word", word=word)
        return self.chance(evidence), doubt

    def save(self, folder: Path) -> None:
        bits, common = self.familiarity.bits, np.array(sorted(self.familiarity.common), dtype=np.uint32)
        header = {"format_version": FORMAT_VERSION, "weights": self.weights, "intercept": self.intercept}
        header |= {"limits": self.limits, "sha256": _checksum(bits, common)}
        tensors = {"header": np.frombuffer(json.dumps(header).encode(), dtype=np.uint8), "familiarity": bits}
        write_bytes(folder / FILE_NAME, safetensors.numpy.save(tensors | {"common": common}))

    @classmethod
    def load(cls, folder: Path) -> "Calibration | None":
        path = folder / FILE_NAME
        if not path.exists():
            return None
        try:
            tensors = safetensors.numpy.load(path.read_bytes())
            header, bits = parse_json(tensors["header"].tobytes(), FORMAT_VERSION, path), tensors["familiarity"]
            common = tensors.get("common", np.zeros(0, dtype=np.uint32))
            if header["sha256"] == _checksum(bits, common):
                familiarity = Familiarity(bits, frozenset(common.tolist()))
                return cls(familiarity, header["weights"], header["intercept"], header["limits"])
        except (SafetensorError, KeyError):
            pass
        raise StorageError(f"{path} is damaged: delete it, and repeat the command that trained the model")


def _checksum(bits: NDArray[np.uint8], common: NDArray[np.uint32]) -> str:
    """With no common words, it is that of the earlier formats."""
    return sha256(bits.tobytes() + common.tobytes()).hexdigest()
