"""A transformer as the solver sees it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hms_dgl.mathematics.alphabet import MAX_QUESTION, check_text
from hms_dgl.mathematics.questions import Texts
from hms_dgl.networks.protocols import Written
from hms_dgl.ops.arithmetic import Arithmetic


@dataclass(frozen=True)
class TransformerWriter:
    answer: Callable[[Texts], list[Written]]

    def check(self, question: str) -> None:
        check_text(question, "question", MAX_QUESTION)

    def write(self, questions: Sequence[str]) -> list[Written]:
        with Arithmetic().forward_pass():
            return self.answer(Texts.of(questions))
