"""One text from start to end: what can be computed exactly is, and the rest is left to a model as stories."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from hms_dgl.errors import TextError
from hms_dgl.expressions.equations import read_equation
from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.tree import Operation, evaluate
from hms_dgl.solving.choice import with_choice
from hms_dgl.solving.exact import solve_exactly
from hms_dgl.solving.solution import FoundQuantity, Solution, joined
from hms_dgl.text.questions import Question, questions_of
from hms_dgl.text.reasons import Reason
from hms_dgl.text.typed import MAX_CHARACTERS

MAX_IN_PARTS = 2 * MAX_CHARACTERS  # each part repeats the story


class Exercise:
    def __init__(self, text: str) -> None:
        self._text = text
        self._questions, self._exact = _taken_apart(text)
        self.stories = [one.text for one, exact in zip(self._questions, self._exact, strict=True) if exact is None]

    def solution(self, answers: Iterator[Solution]) -> Solution:
        """Takes one answer for each of its stories."""
        first, *others = self._questions
        solutions = [exact or next(answers) for exact in self._exact]
        if not (others or first.options or first.doubt) and first.text == self._text:
            return solutions[0]
        workings = Counter(one.expression for one in solutions)
        parts: list[Solution] = []
        found: set[FoundQuantity] = set()
        for question, exact, solution in zip(self._questions, self._exact, solutions, strict=True):
            found.update(_as_typed(question, solution))
            # A model that gives two questions one working has not told them apart.
            doubt = question.doubt or (Reason("same_answers") if workings[solution.expression] > 1 else None)
            if question.asks_for_rest and parts and _misses_remainder(parts[-1], solution):
                doubt = Reason("leans_on_earlier")
            if question.options:
                solution = with_choice(solution, question.options)
            if doubt and (exact is None or doubt.code == "other_question"):
                solution = solution.doubted(doubt)
            parts += (others and solution.parts) or [solution]
        return joined(self._text, parts).changed(quantities=sorted(found, key=lambda quantity: quantity.span))


def _taken_apart(text: str) -> tuple[list[Question], list[Solution | None]]:
    """Each question, with its solution if it needs no model."""
    whole = [Question(text, [(0, len(text))])]
    if len(text) > MAX_CHARACTERS:
        return whole, [Solution.refusal(text, Reason("too_long", count=len(text), limit=MAX_CHARACTERS))]
    exact = solve_exactly(text)
    if exact and exact.status != "refused":
        return whole, [exact]
    try:
        questions = questions_of(text)
    except TextError as error:
        return whole, [Solution.refusal(text, Reason.of(error))]
    if (length := sum(len(one.text) for one in questions)) > MAX_IN_PARTS:
        return whole, [Solution.refusal(text, Reason("parts_too_long", count=length, limit=MAX_IN_PARTS))]
    return questions, [exact if one.text == text else solve_exactly(one.text) for one in questions]


def _misses_remainder(earlier: Solution, later: Solution) -> bool:
    """What is left after a division is its remainder, though only the earlier question may speak of dividing."""
    match earlier.expression and read_equation(earlier.expression):
        case Operation(symbol, left, right) if OPERATORS[symbol].acts_as == "quotient":
            return later.exact != str(evaluate(Operation("mod", left, right)))
    return False


def _as_typed(question: Question, solution: Solution) -> Iterator[FoundQuantity]:
    for quantity in solution.quantities:
        if span := question.origin(quantity.span):
            yield replace(quantity, span=span)
