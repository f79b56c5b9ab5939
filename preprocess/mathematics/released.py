"""The released files, v1.0: a folder to a split, a file to a module, questions and answers on alternate lines."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from hms_dgl.errors import DataError, TextError
from hms_dgl.mathematics.alphabet import MAX_ANSWER, MAX_QUESTION, check_text
from hms_dgl.mathematics.questions import Pair
from hms_dgl.text.decoding import reading_text

_DIFFICULTIES = ("train-easy", "train-medium", "train-hard")


@dataclass(frozen=True)
class Released:
    folder: Path
    counts: dict[str, int | None]  # for each split, the most of each module

    def pairs(self, module: str, split: str) -> list[Pair]:
        """A limit on training is shared between the three difficulties."""
        parts, count = _DIFFICULTIES if split == "train" else (split,), self.counts[split]
        share = count and math.ceil(count / len(parts))
        pairs = [pair for part in parts for pair in islice(read_pairs(self.folder / part / f"{module}.txt"), share)]
        return pairs[:count]


def read_pairs(path: Path) -> Iterator[Pair]:
    if not path.is_file():
        raise DataError(f"{path} is missing: --released names the unpacked folder mathematics_dataset-v1.0")
    with reading_text(path.open("rb"), path) as file:
        lines = ((number, text) for number, line in enumerate(file, 1) if (text := line.strip()))
        number = 0
        for number, question in lines:
            _, answer = next(lines, (0, ""))
            try:
                check_text(question, "question", MAX_QUESTION)
                check_text(answer, "answer", MAX_ANSWER)
            except TextError as error:
                raise DataError(f"{path}, line {number}: {error}") from None
            yield question, answer
    if not number:
        raise DataError(f"{path} is empty")
