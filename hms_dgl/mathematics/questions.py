"""Many questions with their answers, as flat arrays: the released training set has over a hundred million."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hms_dgl.mathematics.alphabet import Codes, decode, encode
from hms_dgl.problems.indices import Indices, Runs

Pair = tuple[str, str]  # a question and its answer


@dataclass(frozen=True)
class Texts:
    codes: Codes
    runs: Runs

    def __len__(self) -> int:
        return len(self.runs.counts)

    def __getitem__(self, place: int) -> str:
        return decode(self.codes[self.runs.run(place)].tolist())

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        """The texts must have passed `check_text`."""
        return cls(encode("".join(texts).encode()), Runs(np.fromiter(map(len, texts), np.int64, len(texts))))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        counts = np.concatenate([part.runs.counts for part in parts])
        return cls(np.concatenate([part.codes for part in parts]), Runs(counts))

    def select(self, places: Indices) -> Self:
        return type(self)(self.codes[self.runs.rows(places)], Runs(self.runs.counts[places]))


@dataclass(frozen=True)
class Questions:
    texts: Texts
    answers: Texts
    modules: dict[str, int]  # how many come from each, in order

    def __len__(self) -> int:
        return len(self.texts)

    @classmethod
    def of(cls, module: str, pairs: Sequence[Pair]) -> Self:
        texts, answers = ([pair[side] for pair in pairs] for side in (0, 1))
        return cls(Texts.of(texts), Texts.of(answers), {module: len(pairs)})

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Of different modules."""
        modules = {module: count for part in parts for module, count in part.modules.items()}
        return cls(Texts.join([part.texts for part in parts]), Texts.join([part.answers for part in parts]), modules)

    def module_of_each(self) -> Iterable[str]:
        return (module for module, count in self.modules.items() for _ in range(count))
