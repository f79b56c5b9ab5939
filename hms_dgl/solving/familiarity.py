"""How much a problem is like those that a model learned from. The model itself is as sure of nonsense as of sense."""

import zlib
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from hms_dgl.problems.table import GraphTable

_BITS = 2**22  # Math23K sets about one in twenty-five
_UBIQUITOUS_SHARE = 0.08
_FEWEST_CLAUSES = 5  # different ones, from which a word can be learnt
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
    # Hashes of the words that are not rare, which the filter would let pass too often. Formats 1 and 2 have none.
    common: frozenset[int] = frozenset()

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
        whole = cls._of(facts | {f"free {word}" for word, count in free.items() if count > 2})
        met = Counter(word for clause in _clauses(training) for word in set(_with_compounds(clause)))
        return replace(whole, common=frozenset(_hash(word) for word, count in met.items() if count >= _FEWEST_CLAUSES))

    @classmethod
    def _of(cls, facts: Iterable[str]) -> "Familiarity":
        flags = np.zeros(_BITS, dtype=bool)
        flags[[_hash(fact) % _BITS for fact in facts]] = True
        return cls(np.packbits(flags, bitorder="little"))

    def __or__(self, other: "Familiarity") -> "Familiarity":
        """If either does not say which words are common, nor does the result."""
        return Familiarity(self.bits | other.bits, self.common and other.common and self.common | other.common)

    def rare(self, phrase: Sequence[str], ignored: Container[str]) -> list[str]:
        """Those of its words that the model has met too seldom to learn."""
        if not self.common:
            return []
        # A word such as 了 makes no compound. The filter alone would take some rare words for such.
        plain = {word for word in compress(phrase, self._held("ubiquitous", phrase)) if _hash(word) in self.common}
        telling = ["" if word in plain or word in ignored else word for word in phrase]
        return [word for word in _with_compounds(telling) if _hash(word) not in self.common]

    def _held(self, kind: str, items: Iterable[str]) -> list[bool]:
        """For each item, whether it has the fact of this kind."""
        bits, start = self.bits.data, _hash(f"{kind} ")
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


def _clauses(graphs: GraphTable) -> set[tuple[str, ...]]:
    words = (word for problem in range(len(graphs)) for word in graphs.masked_words(problem))
    return {tuple(islice(words, size)) for size in graphs.clause_words.counts.tolist()}


def _with_compounds(words: Sequence[str]) -> Iterator[str]:
    """A Chinese verb that the dictionary lacks falls into characters, each of them common: 抽中, 育出."""
    for before, word in pairwise(["", *(word if word.isalpha() and word != "NUM" else "" for word in words)]):
        if word:
            yield word
            if before and len(word) == 1 and not word.isascii():
                yield before + word


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())


def _stems(words: Iterable[str]) -> set[str]:
    return {stem for word in words for stem in ([word.removesuffix("s")[:_STEM]] if word.isascii() else word)}
