"""A user's file as a data set."""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from hms_dgl.banks.bank import Bank
from hms_dgl.banks.columns import Columns
from hms_dgl.errors import DataError, TextError
from hms_dgl.problems.corpus import gold_answer
from hms_dgl.problems.records import Record
from hms_dgl.text.problem import LANGUAGE_NAMES, Language, Problem
from hms_dgl.text.scope import check_scope
from hms_dgl.text.typed import read_typed

_LISTED = 10  # rows for each cause


def read_user_file(path: Path, columns: Columns) -> tuple[Language, list[Record], list[str]]:
    """The commoner language, its usable rows, and for each a text that its twins share. The others are listed."""
    bank, left_out = Bank(path, columns), defaultdict(list)
    if not {"answer", "equation"} & set(bank.roles):
        raise DataError(f"{path} has neither equations nor answers: name one with --equation-column or --answer-column")
    usable: list[tuple[int, Language, Record, str]] = []
    for row in bank:
        try:
            if row.fault:
                raise TextError(row.fault)
            check_scope(reading := read_typed(row.record.text))
            if gold_answer(row.record) is None:
                raise TextError("it has no equation or answer that can be read")
            usable.append(
                (
                    row.number,
                    reading.language,
                    replace(row.record, columns={name: row.cell(name) for name in bank.names}),
                    _masked(reading.problem),
                )
            )
        except TextError as error:
            left_out[str(error)].append(row.number)
    languages = Counter(language for _, language, _, _ in usable).most_common()
    for number, language, _, _ in usable:
        if language != languages[0][0]:
            left_out[f"it is in {LANGUAGE_NAMES[language]}, and most rows are not"].append(number)
    for cause, numbers in left_out.items():
        listed = ", ".join(map(str, numbers[:_LISTED])) + f" and {len(numbers) - _LISTED:,} more" * (
            len(numbers) > _LISTED
        )
        print(f"Left out row{'s' * (len(numbers) > 1)} {listed}: {cause}", file=sys.stderr)
    if not usable:
        raise DataError(f"{path} has no row to learn from")
    kept = [(number, record, masked) for number, language, record, masked in usable if language == languages[0][0]]
    uses = Counter(record.id for _, record, _ in kept)
    records = [
        record if uses[record.id] == 1 else replace(record, id=f"{record.id} (row {number})")
        for number, record, _ in kept
    ]
    return languages[0][0], records, [masked for *_, masked in kept]


def _masked(problem: Problem) -> str:
    numbers = {quantity.word for quantity in problem.quantities}
    return "".join(
        "#" if at in numbers else word.lower()
        for at, word in enumerate(problem.words)
        if at in numbers or word.isalnum()
    )
