"""An exercise as it was typed, cut into clauses that ask or do not. The words are in `words/questions.toml`."""

import re
from dataclasses import dataclass
from functools import cache

from hms_dgl.text.phrases import guess_language, phrases
from hms_dgl.text.problem import Language
from hms_dgl.text.traced import Span

NUMBER = re.compile(r"\d+(?:[./]\d+)?%?")

Piece = Span | str  # of the typed text, or new words

# A comma or a stop within a number ends nothing. A wide gap after a blank parts two sums.
_STOP = re.compile(r"[?!;\n]+|,(?!(?<=\d,)\d)|(?<!\.)\.(?!(?<=[\d\s]\.)\d|\.)|(?<=[=_)])[^\S\n]{2,}+(?=[\d(])|(?<==)\t")
_SUM = re.compile(r"\d.*=|=.*\d")
_NEARBY = 30  # characters


@dataclass(eq=False)
class Clause:
    start: int
    end: int  # after its mark
    words: str
    mark: str
    asks: bool = False

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def bare_span(self) -> Span:
        return self.start, self.start + len(self.words.rstrip())

    @property
    def ends_sentence(self) -> bool:
        return self.mark != ","


class Sheet:
    def __init__(self, typed: str) -> None:
        """`text` has plain punctuation, one character for one, so that its places are those of `typed`."""
        self.language = guess_language(typed)
        self.typed, self.text = typed, typed if typed.isascii() else typed.translate(_folding(self.language))
        self.words = phrases("questions", self.language)
        self.stop, self.question_mark = self.words.entries["marks"]

    def clauses(self, start: int, end: int) -> list[Clause]:
        text, words, clauses = self.text, self.words, list[Clause]()
        stops = [stop.span() for stop in _STOP.finditer(text, start, end) if self._is_stop(stop)]
        for stop, after in [*stops, (end, end)]:
            mark = "?" if "?" in text[stop:after] else text[stop:after][:1]
            if text[start:stop].strip():
                for joint in words.conjunction.finditer(text, start, stop):
                    if words.asks.search(text[start : joint.start()]):
                        clauses.append(Clause(start, joint.start(), text[start : joint.start()], ","))
                        start = joint.end()
                clauses.append(Clause(start, after, text[start:stop], mark))
            elif clauses:
                clauses[-1].end = after
            start = after
        self._mark_asking(clauses)
        return clauses

    def sets_a_task(self, start: int, end: int) -> bool:
        """Whether this stretch asks anything in words, be it a number or not."""
        return any(
            one.mark == "?"
            or (one.asks and not self.words.bare_sum.search(one.words))
            or self.words.instruction.search(one.words)
            for one in self.clauses(start, end)
        )

    def _mark_asking(self, clauses: list[Clause]) -> None:
        words = self.words
        lacks_asking = next_asks = names_box = words_follow = False
        for clause in reversed(clauses):
            if clause.ends_sentence:
                lacks_asking, next_asks = clause.mark == "?" or clause is clauses[-1], False
            text = words.blank.sub("x", clause.words) if names_box and "=" in clause.words else clause.words
            if words_follow:  # the real question comes later
                text = "" if words.reported.search(text) else words.operand_box.sub("x", text)
            weak = words.may_ask if lacks_asking else words.may_ask_too if next_asks else None
            clause.asks = next_asks = bool(
                words.asks.search(text)
                or (weak and weak.search(text))
                or (clause.mark in ("\n", ";", "") and words.bare_sum.search(text))
            )
            lacks_asking &= not clause.asks
            words_follow |= clause.asks and not _SUM.search(text)
            names_box |= clause.asks and bool(words.box_named.search(text))

    def _is_stop(self, stop: re.Match[str]) -> bool:
        start, end = stop.span()
        words, before, after = self.words, self.text[max(0, start - _NEARBY) : start], self.text[end : end + _NEARBY]
        match stop[0]:
            case "?":  # not that of "5 + ? = 8", or of "3 m = ? cm"
                return not (re.match(r"\s*[-+*×÷=)]", after) or (before.rstrip()[-1:] == "=" and after[1:2].isalpha()))
            case ",":  # not that of "its area, perimeter and height"
                return not (words.measure.match(after.lstrip()) and words.last_measure.search(before))
            case "\n":  # a line may be wrapped
                return not (re.match(r"\s*[a-z]{2}", after) and before.rstrip()[-1:].isalnum())
            case ".":
                return not words.abbreviation.search(before[-8:]) or bool(words.asking.match(after))
        return True


@cache
def _folding(language: Language) -> dict[int, str]:
    wide = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    others = {"。": ".", "\u3000": " ", "\xa0": " ", "\r": " ", "【": "[", "】": "]"}
    others |= phrases("questions", language).entries.get("traditional", {})
    return wide | {ord(typed): plain for typed, plain in others.items()}
