"""What must hold of any input to the parsers. test_properties.py checks a seeded few, and fuzz.py millions."""

import math
import operator
from contextlib import suppress
from fractions import Fraction

from hms_dgl.banks import checking
from hms_dgl.errors import ExpressionError, TextError
from hms_dgl.expressions.equations import read_equation
from hms_dgl.expressions.keys import read_key
from hms_dgl.expressions.tree import Number, evaluate, to_infix
from hms_dgl.solving.solution import Solution
from hms_dgl.text.scope import asks_for_a_number, check_scope
from hms_dgl.text.topics import beyond_arithmetic
from hms_dgl.text.typed import read_typed

TEXT_PIECES = [*"0123456789 .,:/%$€()\\{}_\n-？。，零一二两十百千万亿点折成半又第个元角分½²①", "分之", "\\frac"]
TEXT_PIECES += ["one ", "twenty-", "hundred ", "and ", "half ", "thirds ", "million", "dozen ", " of ", "point ", "A. "]
TEXT_PIECES += [
    *"块毛米打负俩廿伍仟时刻番倍买送多几",
    "零下",
    "下午",
    "对折",
    "一万二",
    "张三",
    "3:30",
    ",000",
    " 000",
    "1e3",
    "k",
    "B",
]
TEXT_PIECES += [
    " a ",
    " an ",
    "quarter ",
    " past ",
    " to ",
    " p.m.",
    "noon",
    " o'clock",
    "minus ",
    " below zero",
    "doubled ",
    "day ",
]
TEXT_PIECES += [
    "March ",
    "in 2020 ",
    " cents",
    " dollars ",
    " percent",
    "eats ",
    "every third ",
    "how many ",
    " and a half",
    "İ",
]
EQUATION_PIECES = [*"0123456789 .,/%()[]{}+-*^=xXy×÷−²½（）", "**", "x=", "(1/2)", "((1)/(3))", "999", "0.5", "e"]
KEY_PIECES = [*EQUATION_PIECES, *"r余…≈万亿元一十:#'", "twelve", " remainder ", "jan"]
KEY_PIECES += [
    *"±$;，答米分CA\n\u0307",
    "####",
    "<<",
    ">>",
    "\\boxed{",
    "\\overline{",
    "\\dot{",
    " pm",
    " cents",
    " per ",
    "km",
    "负",
]

_EXACT = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}
_EXACT |= {
    "floor": operator.floordiv,
    "ceil": lambda a, b: math.ceil(a / b),
    "mod": operator.mod,
    "min": min,
    "max": max,
}
_EXACT |= {"gcd": lambda a, b: math.gcd(int(a), int(b)), "lcm": lambda a, b: math.lcm(int(a), int(b))}
_EXACT["roundto"] = lambda a, b: int(abs(a / b) + Fraction(1, 2)) * abs(b) * (1 if a >= 0 else -1)
_HALF = Solution("How many km?", "solved", exact="15/2", expression="15 / 2", unit="km", choice="C", display="7:30")
_SOLUTIONS = [_HALF, _HALF.changed(parts=[_HALF, _HALF])]


def check_text(text, language=None):
    """It is refused, or every word points into it."""
    try:
        reading = read_typed(text, language)
    except TextError:
        return
    assert len(reading.spans) == len(reading.problem.words)
    assert all(0 <= start <= end <= len(text) for start, end in reading.spans)
    assert all(reading.problem.words[one.word] == one.text for one in reading.problem.quantities)
    assert not {one.word for one in reading.problem.times} & {one.word for one in reading.problem.quantities}
    assert all(reading.problem.words[one.word] in ("noon", "时刻") for one in reading.problem.times)
    assert all(one in text for one in reading.doubtful)
    with suppress(TextError):
        check_scope(reading)
    beyond_arithmetic(reading), asks_for_a_number(reading)


def check_equation(text):
    """It is refused, or it has a value and prints as an equation of that value."""
    try:
        expression = read_equation(text)
    except ExpressionError:
        return
    _check_printing(expression, evaluate(expression))


def check_key(text):
    """It is refused, or it agrees with its own likeliest meaning."""
    for solution in _SOLUTIONS:
        checking.check_key(solution, text)
    try:
        key = read_key(text)
    except TextError:
        return
    assert key.remainder or key.matches(key.values[0])


def check_tree(tree):
    """It has no value, or it has Python's."""
    try:
        value = evaluate(tree)
    except ExpressionError:
        return
    assert _plainly(tree) in (value, None)
    _check_printing(tree, value)


def _check_printing(tree, value):
    try:
        again = read_equation(to_infix(tree))
    except ExpressionError as error:
        if "too long" in str(error) or "digits" in str(error):  # brackets and fractions may outgrow a limit
            return
        raise
    assert evaluate(again) == value


def _plainly(tree):
    """None if there is a root in it, which Python would round."""
    if isinstance(tree, Number):
        return tree.value
    left, right = _plainly(tree.left), _plainly(tree.right)
    if None in (left, right) or (tree.operator == "^" and right.denominator > 1):
        return None
    return Fraction(_EXACT[tree.operator](left, right))
