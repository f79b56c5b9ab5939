from fractions import Fraction

from hms_dgl.expressions.dimensions import Measures
from hms_dgl.search.prediction import Prediction
from hms_dgl.search.sense import in_shares, ranked_by_sense
from hms_dgl.text.typed import read_typed


def test_a_fault_yields_to_a_sound_expression_but_not_to_a_hopeless_one():
    measures = Measures(read_typed("Jo has 3 figs. Al has 8 figs. How many more figs has Al?").problem, "en")
    negative = Prediction(("-", "#0", "#1"), Fraction(-5), -0.3)
    for chance, best in ((-1.5, 5), (-12, -5)):
        beam = ranked_by_sense([negative, Prediction(("-", "#1", "#0"), Fraction(5), chance)], measures)
        assert beam[0].value == best
        assert [one.bonus < 0 for one in beam] == [one.value < 0 for one in beam]


def test_a_hundred_that_the_text_counts_is_not_taken_for_percentage_points():
    quantities = read_typed("Of 80 pupils 100 were expected. What percent is that?").problem.quantities
    share = Prediction(("/", "#1", "#0"), Fraction(5, 4), 0)
    assert in_shares(share, quantities) == share
    assert in_shares(Prediction(("*", *share.template, "100"), Fraction(125), 0), quantities) == share
