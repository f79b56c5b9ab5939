from hypothesis import given, settings
from hypothesis import strategies as st

from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.tree import Number, Operation
from tests.properties import EQUATION_PIECES, KEY_PIECES, TEXT_PIECES, check_equation, check_key, check_text, check_tree


def joined(pieces, most):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


trees = st.recursive(
    st.fractions(-1000, 1000, max_denominator=12).map(Number),
    lambda children: st.builds(Operation, st.sampled_from(list(OPERATORS)), children, children),
    max_leaves=12,
)


@settings(max_examples=300)
@given(joined(TEXT_PIECES, 25) | st.text(), st.sampled_from(["en", "zh", None]))
def test_any_text_is_read_or_refused(text, language):
    check_text(text, language)


@settings(max_examples=300)
@given(joined(EQUATION_PIECES, 9) | st.text())
def test_any_equation_is_read_or_refused(text):
    check_equation(text)


@settings(max_examples=300)
@given(joined(KEY_PIECES, 6) | st.text())
def test_any_key_is_read_or_refused(text):
    check_key(text)


@settings(max_examples=300)
@given(trees)
def test_a_tree_has_pythons_value_and_prints_as_it(tree):
    check_tree(tree)
