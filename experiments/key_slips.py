"""python -m experiments.key_slips: spoil some answer keys as people do, and count those that `hms check` finds."""

import argparse
import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction

from hms_dgl.banks.checking import check_key
from hms_dgl.errors import ExpressionError, run_command
from hms_dgl.expressions.equations import read_equation
from hms_dgl.expressions.tree import Expression, Number, Operation, evaluate
from hms_dgl.problems.corpus import gold_answer
from hms_dgl.problems.records import Record
from hms_dgl.solving.solver import Solver
from hms_dgl.text.numerals import write_value
from preprocess.datasets import held_out_records
from preprocess.options import DataOptions

FORMAT_VERSION = 1
SHARE, DRAWS = 0.05, 20

_Slip = Callable[[Record, Record, random.Random], str]  # the problem, and its neighbour


def _key(record: Record) -> str:
    return write_value(gold_answer(record) or Fraction(0))


def _digit(record: Record, _: Record, chance: random.Random) -> str:
    key = _key(record)
    at = chance.choice([at for at, sign in enumerate(key) if sign.isdigit()])
    return key[:at] + chance.choice("0123456789") + key[at + 1 :]


def _swap(record: Record, _: Record, chance: random.Random) -> str:
    key = _key(record)
    at = chance.randrange(len(key))
    pair = key[at : at + 2]
    return key[:at] + pair[::-1] + key[at + 2 :] if pair.isdigit() else key


def _point(record: Record, _: Record, chance: random.Random) -> str:
    return write_value(Fraction(_key(record)) * Fraction(10) ** chance.choice([-1, 1]))


def _operation(record: Record, _: Record, chance: random.Random) -> str:
    def changed(node: Expression) -> Expression:
        if isinstance(node, Number):
            return node
        match chance.choice([side for side in (node, node.left, node.right) if isinstance(side, Operation)]):
            case side if side is node:
                return Operation(chance.choice("+-*/"), node.left, node.right)
            case side if side is node.left:
                return Operation(node.operator, changed(side), node.right)
        return Operation(node.operator, node.left, changed(node.right))

    value = evaluate(changed(read_equation(record.equation)))
    return write_value(value) if value > 0 else _key(record)  # nobody writes down a negative count


_SLIPS: dict[str, _Slip] = {
    "a digit": _digit,
    "swapped digits": _swap,
    "the decimal point": _point,
    "a neighbour's answer": lambda _, neighbour, __: _key(neighbour),
    "a wrong operation": _operation,
}


def spoiled_keys(problems: Sequence[Record], chance: random.Random) -> dict[int, tuple[str, str]]:
    """Each spoiled problem's kind of slip and its key. The kinds take turns, and each truly changes the value."""
    spoiled: dict[int, tuple[str, str]] = {}
    kinds = [kind for kind, slip in _SLIPS.items() if slip is not _operation or any(one.equation for one in problems)]
    while len(spoiled) < round(SHARE * len(problems)):
        kind, at = kinds[len(spoiled) % len(kinds)], chance.randrange(len(problems))
        try:
            key = _SLIPS[kind](problems[at], problems[at - 1], chance)
            if Fraction(key) != Fraction(_key(problems[at])):
                spoiled.setdefault(at, (kind, key))
        except (ExpressionError, ZeroDivisionError):
            continue
    return spoiled


def main(words: list[str] | None = None) -> None:
    command = argparse.ArgumentParser(prog="python -m experiments.key_slips", description=__doc__.partition(": ")[2])
    command.add_argument("--dataset", default="math23k")
    command.add_argument("--split", choices=["validation", "test"], default="test")
    command.add_argument("--model", default="bundled", help="as for hms check")
    DataOptions.add_arguments(command)
    arguments = command.parse_args(words)
    language, problems = held_out_records(arguments.dataset, arguments.split, DataOptions.from_arguments(arguments))
    solver = Solver.load(arguments.model, parser=arguments.parser)
    solutions = solver.solve_many(problem.text for problem in problems)
    # The other keys are the data set's own, as it writes them.
    alarms = {
        at for at, problem in enumerate(problems) if check_key(solutions[at], problem.answer).verdict == "suspect"
    }
    made: Counter[str] = Counter()
    found: Counter[str] = Counter()
    false_alarms = 0
    for seed in range(DRAWS):
        spoiled = spoiled_keys(problems, random.Random(seed))
        made.update(kind for kind, _ in spoiled.values())
        found.update(kind for at, (kind, key) in spoiled.items() if check_key(solutions[at], key).verdict == "suspect")
        false_alarms += len(alarms - set(spoiled))
    figures = {
        "format_version": FORMAT_VERSION,
        **{name: getattr(arguments, name) for name in ("dataset", "split", "model")},
        "parser": solver.parser_for(language),
        "problems": len(problems),
        "draws": DRAWS,
        "spoiled_per_draw": made.total() / DRAWS,
        "false_alarms_per_draw": false_alarms / DRAWS,
        "found": found.total() / made.total(),
        "alarms_true": found.total() / max(1, found.total() + false_alarms),
        "found_by_slip": {kind: found[kind] / count for kind, count in made.items()},
    }
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    run_command(main)
