"""From the graph's words to the encoder's pieces, and back."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from hms_dgl.ops.grid import Grid
from hms_dgl.problems.edges import Edges
from hms_dgl.problems.indices import owners
from hms_dgl.problems.table import GraphTable

Window = tuple[int, ...]  # one sequence for the encoder, with its opening and closing marks


def grid_of(windows: Sequence[Window]) -> Grid:
    return Grid.of(np.array([len(window) for window in windows]))


class Splitter:
    """Each word is split on its own, so no piece spans two words."""

    def __init__(self, tokenizer: Any, window: int) -> None:
        self._tokenizer, self._room = tokenizer, window - 2
        self._pieces = lru_cache(maxsize=2**16)(self._split)

    def _split(self, word: str) -> list[int]:
        spaced = f" {word}" if word[0].isalnum() or word[0] in "$(" else word  # RoBERTa's pieces hold the space
        return self._tokenizer.encode(spaced, add_special_tokens=False) or [self._tokenizer.unk_token_id]

    def windows(self, graphs: GraphTable) -> tuple[list[Window], Edges]:
        """And the edges piece -> word. A text past the encoder's length is read whole, as several windows."""
        by_word = [self._pieces(graphs.strings[word]) for word in graphs.words["word"].tolist()]
        opening, closing = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        windows = []
        for problem in range(len(graphs)):
            pieces = list(chain.from_iterable(by_word[graphs.problem_words.run(problem)]))
            windows += [(opening, *pieces[at : at + self._room], closing) for at in range(0, len(pieces), self._room)]
        inner = np.array([len(window) - 2 for window in windows])
        sources = np.arange(inner.sum()) + 2 * owners(inner) + 1
        return windows, Edges.of(sources, np.array([len(pieces) for pieces in by_word]), int((inner + 2).sum()))
