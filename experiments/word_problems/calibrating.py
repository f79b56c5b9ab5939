"""Fit a trained model's confidence, so that the solver can use its folder."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from experiments.training.hardware import Hardware
from experiments.training.settings import TrainingSettings
from experiments.word_problems.editing import as_corpus
from experiments.word_problems.spoiling import spoiled
from experiments.word_problems.task import predict
from hms_dgl.expressions.dimensions import Measures
from hms_dgl.models.base import Model
from hms_dgl.problems.corpus import Corpus
from hms_dgl.search.prediction import Prediction, is_right
from hms_dgl.search.sense import as_asked, ranked_by_sense
from hms_dgl.solving.confidence import Calibration
from hms_dgl.solving.evidence import evidence_for, logit
from hms_dgl.solving.familiarity import Familiarity

_USUAL_SHARE = 0.99  # of validation problems, which are no stranger than the limits
# Some spoiled problems are still sound, as when one of three addends goes, so they must not outweigh the real ones.
_SPOILED_WEIGHT = 0.15
_FEWEST_TO_REFIT, _FOLDS = 100, 5

_Floats = NDArray[np.float64]


def calibrate(
    model: Model,
    familiarity: Familiarity,
    validation: Corpus,
    settings: TrainingSettings,
    hardware: Hardware,
    earlier: Calibration | None,
) -> Calibration:
    """On problems like those that the model learned from: some with no parses, and some with no answer."""
    if settings.unparsed:
        lost = np.arange(len(validation)) % 10 < 10 * settings.unparsed
        validation = replace(validation, graphs=validation.graphs.without_parses(lost))
    if settings.spoiling:
        chance = random.Random(0)
        if made := [one for problem in range(len(validation)) if (one := spoiled(validation, problem, chance))]:
            validation = Corpus.join([validation, as_corpus(validation.language, made)])
    beams = [_as_solved(validation, *pair) for pair in enumerate(predict(model, validation, hardware))]
    return fit(familiarity, validation, beams, list(map(is_right, beams, validation.examples)), earlier)


def _as_solved(problems: Corpus, problem: int, beam: list[Prediction]) -> list[Prediction]:
    measures = Measures(problems.problem(problem), problems.language)
    return ranked_by_sense(as_asked(beam, measures, problems.examples[problem].quantities), measures)


def fit(
    familiarity: Familiarity,
    problems: Corpus,
    beams: Sequence[list[Prediction]],
    right: Sequence[bool],
    earlier: Calibration | None = None,
) -> Calibration:
    """An `earlier` calibration stands, unless a new one predicts better on problems that it was not fitted on."""
    answered = [problem for problem, beam in enumerate(beams) if beam]
    if earlier and len(answered) < _FEWEST_TO_REFIT:
        return replace(earlier, familiarity=familiarity)
    if not answered:
        return Calibration(familiarity, {}, logit(0), {})
    rows = [evidence_for(problems, problem, beams[problem], familiarity) for problem in answered]
    table, verdicts = np.array([list(row.values()) for row in rows], dtype=float), np.array(right)[answered]
    is_real = np.array([problems.examples[problem].answer is not None for problem in answered])
    importance = np.where(is_real, 1, _SPOILED_WEIGHT)
    if earlier:
        folds, logits = np.arange(len(rows)) % _FOLDS, np.zeros(len(rows))
        for held in (folds == fold for fold in range(_FOLDS)):
            weights, intercept = _regression(table[~held], verdicts[~held], importance[~held])
            logits[held] = table[held] @ weights + intercept
        old, new = (
            log_loss(verdicts, chances, sample_weight=importance, labels=[False, True])
            for chances in (list(map(earlier.chance, rows)), expit(logits))
        )
        if old <= new:
            return replace(earlier, familiarity=familiarity)
    usual = [row for row, real in zip(rows, is_real, strict=True) if real] or rows
    limits = {
        name: float(np.quantile([row[name] for row in usual], _USUAL_SHARE))
        for name in ("unknown_words", "unknown_pairs")
    }
    weights, intercept = _regression(table, verdicts, importance)
    return Calibration(familiarity, dict(zip(rows[0], weights.tolist(), strict=True)), intercept, limits)


def _regression(table: _Floats, verdicts: NDArray[np.bool_], importance: _Floats) -> tuple[_Floats, float]:
    mean, deviation = table.mean(0), table.std(0) + 0.01
    # One right and one wrong average problem keep the fit finite where all real ones went the same way.
    standard = np.vstack([(table - mean) / deviation, np.zeros((2, len(mean)))])
    # Light samples make the penalty strong. Its own argument's name depends on scikit-learn's version.
    fitted = LogisticRegression().fit(standard, [*verdicts, True, False], sample_weight=0.3 * np.r_[importance, 1, 1])
    weights = fitted.coef_[0] / deviation
    return weights, float(fitted.intercept_[0] - weights @ mean)
