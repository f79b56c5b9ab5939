"""Problems that follow no pattern. A line is a story, then for each question ` | `, the question and its equation."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hms_dgl.problems.records import Record
from preprocess.generator.grammar import Filler

_SLIP = 0.04  # the chance of each kind, at each word


def written(split: str) -> Iterator[Record]:
    lines = (Path(__file__).parent / f"written_{split}.txt").read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines):
        story, *questions = line.split(" | ")
        for place, (question, equation) in enumerate(one.rsplit(" ", 1) for one in questions):
            yield Record(f"written-{split}-{number}-{place}", f"{story} {question}".strip(), equation, "")


def roughened(record: Record, chance: random.Random) -> Record:
    """With a few short words lost and a few idle ones added, so that no wording is learned by heart."""
    filler, words = Filler(chance), record.text.split()
    kept = words[:1]
    for word in words[1:]:
        if word.isalpha() and kept[-1].isalpha() and kept[-1].lower() != "how" and chance.random() < _SLIP:
            kept.append(filler.fill("<idle>"))
        if not (
            re.fullmatch("the|a|of|in|on|at|to|has|had|have|does|did|is|are|was|were|there", word)
            and chance.random() < 2 * _SLIP
        ):
            kept.append(word)
    return replace(record, text=" ".join(kept))
