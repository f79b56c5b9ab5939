"""From words to rows of the embedding table. A word's input is the sum of its features' rows."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.indices import Indices
from hms_dgl.problems.matches import MATCHES, matches
from hms_dgl.problems.table import NO_QUANTITY
from hms_dgl.text.problem import Quantity

if TYPE_CHECKING:  # solving does not wait for pydantic
    from hms_dgl.problems.word_settings import WordSettings

ABSENT, UNKNOWN, NUMBER = range(3)
_SPECIAL = ["ABSENT", "UNK", "NUM"]  # words are in lower case, so none is mistaken for these or for a prefix below
_MATCHES = [f"MATCH {match}" for match in MATCHES]
_PIECES = 3
_MAX_RANK = 5


class Vocabulary:
    def __init__(self, features: Sequence[str], settings: "WordSettings") -> None:
        self.features = list(features)
        self._rows = {feature: row for row, feature in enumerate(features)}
        self._settings = settings
        self._cached_rows = lru_cache(maxsize=2**16)(self._word_rows)

    @classmethod
    def count(cls, training: Corpus, settings: "WordSettings") -> "Vocabulary":
        strings, words = training.graphs.strings, training.graphs.words
        counts: Counter[str] = Counter()
        for string, count in _occurrences(words["word"][words["quantity"] == NO_QUANTITY]):
            for feature in _word_features(strings[string], settings):
                counts[feature] += count
        if settings.relations:
            counts.update({_relation(strings[string]): count for string, count in _occurrences(words["relation"])})
        if settings.number_features:
            for example in training.examples:
                counts.update(feature for pair in _number_features(example.quantities) for feature in pair)
        common = sorted(feature for feature, count in counts.items() if count >= settings.min_word_count)
        return cls(_SPECIAL + common + _MATCHES * settings.matches, settings)

    def extended(self, training: Corpus, settings: "WordSettings") -> tuple["Vocabulary", list[int]]:
        """And for each of its rows, the one that served until now: a new word was unknown, a new piece absent."""
        new = [feature for feature in Vocabulary.count(training, settings).features if feature not in self._rows]
        stand_ins = [ABSENT if feature[0].isupper() else UNKNOWN for feature in new]
        return Vocabulary(self.features + new, settings), [*range(len(self.features)), *stand_ins]

    def rows(self, problems: Corpus) -> Indices:
        """(words, features), with the word itself first."""
        strings, words = problems.graphs.strings, problems.graphs.words
        is_number = words["quantity"] != NO_QUANTITY
        distinct, places = np.unique(words["word"], return_inverse=True)
        own = np.array([self._cached_rows(strings[string]) for string in distinct.tolist()])[places]
        own[is_number] = [NUMBER] + [ABSENT] * (own.shape[1] - 1)
        columns = [own]
        if self._settings.relations:
            distinct, places = np.unique(words["relation"], return_inverse=True)
            columns.append(np.array(self._find([_relation(strings[string]) for string in distinct]))[places, None])
        if self._settings.number_features:
            pairs = [self._find(pair) for one in problems.examples for pair in _number_features(one.quantities)]
            columns.append(np.full((len(is_number), 2), ABSENT))
            columns[-1][problems.quantity_words()[0]] = np.array(pairs).reshape(-1, 2)
        if self._settings.matches:
            columns.append(np.array(self._find(_MATCHES))[matches(problems.graphs), None])
        return np.concatenate(columns, axis=1)

    def _word_rows(self, text: str) -> list[int]:
        word, *pieces = self._find(_word_features(text, self._settings))
        spare = _PIECES * self._settings.spelling - len(pieces)
        return [UNKNOWN if word == ABSENT else word, *pieces, *[ABSENT] * spare]

    def _find(self, features: Sequence[str]) -> list[int]:
        return [self._rows.get(feature, ABSENT) for feature in features]


def is_spelling(feature: str) -> bool:
    return feature.startswith(("START ", "END ", "CHARACTER "))


def words_in(problems: Corpus) -> set[str]:
    strings, words = problems.graphs.strings, problems.graphs.words
    return {strings[string].lower() for string, _ in _occurrences(words["word"][words["quantity"] == NO_QUANTITY])}


def _occurrences(column: np.ndarray) -> list[tuple[int, int]]:
    return [(string, count) for string, count in enumerate(np.bincount(column).tolist()) if count]


def _word_features(text: str, settings: "WordSettings") -> list[str]:
    word = text.lower()
    if not settings.spelling:
        return [word]
    if word.isascii():  # a letter alone says little, unlike a Chinese character
        return [word, f"START {word[:4]}", f"END {word[-3:]}"]
    return [word, *(f"CHARACTER {character}" for character in word[-_PIECES:])]


def _relation(label: str) -> str:
    return f"RELATION {label}"


def _number_features(quantities: Sequence[Quantity]) -> list[tuple[str, str]]:
    """Each quantity's kind crossed with its order of magnitude, and how many of the problem's numbers are larger.

    An implied one has its family and its value.
    """
    values = [quantity.value.numerator / quantity.value.denominator for quantity in quantities if not quantity.implied]
    features, ascending = [], sorted(values)
    for quantity, value in zip(quantities, values, strict=False):
        size = "one" if value == 1 else "small" if value < 1 else min(3, int(math.log10(value)))
        rank = min(_MAX_RANK, len(values) - bisect_right(ascending, value))
        features.append((f"KIND {quantity.kind} {size}", f"RANK {rank}"))
    return features + [(f"IMPLIED {one.implied}", f"VALUE {one.value}") for one in quantities[len(values) :]]
