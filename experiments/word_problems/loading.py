"""A trained model, made ready for a data set."""

from pathlib import Path

from experiments.training.hardware import Hardware
from hms_dgl.errors import SettingError
from hms_dgl.models.base import Model
from hms_dgl.models.saving import load_model
from hms_dgl.problems.corpus import Corpus


def load_for(
    corpus: Corpus, folder: Path, trusted: str, hardware: Hardware, cache_dir: Path, refill: bool = False
) -> Model:
    """It takes up what training cached for the whole `corpus`; with `refill`, it also caches what is missing."""
    model, origin = load_model(folder, trusted)
    if origin.language != corpus.language:
        raise SettingError(f"the model in {folder} reads {origin.language}, and the problems are in {corpus.language}")
    model.to(hardware.device)
    with hardware.arithmetic.forward_pass():
        if refill:
            model.precompute(corpus, cache_dir)
        else:
            model.recall(corpus, cache_dir)
    return model
