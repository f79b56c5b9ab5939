"""The chance that an answer is right: a logistic regression, fitted on validation data, over what the search saw."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from hashlib import sha256
from pathlib import Path

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from hms_dgl.errors import StorageError
from hms_dgl.expressions.templates import places_of
from hms_dgl.problems.corpus import Corpus
from hms_dgl.search.prediction import Prediction
from hms_dgl.solving.familiarity import Familiarity, Strangeness
from hms_dgl.storage import parse_json, write_bytes

FORMAT_VERSION = 1
FILE_NAME = "calibration.safetensors"

_USUAL_SHARE = 0.99  # of validation problems, which are no stranger than the limits
_NEAR_CERTAIN = 1e-4


def shares(beam: Sequence[Prediction]) -> dict[Fraction, float]:
    """Each answer's part of the beam's score, best first."""
    peak = max(prediction.score for prediction in beam)
    weights = dict.fromkeys((prediction.value for prediction in beam), 0.0)
    for prediction in beam:
        weights[prediction.value] += math.exp(prediction.score - peak)
    total = sum(weights.values())
    return {value: weight / total for value, weight in weights.items()}


def _evidence(beam: Sequence[Prediction], quantity_count: int, strangeness: Strangeness) -> dict[str, float]:
    best = beam[0]
    probability = sum(math.exp(one.log_probability) for one in beam if one.value == best.value)
    used = {place for symbol in best.template for place in places_of(symbol)}
    return {
        "share": _logit(shares(beam)[best.value]),
        "probability": _logit(probability),
        "bonus": max(-6, best.bonus),
        "unused_quantities": min(2, quantity_count - len(used)),
        "length": math.log(len(best.template)),
        **{name: float(value) for name, value in asdict(strangeness).items()},
    }


def _logit(probability: float) -> float:
    return math.log((probability + _NEAR_CERTAIN) / (max(0, 1 - probability) + _NEAR_CERTAIN))


@dataclass(frozen=True)
class Calibration:
    familiarity: Familiarity
    weights: dict[str, float]
    intercept: float
    limits: dict[str, float]  # the most unknown words and pairs that a usual problem has

    @classmethod
    def fit(
        cls, familiarity: Familiarity, problems: Corpus, beams: Sequence[list[Prediction]], right: Sequence[bool]
    ) -> "Calibration":
        from sklearn.linear_model import LogisticRegression

        strange = [familiarity.strangeness(problems.graphs, problem) for problem in range(len(problems))]
        limits = {
            name: float(np.quantile([getattr(one, name) for one in strange], _USUAL_SHARE))
            for name in ("unknown_words", "unknown_pairs")
        }
        answered = [problem for problem, beam in enumerate(beams) if beam]
        if not answered:
            return cls(familiarity, {}, _logit(0), limits)
        rows = [_evidence(beams[at], len(problems.examples[at].quantities), strange[at]) for at in answered]
        table = np.array([list(row.values()) for row in rows])
        mean, deviation = table.mean(0), table.std(0) + 0.01
        # One right and one wrong average problem keep the fit finite where all real ones went the same way.
        standard = np.vstack([(table - mean) / deviation, np.zeros((2, len(mean)))])
        verdicts = [*(right[at] for at in answered), True, False]
        # Light samples make the penalty strong. Its own argument's name depends on scikit-learn's version.
        fitted = LogisticRegression().fit(standard, verdicts, sample_weight=np.full(len(verdicts), 0.3))
        weights = fitted.coef_[0] / deviation
        return cls(
            familiarity,
            dict(zip(rows[0], weights.tolist(), strict=True)),
            float(fitted.intercept_[0] - weights @ mean),
            limits,
        )

    def judge(self, problems: Corpus, problem: int, beam: Sequence[Prediction]) -> tuple[float, str]:
        """The confidence, and why it may not hold for this problem, if it may not."""
        strangeness = self.familiarity.strangeness(problems.graphs, problem)
        evidence = _evidence(beam, len(problems.examples[problem].quantities), strangeness)
        logit = self.intercept + sum(weight * evidence[name] for name, weight in self.weights.items())
        doubt = ""
        if any(evidence[name] > limit for name, limit in self.limits.items()):
            doubt = "the wording is unlike the problems that the model learned from"
        elif strangeness.adrift:
            doubt = "the question seems to be about something that the rest does not mention"
        return (1 + math.tanh(logit / 2)) / 2, doubt

    def save(self, folder: Path) -> None:
        bits = self.familiarity.bits
        header = {"format_version": FORMAT_VERSION, "weights": self.weights, "intercept": self.intercept}
        header |= {"limits": self.limits, "sha256": sha256(bits.data).hexdigest()}
        tensors = {"header": np.frombuffer(json.dumps(header).encode(), dtype=np.uint8), "familiarity": bits}
        write_bytes(folder / FILE_NAME, safetensors.numpy.save(tensors))

    @classmethod
    def load(cls, folder: Path) -> "Calibration | None":
        path = folder / FILE_NAME
        if not path.exists():
            return None
        try:
            tensors = safetensors.numpy.load(path.read_bytes())
            header, bits = parse_json(tensors["header"].tobytes(), FORMAT_VERSION, path), tensors["familiarity"]
            if header["sha256"] == sha256(bits.data).hexdigest():
                return cls(Familiarity(bits), header["weights"], header["intercept"], header["limits"])
        except (SafetensorError, KeyError):
            pass
        raise StorageError(f"{path} is damaged: delete it, and repeat the command that trained the model")
