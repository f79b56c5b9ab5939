"""Read a problem as people type it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from importlib import import_module
from typing import Any

from hms_dgl.errors import TextError
from hms_dgl.text import typography
from hms_dgl.text.found import Clock, Found, settled
from hms_dgl.text.language import detect_language
from hms_dgl.text.numerals import MAX_DIGITS
from hms_dgl.text.problem import LANGUAGE_NAMES, Language, Problem, Quantity
from hms_dgl.text.reader import CLAUSE_ENDS, Token, digit_tokens, problem_of
from hms_dgl.text.reasons import Reason
from hms_dgl.text.traced import Span, Traced

MAX_CHARACTERS = 3000

_LONG_NUMBER = re.compile(rf"[\d⁰¹²³⁴-⁹零一二三四五六七八九十百千万]{{{MAX_DIGITS + 1}}}")
_RUNS_ON = re.compile(r"(?<=\d)(?:[,.，/:-]\d+){1,8}")
_QUESTION_MARKS = frozenset("?？")
_SENTENCE_ENDS = frozenset(".．!！") | _QUESTION_MARKS


@dataclass(frozen=True)
class Reading:
    language: Language
    plain_text: str  # after typography is undone, and before either language's rewriting
    problem: Problem
    spans: list[Span]  # where each of the problem's words was typed; empty for one that was not
    doubtful: tuple[str, ...] = ()  # as typed, what is like a number but has no place, or has two readings

    @property
    def tidy_text(self) -> str:
        """The problem's words as running text, after every rewriting."""
        return ("" if self.language == "zh" else " ").join(self.problem.words)


def read_typed(text: str, language: Language | None = None) -> Reading:
    if len(text) > MAX_CHARACTERS:
        raise TextError(Reason("too_long", count=len(text), limit=MAX_CHARACTERS))
    if _LONG_NUMBER.search(text):
        raise TextError(Reason("number_too_large", limit=MAX_DIGITS))
    plain = typography.plain(Traced.of(text))
    if not plain.text.strip():
        raise TextError(Reason("empty"))
    language = language or detect_language(plain.text)
    traced = _module(language, "layout").laid_out(plain)
    try:
        numbers: list[Found] = list(_module(language, "reader").find_numbers(traced.text))
    except ValueError as error:
        raise TextError(*error.args) from error
    doubtful = tuple(_quoted(text, *traced.origin(one.start, one.end)) for one in numbers if one.doubtful)
    clocks = {traced.origin(one.start, one.end): one.clock for one in numbers if one.clock}
    traced = traced.edited((one.start, one.end, one.words) for one in numbers if one.words is not None)
    if traced.text.rstrip()[-1:] not in CLAUSE_ENDS:
        traced = traced.edited([(len(traced.text), len(traced.text), "？" if language == "zh" else " ?")])
    tokens = list(digit_tokens(traced.text))
    tokens = _with_question_last(list(_segmented(tokens)) if language == "zh" else tokens)
    origins = traced.origins
    spans = [(origins[start][0], origins[start + len(word) - 1][1]) for word, _, start in tokens]
    problem = problem_of(tokens)
    if clocks:
        problem = replace(problem, times=_times(clocks, spans))
    return Reading(language, plain.text, problem, spans, doubtful)


@cache
def _module(language: Language, name: str) -> Any:
    """Imported late, as each takes a while and most users need one."""
    return import_module(f"hms_dgl.text.{LANGUAGE_NAMES[language].lower()}.{name}")


def _quoted(text: str, start: int, end: int) -> str:
    """With the digits that run on from it."""
    rest = _RUNS_ON.match(text, end)
    return text[start : rest.end() if rest else end]


def _times(clocks: dict[Span, Clock], spans: list[Span]) -> tuple[Quantity, ...]:
    words = {span: word for word, span in enumerate(spans)}
    times = sorted(zip(map(words.__getitem__, clocks), settled(list(clocks.values())), strict=True))
    return tuple(
        Quantity(f"{minutes // 60}:{minutes % 60:02}", Fraction(minutes), "integer", word, "times")
        for word, minutes in times
    )


def _segmented(tokens: list[Token]) -> Iterator[Token]:
    chinese = _module("zh", "segmenting")
    for word, number, start in tokens:
        if number or word.isascii() or len(word) == 1:
            yield Token(chinese.MARKS.get(word, word), number, start)
            continue
        for piece in chinese.segment(word):
            yield Token(piece, None, start)
            start += len(piece)


def _with_question_last(tokens: list[Token]) -> list[Token]:
    """The model takes its root goal from the last clause."""
    marks = [place for place, token in enumerate(tokens) if token.word in _QUESTION_MARKS]
    if not marks:
        return tokens
    end = marks[0] + 1
    start = max((place + 1 for place in range(end - 1) if tokens[place].word in _SENTENCE_ENDS), default=0)
    return tokens[:start] + tokens[end:] + tokens[start:end]
