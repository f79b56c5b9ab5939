"""Fit a trained model's confidence, so that the solver can use its folder."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from experiments.training.hardware import Hardware
from experiments.word_problems.task import predict
from hms_dgl.models.base import Model
from hms_dgl.problems.corpus import Corpus
from hms_dgl.search.prediction import is_right
from hms_dgl.solving.confidence import Calibration
from hms_dgl.solving.familiarity import Familiarity


def calibrate(
    folder: Path, model: Model, familiarity: Familiarity, validation: Corpus, hardware: Hardware, unparsed: bool
) -> None:
    """A model that also learned from `unparsed` problems is calibrated on every other problem without its parses."""
    if unparsed:
        validation = replace(validation, graphs=validation.graphs.without_parses(np.arange(len(validation)) % 2 == 1))
    beams = predict(model, validation, hardware)
    right = list(map(is_right, beams, validation.examples))
    Calibration.fit(familiarity, validation, beams, right).save(folder)
