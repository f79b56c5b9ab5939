"""An exercise's questions in order, and which of the earlier facts each one takes for its story."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from hms_dgl.text.sheet import NUMBER, Clause, Piece, Sheet


@dataclass
class Turn:
    """One question, with the facts that come between the one before and it."""

    facts: list[Clause]
    question: Clause
    after: list[Clause] = field(default_factory=list)  # the rest of its sentence
    options: dict[str, str] = field(default_factory=dict)

    @property
    def clauses(self) -> list[Clause]:
        return [*self.facts, self.question, *self.after]


def turns_of(
    sheet: Sheet, clauses: Sequence[Clause], options: Mapping[int, dict[str, str]]
) -> tuple[list[Turn], list[Clause], Clause | None]:
    """The turns, the facts after the last, and a question that no number answers. Options are by the clauses before."""
    turns, facts, ignored = list[Turn](), list[Clause](), None
    is_open = is_skipping = False  # within the sentence of a question; of an instruction
    for place, clause in enumerate(clauses):
        if turns and (is_skipping or sheet.words.trailer.search(clause.words) or _is_space(sheet, clause, turns[-1])):
            is_skipping = not clause.ends_sentence
        elif clause.asks:
            if is_open:  # what followed that question leads up to this one
                facts, turns[-1].after = turns[-1].after, []
            turns.append(Turn(facts, clause))
            facts = []
        elif _asks_otherwise(sheet, clauses, place, is_open):
            ignored = clause
        else:
            (turns[-1].after if is_open else facts).append(clause)
        is_open = (is_open or clause.asks) and not clause.ends_sentence
        if turns and options.get(place + 1):
            turns[-1].options = options[place + 1]
    return turns, facts, ignored if turns else None


def _is_space(sheet: Sheet, clause: Clause, last: Turn) -> bool:
    """After a question in words, a blank with no new number only says where to write: "He has ___ apples"."""
    words = sheet.words
    if last.question.mark != "?" or not words.blank.search(clause.words) or words.blank.search(last.question.words):
        return False
    return not words.asking.search(clause.words) and not NUMBER.search(clause.words)


def _asks_otherwise(sheet: Sheet, clauses: Sequence[Clause], place: int, is_open: bool) -> bool:
    """As "Who has more?" does, alone or before "and how many more?"."""
    clause = clauses[place]
    if clause.mark == "?":
        is_asked = not is_open or sheet.language == "zh"  # "How much, in dollars, does he have?" is one question
    else:
        opens_sentence = not place or clauses[place - 1].ends_sentence
        is_asked = opens_sentence and not clause.ends_sentence and any(one.asks for one in clauses[place + 1 :][:1])
    return is_asked and bool(sheet.words.other_question.search(clause.words))


def story_for(sheet: Sheet, turns: Sequence[Turn], fresh_starts: Collection[int]) -> tuple[list[Piece], bool]:
    """The facts for the last of these turns, and whether it may need a number that only an earlier question has.

    All that was said before holds, unless this turn says it anew: another supposition, or the same with other numbers.
    """
    first = max((place for place in range(len(turns)) if _stands_alone(sheet, turns, place, fresh_starts)), default=0)
    *earlier, turn = turns[first:]
    words, own = sheet.words, " ".join(clause.words for clause in turn.clauses)
    supposes = any(words.supposing.search(one.words) or words.condition.search(one.words) for one in turn.clauses)
    links, has_numbers = {word.lower() for word in words.continuing.findall(own)}, bool(NUMBER.search(own))
    story, may_lack = list[Piece](), False
    for before in earlier:
        said = _stated_in(sheet, before.question)
        # "How many are left?" links nothing if that turn asked it too.
        echoes = {word.lower() for clause in before.clauses for word in words.continuing.findall(clause.words)}
        goes_on = bool(links - echoes or words.next_step.search(own))
        if not said and NUMBER.search(before.question.words) and (goes_on or not has_numbers):
            may_lack |= bool(turn.facts) or not _alike(before.question, turn.question)
        for fact in (*before.facts, *said, *before.after):
            is_replaced = (
                (supposes and words.supposing.search(fact.words))
                or (has_numbers and fact in said)
                or (fact in before.facts[-1:] and any(_alike(fact, one) for one in turn.facts))
            )
            if goes_on or not is_replaced:
                is_cut_off = fact not in before.facts or (fact is before.facts[-1] and not fact.ends_sentence)
                story += _as_statement(sheet, fact) if is_cut_off else _closed(sheet, fact)
    return [*story, *(piece for fact in turn.facts for piece in _closed(sheet, fact))], may_lack


def _stands_alone(sheet: Sheet, turns: Sequence[Turn], place: int, fresh_starts: Collection[int]) -> bool:
    """Whether a turn is an exercise of its own, as on a worksheet that was pasted whole."""
    turn, before = turns[place], turns[place - 1]
    facts = " ".join(fact.words for fact in turn.facts)
    if not place or len(NUMBER.findall(facts + turn.question.words)) < 2 or not NUMBER.search(facts):
        return False
    is_apart = before.options or turn.facts[0].start in fresh_starts
    return bool(is_apart) and not sheet.words.continuing.search(facts)


def _stated_in(sheet: Sheet, question: Clause) -> list[Clause]:
    """The fact within a question: "if he eats 2", or the 买3支 of "买3支要多少元"."""
    start, text, words = question.start, question.words, sheet.words
    if condition := words.condition.search(text):
        return [Clause(start + condition.end(), start + len(text), text[condition.end() :], "")]
    asking = None if "=" in text else words.gap.search(text)
    stated = asking and words.stated.search(text[: asking.start()])
    return [Clause(start, start + stated.end(), stated[0], "")] if stated else []


def _as_statement(sheet: Sheet, fact: Clause) -> list[Piece]:
    supposing = sheet.words.supposing.search(fact.words)
    return [(fact.start + (supposing.end() if supposing else 0), fact.bare_span[1]), sheet.stop]


def _closed(sheet: Sheet, fact: Clause) -> list[Piece]:
    return [fact.span] if fact.mark or fact.words.rstrip().endswith(":") else [fact.bare_span, sheet.stop]


def _alike(one: Clause, other: Clause) -> bool:
    """The same words, or nearly, with other numbers."""
    first, second = (NUMBER.sub("#", clause.words.strip().lower())[-80:] for clause in (one, other))
    return "#" in first and (second.endswith(first) or SequenceMatcher(None, first, second).ratio() > 0.9)
