import pytest

from hms_dgl.text.number_words import find_number_words


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Twenty - four figs", [(0, 3, "24")]),
        ("one hundred and five", [(0, 4, "105")]),
        ("one hundred and figs", [(0, 2, "100")]),
        ("two million three thousand", [(0, 4, "2003000")]),
        ("twelve hundred", [(0, 2, "1200")]),
        ("one and two", [(0, 1, "1"), (2, 3, "2")]),
        ("two point zero five miles", [(0, 4, "2.05")]),
        ("one point for twenty , five", [(0, 1, "1"), (3, 4, "20"), (5, 6, "5")]),
        ("twenty - first or one hundredth", []),
        ("one second", [(0, 1, "1")]),
        ("3 o clock", []),
    ],
)
def test_a_cardinal_is_found_whole(text, found):
    assert find_number_words(text.split()) == found
