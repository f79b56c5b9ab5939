"""Twins: texts that are the same once their numbers are masked, or nearly."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

TWIN_LIKENESS, FAMILY_LIKENESS = 0.8, 0.6  # cosines of TF-IDF vectors

_WORD = re.compile(r"[a-z]+|[\u4e00-\u9fff]")  # a Chinese character counts as a word, so no segmenter is needed
_NUMBER_WORD = re.compile(
    r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif)ty)\b"
    "|[一二两三四五六七八九十]"
)
_SKIPPED_LENGTH = 0.5  # of each vector, in its commonest features
_CHUNK = 5000


def have_twins(texts: Sequence[str], others: Sequence[str]) -> NDArray[np.bool_]:
    """Which texts have a twin among the others."""
    found = np.zeros(len(texts), dtype=bool)
    if texts and others:
        vectors = _vectors([*others, *texts])
        found[_alike(vectors[len(others) :], vectors[: len(others)], TWIN_LIKENESS)[0]] = True
    return found


def families(texts: Sequence[str]) -> NDArray[np.int32]:
    """For each text, the number of the group that a chain of likenesses joins it to."""
    from scipy.sparse.csgraph import connected_components

    vectors = _vectors(texts)
    numbers: NDArray[np.int32] = connected_components(vectors @ vectors.T > FAMILY_LIKENESS)[1]
    return numbers


def _vectors(texts: Sequence[str]) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(analyzer=_features, dtype=np.float32).fit_transform(texts)


def _features(text: str) -> list[str]:
    words = _WORD.findall(_NUMBER_WORD.sub(" ", text.lower())) or [text]
    return words + [f"{first} {second}" for first, second in pairwise(words)]


def _alike(ours: Any, theirs: Any, likeness: float) -> NDArray[np.intp]:
    """(2, pairs), exactly. Common words make the product dense, so candidates are found without them.

    The part left out of a unit vector adds at most its own length to a cosine.
    """
    by_use = np.argsort(-ours.getnnz(axis=0))
    ours, theirs = ours[:, by_use], theirs[:, by_use].sorted_indices()
    rare = theirs.copy()
    for row in np.split(rare.data, rare.indptr[1:-1]):
        row[np.cumsum(row**2) <= _SKIPPED_LENGTH**2] = 0
    rare.eliminate_zeros()
    rare, pairs = rare.T.tocsr(), []
    for start in range(0, ours.shape[0], _CHUNK):
        rows, columns = (ours[start : start + _CHUNK] @ rare >= likeness - _SKIPPED_LENGTH).nonzero()
        cosines = np.asarray(ours[rows + start].multiply(theirs[columns]).sum(axis=1)).ravel()
        pairs.append(np.stack([rows + start, columns])[:, cosines >= likeness])
    return np.concatenate(pairs, axis=1)
