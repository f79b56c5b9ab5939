"""What the bundled English model learns from: MAWPS, and problems from our generator.

ASDiv forbids commercial use, and it and SVAMP are what that model is scored on. So every problem that resembles one of
theirs is left out, which is all that their files are read for.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hms_dgl.problems import records
from hms_dgl.problems.records import Record
from preprocess.downloads import fetch
from preprocess.generator.stories import generate
from preprocess.generator.written import roughened, written
from preprocess.options import DataOptions
from preprocess.splits import SEED, Fold

GENERATED, GENERATED_TEST = 42_000, 500
MAWPS_COPIES, WRITTEN_COPIES = 7, 20  # so that the patterns do not drown them
VALIDATION_SHARE = 0.12
TWIN_LIKENESS, FAMILY_LIKENESS = 0.8, 0.6  # cosines of TF-IDF vectors
_NUMBER_WORDS = (
    r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif)ty)\b"
)


def english_mix(options: DataOptions) -> tuple[list[Record], Fold]:
    """Validation has no generated problem: it is whole families of MAWPS, and problems that follow no pattern."""
    mawps_path, asdiv_path, svamp_path = fetch(["mawps/MAWPS.json", "asdiv/ASDiv.xml", "svamp/SVAMP.json"], options)
    foreign = records.read_asdiv(asdiv_path) + records.read_svamp(svamp_path)
    mawps = without_twins(records.read_segmented(mawps_path), foreign)
    generated = without_twins(list(generate(GENERATED + GENERATED_TEST)), foreign)
    held_out = _whole_families(mawps)
    free = [record for record, held in zip(mawps, held_out, strict=True) if not held] * MAWPS_COPIES
    free += without_twins(list(written("training")), foreign) * WRITTEN_COPIES
    chance = random.Random(SEED)
    training = [
        replace(roughened(record, chance) if chance.random() < 0.5 else record, id=f"{record.id}-{place}")
        for place, record in enumerate(free + generated[GENERATED_TEST:])
    ]
    validation = [record for record, held in zip(mawps, held_out, strict=True) if held] + list(written("validation"))
    problems = training + validation + generated[:GENERATED_TEST]
    return problems, Fold(*np.split(np.arange(len(problems)), np.cumsum([len(training), len(validation)])))


def without_twins(problems: Sequence[Record], others: Sequence[Record]) -> list[Record]:
    vectors = _vectors([*others, *problems])
    theirs, ours = vectors[: len(others)].T, vectors[len(others) :]
    likeness = np.concatenate(
        [(ours[start : start + 2000] @ theirs).toarray().max(axis=1) for start in range(0, len(problems), 2000)]
    )
    return [problem for problem, nearest in zip(problems, likeness, strict=True) if nearest < TWIN_LIKENESS]


def _whole_families(problems: Sequence[Record]) -> np.ndarray:
    """Which are held out. MAWPS repeats its wordings, and one that training has seen would flatter the model."""
    from scipy.sparse.csgraph import connected_components

    vectors = _vectors(problems)
    count, families = connected_components(vectors @ vectors.T > FAMILY_LIKENESS)
    held: np.ndarray = (np.random.RandomState(SEED).rand(count) < VALIDATION_SHARE)[families]
    return held


def _vectors(problems: Sequence[Record]) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    # Numbers are left out, be they in digits or in words.
    texts = (re.sub(_NUMBER_WORDS, "", problem.text.lower()) for problem in problems)
    return TfidfVectorizer(token_pattern=r"[a-z]+", ngram_range=(1, 2)).fit_transform(texts)
