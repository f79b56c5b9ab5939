"""hms solve"""

import argparse
import io
import json
import sys
from collections import Counter
from typing import get_args

from hms_dgl.commands.loading import load_solver
from hms_dgl.errors import SettingError, TextError
from hms_dgl.solving.solution import Status
from hms_dgl.text.decoding import reading_text
from hms_dgl.text.phrases import guess_language
from hms_dgl.text.typed import MAX_CHARACTERS


def run(arguments: argparse.Namespace) -> None:
    if arguments.file and arguments.text:
        raise SettingError("give a problem or --file, not both")
    if arguments.file:
        _solve_file(arguments)
    elif arguments.out:
        raise SettingError("--out writes the solutions of a file: add --file")
    else:
        is_piped = arguments.text in ([], ["-"])
        _solve_text(_standard_input(arguments.encoding) if is_piped else " ".join(arguments.text), arguments)


def _solve_text(text: str, arguments: argparse.Namespace) -> None:
    solution = load_solver(arguments).solve(text)
    language = (solution.language or guess_language(text)) if arguments.localize else "en"
    if arguments.json:
        print(json.dumps(solution.to_dict(), ensure_ascii=False))
    elif solution.parts or solution.status != "refused":
        print(solution.report(language))
    if solution.status == "refused":
        raise TextError(solution.reason_in(language))


def _solve_file(arguments: argparse.Namespace) -> None:
    from hms_dgl.commands.files import place_of, print_counts, results_of  # one problem does not wait for these

    counts: Counter[str] = Counter()
    for result in results_of(arguments, check=False):
        solution = result.solution
        counts[solution.status] += 1
        if solution.exact and not (arguments.out or arguments.json):
            working = f"{solution.expression} = " * bool(solution.expression and not solution.parts)
            doubt = "  (unsure)" * (solution.status == "unsure")
            print(f"{place_of(result)}: {working}{solution.readable_answer}{doubt}")
    print_counts(counts, get_args(Status), arguments)


def _standard_input(encoding: str) -> str:
    if sys.stdin.isatty():
        raise TextError("give a problem, as in: hms solve 'Jo has 8 figs and eats 3. How many are left?'")
    limit = 4 * MAX_CHARACTERS + 4
    content = sys.stdin.buffer.read(limit + 1)
    if len(content) > limit:
        raise TextError(f"the text is too long: the limit is {MAX_CHARACTERS:,} characters")
    with reading_text(io.BytesIO(content), "standard input", encoding) as file:
        return file.read().strip()
