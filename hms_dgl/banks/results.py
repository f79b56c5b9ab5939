"""Solve a bank's rows, a batch at a time."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

from hms_dgl.banks.bank import Bank, Row
from hms_dgl.banks.checking import Check, check_key
from hms_dgl.solving.solution import Solution
from hms_dgl.text.typed import MAX_CHARACTERS

if TYPE_CHECKING:
    from hms_dgl.solving.solver import Solver

_WORDS_AT_ONCE = 60_000
_LEAST_WORDS, _LONG_TEXT = 10, 200
_WORD = re.compile(r"[A-Za-z]+|[0-9]+|\S")
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Result:
    row: Row
    solution: Solution
    check: Check | None = None

    @property
    def key(self) -> str:
        return key_of(self.row)

    def to_dict(self) -> dict[str, Any]:
        fields = {"id": self.row.id, "row": self.row.number, **self.solution.to_dict()}
        if self.check:
            fields |= {"key": self.key, "verdict": self.check.verdict, "verdict_reason": self.check.reason}
            cause = self.check.cause
            fields["verdict_reason_code"] = cause.code if cause else None
            fields["verdict_reason_parameters"] = cause.parameters if cause else {}
        return fields | {"input": self.row.cells}


def key_of(row: Row) -> str:
    """A row with no answer is checked by its equation's value."""
    return row.record.answer or row.record.equation


def solve_bank(solver: "Solver", bank: Bank, check: bool = False) -> Iterator[Result]:
    """In the file's order. A row that cannot be read is `refused`, with the cause."""
    return chain.from_iterable(solve_in_slices(solver, bank, check, _WORDS_AT_ONCE))


def solve_in_slices(solver: "Solver", bank: Bank, check: bool, words: int) -> Iterator[list[Result]]:
    return results_by(partial(map, solver.solve_many), bank, check, words)


def results_by(
    solve: Callable[[Iterator[list[str]]], Iterator[list[Solution]]], bank: Bank, check: bool, words: int
) -> Iterator[list[Result]]:
    """`solve` turns each slice's texts into their solutions, and may read ahead."""
    waiting: deque[list[Row]] = deque()

    def texts() -> Iterator[list[str]]:
        for rows in slices(bank, lambda row: row.record.text, words):
            waiting.append(rows)
            yield [row.record.text for row in rows if not row.fault]

    for solved in map(iter, solve(texts())):
        rows = waiting.popleft()
        solutions = (Solution.refusal(row.record.text, row.fault) if row.fault else next(solved) for row in rows)
        yield [
            Result(row, solution, check_key(solution, key_of(row), row.decimal_mark) if check else None)
            for row, solution in zip(rows, solutions, strict=True)
        ]


def slices(items: Iterable[_Item], text_of: Callable[[_Item], str], words: int) -> Iterator[list[_Item]]:
    """In order, with about this many words each."""
    taken: list[_Item] = []
    total = 0
    for item in items:
        cost = cost_of(text_of(item))
        if taken and total + cost > words:
            yield taken
            taken, total = [], 0
        taken.append(item)
        total += cost
    if taken:
        yield taken


def cost_of(text: str) -> int:
    """In words. A long text takes more time and memory than its words alone would, and counts for more."""
    count = len(_WORD.findall(text, 0, MAX_CHARACTERS))
    return _LEAST_WORDS + count + count**2 // _LONG_TEXT
