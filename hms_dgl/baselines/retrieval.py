"""Find the training problem that is most like a new one."""

from collections.abc import Sequence

import numpy as np

from hms_dgl.expressions.templates import Template
from hms_dgl.problems.corpus import Corpus

Known = tuple[str, Template]  # a problem's words, with NUM for each quantity, and its template


def masked_texts(problems: Corpus) -> list[str]:
    return [" ".join(problems.graphs.masked_words(problem)) for problem in range(len(problems))]


class Retrieval:
    """By the Jaccard similarity of TF-IDF vectors, `P . Q / (P . P + Q . Q - P . Q)`.

    Only a problem with as many numbers can lend its template.
    """

    def __init__(self, known: Sequence[Known]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer

        self.known, texts = known, [text for text, _ in known]
        self._weighting = TfidfVectorizer(analyzer=str.split, norm=None, dtype=np.float32)
        vectors = self._weighting.fit_transform(texts)
        self._columns, self._sizes, self._counts = vectors.T.tocsr(), vectors.power(2).sum(1).A1, _numbers_in(texts)

    def nearest(self, texts: Sequence[str]) -> list[tuple[Template, float]]:
        """Each text's borrowed template and its similarity, which is 0 if it has none."""
        vectors = self._weighting.transform(texts)
        shared = (vectors @ self._columns).toarray()
        similarity = shared / (vectors.power(2).sum(1).A + self._sizes - shared)
        similarity *= _numbers_in(texts)[:, None] == self._counts
        return [(self.known[row.argmax()][1], float(row.max())) for row in similarity]


def _numbers_in(texts: Sequence[str]) -> np.ndarray:
    return np.array([text.split().count("NUM") for text in texts])
