"""Answer typed questions with a model that writes characters."""

import re
from collections.abc import Sequence
from fractions import Fraction

from hms_dgl.errors import TextError
from hms_dgl.networks.protocols import Writer, Written
from hms_dgl.solving.solution import Solution, as_number
from hms_dgl.text.reasons import Reason

_NUMBER = re.compile(r"-?\d+(\.\d+|/[1-9]\d*)?")


class CharacterExpert:
    """The confidence is the model's own probability. It is not calibrated, even for familiar questions."""

    def __init__(self, model: Writer, threshold: float) -> None:
        self._model, self._threshold = model, threshold

    def solve(self, texts: Sequence[str]) -> list[Solution]:
        """As one batch."""
        solutions, questions = {}, {}
        for place, text in enumerate(texts):
            try:
                self._model.check(question := text.strip())
                questions[place] = question
            except TextError as error:
                solutions[place] = Solution.refusal(text, Reason.of(error))
        if questions:
            answers = self._model.write(list(questions.values()))
            solutions |= {at: self._solution(texts[at], answer) for at, answer in zip(questions, answers, strict=True)}
        return [solutions[place] for place in range(len(texts))]

    def _solution(self, text: str, answer: Written) -> Solution:
        if not (answer.text and answer.probability):
            return Solution.refusal(text, Reason("no_answer_written"), "en")
        number = as_number(Fraction(answer.text)) if _NUMBER.fullmatch(answer.text) else None
        confidence = round(answer.probability, 3)
        solution = Solution(text, "solved", None, "en", number, answer.text, confidence=confidence, display=answer.text)
        doubt = Reason("low_confidence", threshold=f"{self._threshold:.0%}")
        return solution.because(doubt) if confidence < self._threshold else solution
