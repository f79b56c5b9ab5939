"""What `hms solve --file` and `hms check` share."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext

from tqdm import tqdm

from hms_dgl.banks.bank import Bank
from hms_dgl.banks.columns import Columns
from hms_dgl.banks.results import Result
from hms_dgl.banks.writers import check_output, json_line, writing
from hms_dgl.commands.processes import solve_on_all_cores
from hms_dgl.errors import DataError
from hms_dgl.text.reasons import Reason

_LONG_FILE = 2000
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def results_of(arguments: argparse.Namespace, check: bool) -> Iterator[Result]:
    """Each is written to --out, and printed under --json, before it is yielded."""
    if arguments.out:
        check_output(arguments.out, arguments.file, arguments.overwrite)
    bank = Bank(arguments.file, Columns.from_arguments(arguments), keys=check)
    if check and not bank.has_keys:
        raise DataError(Reason("file_no_answers", file=str(bank.path)))
    for note in bank.notes:
        print(note, file=sys.stderr)
    with writing(arguments.out, bank, check) if arguments.out else nullcontext() as write:
        results = solve_on_all_cores(arguments, bank, check)
        # The bar shows on a terminal, and in a log only for a long file.
        is_terminal = sys.stderr.isatty()
        hidden, interval = not is_terminal and len(bank) < _LONG_FILE, 0.2 if is_terminal else 30
        for result in tqdm(results, total=len(bank), unit=" rows", mininterval=interval, disable=hidden):
            if result.solution.status == "refused":
                tqdm.write(f"{place_of(result)}: {result.solution.reason}", sys.stderr)
            if write:
                write(result)
            if arguments.json:
                print(json_line(result))
            yield result


def place_of(result: Result) -> str:
    row = result.row
    return f"row {row.number}" + ("" if row.id == row.number else f" (id {printable(row.record.id)})")


def printable(text: str) -> str:
    """On one line, with nothing that a terminal would obey."""
    return _CONTROLS.sub(" ", text)


def print_counts(counts: Counter[str], labels: Iterable[str], arguments: argparse.Namespace) -> None:
    summary = f"{counts.total():,} rows: {', '.join(f'{counts[label]:,} {label}' for label in labels)}."
    print(summary + f" Wrote {arguments.out}." * bool(arguments.out), file=sys.stderr if arguments.json else sys.stdout)
