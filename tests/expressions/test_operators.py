import shutil
import subprocess
import sys
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.equations import read_equation
from hms_dgl.expressions.operators import OPERATORS, apply
from hms_dgl.expressions.tree import Number, Operation, evaluate, to_infix
from tests.support import ROOT

ANY = st.fractions(-30, 30, max_denominator=8)
NONZERO, WHOLE = ANY.filter(bool), st.integers(1, 40).map(Fraction)
POSITIVE = NONZERO.map(abs)


def times_in(a, b):
    return next(times for times in count(-250) if (times + 1) * b > a)


def power(a, b):
    return 1 if b == 0 else a * power(a, b - 1) if b > 0 else power(a, b + 1) / a


def rounded(a, b):
    share = a / b
    return b * int((Decimal(share.numerator) / share.denominator).quantize(1, ROUND_HALF_UP))


def over_both(a, b, top):
    return Fraction(top(a.numerator * b.denominator, b.numerator * a.denominator), a.denominator * b.denominator)


# Each operator's operands, and its definition in other terms than the table's.
DEFINITIONS = {
    "+": (ANY, ANY, lambda a, b: over_both(a, b, int.__add__)),
    "-": (ANY, ANY, lambda a, b: over_both(a, b, int.__sub__)),
    "*": (ANY, ANY, lambda a, b: Fraction(a.numerator * b.numerator, a.denominator * b.denominator)),
    "/": (ANY, NONZERO, lambda a, b: Fraction(a.numerator * b.denominator, a.denominator * b.numerator)),
    "^": (NONZERO, st.integers(-4, 4).map(Fraction), power),
    "floor": (ANY, POSITIVE, times_in),
    "ceil": (ANY, POSITIVE, lambda a, b: next(times for times in count(-250) if times * b >= a)),
    "mod": (ANY, POSITIVE, lambda a, b: a - b * times_in(a, b)),
    "min": (ANY, ANY, lambda a, b: (a + b - abs(a - b)) / 2),
    "max": (ANY, ANY, lambda a, b: (a + b + abs(a - b)) / 2),
    "gcd": (WHOLE, WHOLE, lambda a, b: next(one for one in count(40, -1) if a % one == b % one == 0)),
    "lcm": (WHOLE, WHOLE, lambda a, b: next(one for one in count(a, a) if one % b == 0)),
    "roundto": (ANY, st.sampled_from(["0.01", "0.1", "0.25", "1", "5", "10"]).map(Fraction), rounded),
}


@pytest.mark.parametrize("symbol", OPERATORS)
@given(st.data())
def test_an_operator_prints_reads_back_and_has_its_definitions_value(symbol, data):
    left, right, definition = DEFINITIONS[symbol]
    a, b = data.draw(left), data.draw(right)
    tree = Operation(symbol, Number(a), Number(b))
    assert evaluate(tree) == definition(a, b)
    for whole in tree, Operation("*", Number(b), tree), Operation("-", tree, tree):
        assert read_equation(to_infix(whole)) == whole
    if OPERATORS[symbol].commutes:
        assert apply(symbol, b, a) == definition(a, b)
    if (inverse := OPERATORS[symbol].inverse) and b:
        assert apply(inverse, definition(a, b), b) == a


@pytest.mark.parametrize("equation", ["1/0", "floor(1/0)", "ceil(1/0)", "mod(1, 0)", "roundto(1, 0)", "gcd(0.5, 2)"])
def test_an_operator_refuses_what_has_no_value(equation):
    with pytest.raises(ExpressionError, match=r"division by zero|whole numbers"):
        read_equation(equation)


USING_A_NEW_OPERATOR = """
from fractions import Fraction
from hms_dgl.expressions.alignment import to_template
from hms_dgl.expressions.dimensions import Measures
from hms_dgl.expressions.equations import read_equation
from hms_dgl.expressions.reaching import expressions_reaching
from hms_dgl.expressions.templates import fill
from hms_dgl.expressions.tree import evaluate, to_infix
from hms_dgl.solving.display import Style
from hms_dgl.solving.steps import steps_of
from hms_dgl.text.typed import read_typed
from tests.support import FAST, batch_of, tiny_model, unparsed

text = "A rod is 7 m long and a pin is 31 cm long . How long is that ?"
tree, problem = read_equation("x=mean(7,31)"), read_typed(text).problem
template = to_template(tree, problem.quantities)
assert (to_infix(tree), evaluate(tree), template) == ("mean(7, 31)", 19, ("mean", "#0", "#1"))
assert steps_of(tree, Style()) == ["mean(7, 31) = 19"]
assert [fault.code for fault in Measures(problem, "en").faults(template, Fraction(19))] == ["unit_mismatch"]
assert "mean" in expressions_reaching(Fraction(19), problem.quantities, (), 1, ["mean"])[0]

corpus = unparsed([(text, "mean(7, 31)")])
model = tiny_model(corpus, operators="mean", max_symbols=3, beam=8, **FAST).double()
assert model(batch_of(model, corpus)).isfinite().all()
assert 19 in [one.value for one in model.predict(batch_of(model, corpus, targets=False))[0]]
"""


def test_a_new_operator_is_one_entry(tmp_path):
    ignored = shutil.ignore_patterns("bundled", "web")
    table = shutil.copytree(ROOT / "hms_dgl", tmp_path / "hms_dgl", ignore=ignored) / "expressions" / "operators.py"
    entry = 'Operator("mean", lambda a, b: (a + b) / 2, "sum", commutes=True, steps=_CALL), '
    table.write_text(table.read_text("utf-8").replace('Operator("min"', entry + 'Operator("min"'), "utf-8")
    subprocess.run([sys.executable, "-c", USING_A_NEW_OPERATOR], cwd=tmp_path, check=True)
