"""How much a problem is like those that a model learned from. The model itself is as sure of nonsense as of sense."""

import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from hms_dgl.problems.table import GraphTable

_BITS = 2**22  # Math23K sets about one in twenty-five
_UBIQUITOUS_SHARE = 0.08
_STEM = 4  # letters


@dataclass(frozen=True)
class Strangeness:
    unknown_words: float  # share of the problem's words
    unknown_pairs: float  # share of its pairs of neighbouring known words
    adrift: bool  # whether the question is about something that the rest does not mention


@dataclass(frozen=True)
class Familiarity:
    """A Bloom filter with one hash, so it stores no text. It holds facts such as `pair how many`."""

    bits: NDArray[np.uint8]

    @classmethod
    def learn(cls, training: GraphTable) -> "Familiarity":
        problems = {tuple(map(tuple, _parts(training, problem))) for problem in range(len(training))}
        counts = Counter(word for body, question in problems for word in {*body, *question})
        facts = {f"word {word}" for word, count in counts.items() if count > 1}
        facts |= {f"ubiquitous {word}" for word, count in counts.items() if count > _UBIQUITOUS_SHARE * len(problems)}
        facts |= {f"pair {one} {other}" for body, question in problems for one, other in pairwise(body + question)}
        # Some words make a question by themselves, as in "How many are left?" and "What is the perimeter?".
        partial = cls._of(facts)
        free = Counter(word for body, question in problems for word in partial._unanchored(body, question))
        return cls._of(facts | {f"free {word}" for word, count in free.items() if count > 2})

    @classmethod
    def _of(cls, facts: Iterable[str]) -> "Familiarity":
        flags = np.zeros(_BITS, dtype=bool)
        flags[[zlib.crc32(fact.encode()) % _BITS for fact in facts]] = True
        return cls(np.packbits(flags, bitorder="little"))

    def __or__(self, other: "Familiarity") -> "Familiarity":
        return Familiarity(self.bits | other.bits)

    def _held(self, kind: str, items: Iterable[str]) -> list[bool]:
        """For each item, whether it has the fact of this kind."""
        bits, start = self.bits.data, zlib.crc32(f"{kind} ".encode())
        size = 8 * len(bits)
        return [bits[(place := zlib.crc32(item.encode(), start) % size) >> 3] >> (place & 7) & 1 == 1 for item in items]

    def strangeness(self, graphs: GraphTable, problem: int) -> Strangeness:
        body, question = _parts(graphs, problem)
        words = body + question
        known = self._held("word", words)
        neighbours = compress(pairwise(words), map(all, pairwise(known)))
        pairs = self._held("pair", map(" ".join, neighbours))
        return Strangeness(
            known.count(False) / len(words),
            pairs.count(False) / max(1, len(pairs)),
            not all(self._held("free", self._unanchored(body, question))),
        )

    def _unanchored(self, body: Iterable[str], question: Iterable[str]) -> set[str]:
        """The question's telling words, if it shares none with the body and has no number of its own."""
        if not body or "NUM" in question:
            return set()
        told, asked = (
            part - set(compress(part, self._held("ubiquitous", part))) for part in (set(body), set(question))
        )
        return set() if _stems(told) & _stems(asked) else asked


def _parts(graphs: GraphTable, problem: int) -> tuple[list[str], list[str]]:
    """The words before the last clause, and those in it."""
    words = graphs.masked_words(problem)
    split = len(words) - graphs.clause_words.counts[graphs.problem_clauses.run(problem)][-1]
    return words[:split], words[split:]


def _stems(words: Iterable[str]) -> set[str]:
    return {stem for word in words for stem in ([word.removesuffix("s")[:_STEM]] if word.isascii() else word)}
