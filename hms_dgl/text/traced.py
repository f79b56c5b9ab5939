"""Text that is rewritten step by step, and remembers where each of its characters was typed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise, takewhile

Span = tuple[int, int]
Replacement = str | Callable[[re.Match[str]], str]
Rule = tuple[re.Pattern[str], Replacement]


def rules(*pairs: tuple[str, Replacement], flags: int = 0) -> list[Rule]:
    return [(re.compile(pattern, flags), replacement) for pattern, replacement in pairs]


@dataclass(frozen=True)
class Traced:
    text: str
    origins: list[Span]  # of each character

    @classmethod
    def of(cls, text: str) -> "Traced":
        return cls(text, list(pairwise(range(len(text) + 1))))

    def origin(self, start: int, end: int) -> Span:
        return self.origins[start][0], self.origins[end - 1][1]

    def rewritten(self, rules: Iterable[Rule]) -> "Traced":
        traced = self
        for pattern, replacement in rules:
            if pattern.search(traced.text):
                traced = traced.edited(
                    (*match.span(), match.expand(replacement) if isinstance(replacement, str) else replacement(match))
                    for match in pattern.finditer(traced.text)
                )
        return traced

    def edited(self, edits: Iterable[tuple[int, int, str]]) -> "Traced":
        """Each edit is a start, an end and the new text. They come in order, and do not overlap."""
        parts, origins, done = [], [], 0
        for start, end, new in edits:
            parts += [self.text[done:start], new]
            origins += self.origins[done:start] + self._origins_of(start, end, new)
            done = end
        return Traced("".join([*parts, self.text[done:]]), origins + self.origins[done:])

    def _origins_of(self, start: int, end: int, new: str) -> list[Span]:
        """Characters that stay, within the old text or at either end of it, keep their origins."""
        old = self.text[start:end]
        if new in old:
            start += old.index(new)
            return self.origins[start : start + len(new)]
        head = _shared(old, new)
        tail = _shared(old[head:][::-1], new[head:][::-1])
        start, end = start + head, end - tail
        after_previous = self.origins[start - 1][1] if start else 0
        middle = self.origin(start, end) if start < end else (after_previous, after_previous)
        changed = len(new) - head - tail
        return self.origins[start - head : start] + [middle] * changed + self.origins[end : end + tail]


def _shared(one: str, other: str) -> int:
    """The length of their common start."""
    return len(list(takewhile(bool, map(str.__eq__, one, other))))
