"""Read a problem as people type it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hms_dgl.errors import TextError
from hms_dgl.text import english, typography
from hms_dgl.text.language import detect_language
from hms_dgl.text.numerals import MAX_DIGITS
from hms_dgl.text.problem import Language, Problem
from hms_dgl.text.reader import CLAUSE_ENDS, Token, digit_tokens, problem_of
from hms_dgl.text.traced import Span, Traced

MAX_CHARACTERS = 3000

_LONG_NUMBER = re.compile(rf"[\d⁰¹²³⁴-⁹零一二三四五六七八九十百千万]{{{MAX_DIGITS + 1}}}")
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
        raise TextError(f"the text is too long: it has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}")
    if _LONG_NUMBER.search(text):
        raise TextError(f"a number of more than {MAX_DIGITS} digits is too large")
    plain = typography.plain(Traced.of(text))
    if not plain.text.strip():
        raise TextError("the text is empty")
    language = language or detect_language(plain.text)
    try:
        traced = _chinese().rewrite(plain) if language == "zh" else english.rewrite(plain)
        traced = traced.rewritten(typography.ODD_PERCENTS)
    except ValueError as error:
        raise TextError(str(error)) from error
    if traced.text.rstrip()[-1:] not in CLAUSE_ENDS:
        traced = traced.edited([(len(traced.text), len(traced.text), "？" if language == "zh" else " ?")])
    tokens = list(digit_tokens(traced.text))
    tokens = _with_question_last(list(_segmented(tokens)) if language == "zh" else tokens)
    spans = [traced.origin(token.start, token.start + len(token.word)) for token in tokens]
    return Reading(language, plain.text, problem_of(tokens), spans)


def _chinese() -> Any:
    """Imported late, as its dictionaries take half a second."""
    from hms_dgl.text import chinese

    return chinese


def _segmented(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        start = token.start
        for word in [token.word] if token.number or token.word.isascii() else _chinese().segment(token.word):
            yield Token(word, token.number, start)
            start += len(word)


def _with_question_last(tokens: list[Token]) -> list[Token]:
    """The model takes its root goal from the last clause."""
    marks = [place for place, token in enumerate(tokens) if token.word in _QUESTION_MARKS]
    if not marks:
        return tokens
    end = marks[0] + 1
    start = max((place + 1 for place in range(end - 1) if tokens[place].word in _SENTENCE_ENDS), default=0)
    return tokens[:start] + tokens[end:] + tokens[start:end]
