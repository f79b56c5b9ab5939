"""Solve a bank's rows, a batch at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from hms_dgl.banks.bank import Bank, Row
from hms_dgl.banks.checking import Check, check_key
from hms_dgl.solving.solution import Solution
from hms_dgl.text.reasons import Reason

if TYPE_CHECKING:
    from hms_dgl.solving.solver import Solver

_BATCH_SIZE = 1024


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
        return fields | {"input": self.row.cells}


def key_of(row: Row) -> str:
    """A row with no answer is checked by its equation's value."""
    return row.record.answer or row.record.equation


def solve_bank(solver: "Solver", bank: Bank, check: bool = False) -> Iterator[Result]:
    """In the file's order. A row that cannot be read is `refused`, with the cause."""
    rows = iter(bank)
    while batch := list(islice(rows, _BATCH_SIZE)):
        solutions = iter(solver.solve_many(row.record.text for row in batch if not row.fault))
        for row in batch:
            if row.fault:
                solution = Solution.refusal(row.record.text, Reason("unreadable", cause=row.fault))
            else:
                solution = next(solutions)
            yield Result(row, solution, check_key(solution, key_of(row)) if check else None)
