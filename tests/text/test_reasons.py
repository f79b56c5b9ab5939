from string import Formatter

import pytest

from hms_dgl.errors import TextError
from hms_dgl.solving.solution import Solution
from hms_dgl.text.reasons import Reason, wordings


@pytest.mark.parametrize("code", wordings())
def test_both_languages_say_a_reason_with_the_same_parameters(code):
    english, chinese = ({name for _, name, _, _ in Formatter().parse(wordings()[code][one])} for one in ("en", "zh"))
    assert english - {None} == chinese - {None}
    assert not wordings()[code]["zh"].isascii()


def test_an_error_carries_its_reason_to_a_solution():
    error = TextError(Reason("too_long", count=4000, limit=3000))
    solution = Solution.refusal("", Reason.of(error))
    assert solution.reason == str(error) == "the text is too long: it has 4,000 characters, and the limit is 3,000"
    assert (solution.status, solution.reason_code) == ("refused", "too_long")
    assert solution.reason_in("zh") == "题目太长：有 4000 个字符，上限是 3000 个"


def test_an_error_with_no_code_is_unreadable():
    reason = Reason.of(TextError("a {brace}"))
    assert (reason.code, str(reason)) == ("unreadable", "a {brace}")
