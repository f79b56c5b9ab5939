"""Take an exercise apart: its story once with each question in turn, and each question's options."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from hms_dgl.errors import TextError
from hms_dgl.text.labels import are_questions, between_options, complete_the_stem, lists_in
from hms_dgl.text.reasons import Reason
from hms_dgl.text.sheet import NUMBER, Clause, Piece, Sheet
from hms_dgl.text.traced import Span
from hms_dgl.text.turns import Turn, story_for, turns_of

MAX_QUESTIONS = 20


@dataclass(frozen=True)
class Question:
    text: str  # with the story that it needs
    pieces: Sequence[Piece]
    options: dict[str, str] = field(default_factory=dict)  # by label
    doubt: Reason | None = None
    asks_for_rest: bool = False  # "How many are left?", with no facts of its own

    def origin(self, span: Span) -> Span | None:
        """Where these characters of its text were typed."""
        offset = 0
        for piece in self.pieces:
            size = len(piece) if isinstance(piece, str) else piece[1] - piece[0]
            if offset <= span[0] < offset + size and not isinstance(piece, str):
                return piece[0] + span[0] - offset, piece[0] + span[1] - offset
            offset += size
        return None


def questions_of(text: str) -> list[Question]:
    """One at least. A text with one question and nothing besides stays as it is."""
    sheet = Sheet(text)
    lists = lists_in(sheet.text)
    parts = max((items for items in lists if are_questions(sheet, items)), key=len, default=[])
    if not parts and (items := next((items for items in lists if complete_the_stem(sheet, items)), None)):
        _check_count(len(items))
        return [_joined(sheet, [(0, items[0].start), (item.body, item.end)]) for item in items]
    clauses, options = list[Clause](), dict[int, dict[str, str]]()
    starts = [0, *(item.body for item in parts)]
    for span in zip(starts, [*(item.start for item in parts), len(text)], strict=True):
        for stretch, choices in between_options(sheet, span, [items for items in lists if items is not parts]):
            clauses += sheet.clauses(*stretch)
            options.setdefault(len(clauses), choices)
    turns, rest, ignored = turns_of(sheet, clauses, options)
    _check_count(len(turns))
    has_stem = not parts or NUMBER.search(text, 0, parts[0].start)
    found = _asked(sheet, turns, rest, () if has_stem else starts)
    if len(found) < 2:
        kept = [*turns[0].clauses, *rest] if turns else clauses
        choices = next(filter(None, options.values()), {})
        pieces: list[Piece] = [one.span for one in kept]
        if choices and not turns and kept and sheet.words.unfinished.search(kept[-1].words):
            pieces[-1:] = [kept[-1].bare_span, " ___"]
        is_whole = len(kept) == len(clauses) and not parts and not choices
        only = Question(text, [(0, len(text))]) if is_whole else _joined(sheet, pieces)
        found = [replace(only, options=choices, doubt=found[0].doubt if found else None)]
    if ignored:
        found[0] = replace(found[0], doubt=Reason("other_question", question=text[slice(*ignored.span)].strip()))
    return found


def _check_count(count: int) -> None:
    if count > MAX_QUESTIONS:
        raise TextError(Reason("too_many_questions", count=count, limit=MAX_QUESTIONS))


def _asked(sheet: Sheet, turns: list[Turn], rest: list[Clause], fresh_starts: Collection[int]) -> list[Question]:
    """A turn is several questions if it lists several things."""
    found: list[Question] = []
    for place, turn in enumerate(turns):
        question = turn.question
        story, may_lack = story_for(sheet, turns[: place + 1], fresh_starts)
        wordings, doubt = _listed(sheet, question), None
        _check_count(len(found) + len(wordings))
        if not wordings and place and sheet.words.elliptic.search(question.words):
            wordings, may_lack = _filled_in(sheet, question, turns[place - 1].question)
        elif not wordings and _wants_several(sheet, question):
            doubt = Reason("several_answers")
        doubt = doubt or (Reason("leans_on_earlier") if may_lack else None)
        ending: list[Piece] = [", " if turn.after else "" if "=" in question.words else sheet.question_mark]
        ending += [one.span for one in (*turn.after, *rest)]
        asks_for_rest = (
            not turn.facts and bool(sheet.words.rest.search(question.words)) and not NUMBER.search(question.words)
        )
        found += [
            replace(
                _joined(sheet, [*story, *wording, *ending]),
                options=turn.options,
                doubt=doubt,
                asks_for_rest=asks_for_rest,
            )
            for wording in wordings or [[question.bare_span, *_shared_tail(sheet, question)]]
        ]
    return found


def _wants_several(sheet: Sheet, question: Clause) -> bool:
    """Whether one clause asks for several numbers that it does not name one by one."""
    words = sheet.words
    if len(words.gap.findall(question.words)) > 1:
        return True
    is_each = words.each_one.search(question.words) and words.unequal.search(sheet.text, 0, question.start)
    return bool(is_each or words.several.search(question.words)) and not words.shared_equally.search(sheet.text)


def _shared_tail(sheet: Sheet, question: Clause) -> list[Piece]:
    """The "are there" of "How many boys and how many girls are there"."""
    words = sheet.words
    is_before_and = words.conjunction.match(sheet.text, question.end)
    if is_before_and and words.bare_subject.search(question.words) and not words.verb.search(question.words):
        end = question.end + len(re.split("[.?]", sheet.text[question.end :])[0])
        if verb := words.verb.search(sheet.text, question.end, end):
            return [" ", (verb.start(), end)]
    return []


def _listed(sheet: Sheet, question: Clause) -> list[list[Piece]]:
    """The question once for each thing, in "its area and perimeter" or "梨和桃各有多少"."""
    words, text, start = sheet.words, question.words, question.start
    found = words.listed.search(text)
    if not found or not found.lastgroup:
        return []
    first, last = found.span(found.lastgroup)
    if words.combined.search(text[:first]):
        return []
    names, tail = words.joint.split(text[first:last]), words.each.sub("", text[last:])
    return [[(start, start + first), name, tail] for name in (names if len(names) > 1 else names[0])]


def _filled_in(sheet: Sheet, question: Clause, model: Clause) -> tuple[list[list[Piece]], bool]:
    """A "What about 5 pens?" in the words of the question before, and whether it may mean something else."""
    own = question.words.rstrip(" 呢")
    old, new = list(NUMBER.finditer(model.words)), list(NUMBER.finditer(own))
    if len(old) == len(new) == 1:
        number = question.start + new[0].start(), question.start + new[0].end()
        tail = model.words[old[0].end() :]
        return [[(model.start, model.start + old[0].start()), number, tail]], not tail.startswith(own[new[0].end() :])
    if predicate := sheet.words.predicate.search(model.words):
        return [[own, predicate[0]]], bool(old or new)
    return [], True


def _joined(sheet: Sheet, pieces: Sequence[Piece]) -> Question:
    """With one space where two pieces meet after a mark."""
    spaced, text = list[Piece](), ""
    for piece in pieces:
        words = piece if isinstance(piece, str) else sheet.typed[slice(*piece)]
        if not isinstance(piece, str) and not text[-1:].strip():
            piece, words = (piece[1] - len(words.lstrip()), piece[1]), words.lstrip()
        if text.endswith((".", "?", ",", ":")) and re.match(r"[\w$]", words, re.ASCII):
            spaced, text = [*spaced, " "], text + " "
        spaced, text = [*spaced, piece], text + words
    return Question(text.rstrip(), spaced)
