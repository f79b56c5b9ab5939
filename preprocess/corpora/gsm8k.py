"""GSM8K's worked solutions, with their steps put into one another to make one expression."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.equations import MAX_SYMBOLS, read_answer, read_equation
from hms_dgl.expressions.tree import Expression, Number, Operation, evaluate, to_infix
from hms_dgl.problems.records import Record, json_objects, reader
from hms_dgl.text.numerals import DECIMAL, read_numeral

_CALCULATOR = re.compile(r"<<([^=<>]*)=([^=<>]*)>>")
_TIMES = re.compile(r"(?<=[\d\s)])[xX×](?=[\d\s($])")
_WORDS = re.compile(r"(?:/ ?)?[A-Za-z][A-Za-z'’-]*|\$")  # with the stroke of "miles/hour"
_SUM = re.compile(rf"([\d(.][\d\s.,%()+*/÷–-]*)=\s*({DECIMAL}%?)")


@reader
def read_gsm8k(content: str) -> Iterator[Record]:
    for number, row in enumerate(json_objects(content)):
        working, _, answer = row["answer"].rpartition("#### ")
        equation = one_expression(row["question"], working, read_answer(answer))
        yield Record(str(number), row["question"], equation, answer, columns={"steps": str(working.count("\n"))})


def one_expression(question: str, working: str, answer: Fraction) -> str:
    """Empty if no step gives the answer. A number that the question has too is a step's result only the first time."""
    stated = {read_numeral(numeral)[0] for numeral in re.findall(DECIMAL, question)}
    results: dict[Fraction, Expression] = {}
    unused: set[Fraction] = set()

    def expanded(expression: Expression) -> Expression:
        if isinstance(expression, Operation):
            return Operation(expression.operator, expanded(expression.left), expanded(expression.right))
        value = expression.value
        if value in unused or (value in results and value not in stated):
            unused.discard(value)
            return results[value]
        return expression

    for step, result in (pair for line in working.splitlines() for pair in _steps(line)):
        whole = expanded(step)
        if len(to_infix(whole)) > 4 * MAX_SYMBOLS:
            return ""
        results[result] = whole
        unused.add(result)
    final = results.get(answer) or results.get(answer / 100) or next(reversed(results.values()), None)
    return to_infix(final) if final else ""


def _steps(line: str) -> list[tuple[Expression, Fraction]]:
    """The calculator's, or else any sum in the prose that comes out right."""
    return _sums(_CALCULATOR.findall(line)) or _sums(
        _SUM.findall(_WORDS.sub(" ", _TIMES.sub("*", _CALCULATOR.sub("", line))))
    )


def _sums(pairs: list[tuple[str, str]]) -> list[tuple[Expression, Fraction]]:
    steps = []
    for working, result in pairs:
        with suppress(ExpressionError):
            step, value = read_equation(working), read_answer(result)
            is_sum = not isinstance(step, Number) or "/" in step.text
            if is_sum and abs(evaluate(step) - value) <= abs(value) / 100:
                steps.append((step, value))
    return steps
