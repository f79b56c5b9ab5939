"""Problems, and how they are split."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hms_dgl.problems.records import Record
from hms_dgl.text.problem import Language
from preprocess.splits import Fold


@dataclass(frozen=True)
class Dataset:
    language: Language
    records: list[Record]
    folds: list[Fold]
    parses: Path | None = None  # its own, which `--parser auto` prefers
    caveat: str = ""
    typed: bool = False  # whether its texts are read as the solver reads them
    twins: list[str] | None = None  # for a user's file: problems with the same one stay in one split
    has_own_split: bool = False  # whether that user gave the split

    @classmethod
    def of_splits(
        cls,
        language: Language,
        train: Sequence[Record] = (),
        validation: Sequence[Record] = (),
        test: Sequence[Record] = (),
    ) -> "Dataset":
        """Typed, with one fold."""
        records = [*train, *validation, *test]
        places = np.split(np.arange(len(records)), np.cumsum([len(train), len(validation)]))
        return cls(language, records, [Fold(*places)], typed=True)

    def split(self, name: str) -> list[Record]:
        """Over all folds."""
        places = np.unique(np.concatenate([getattr(fold, name) for fold in self.folds]))
        return [self.records[place] for place in places]
