from fractions import Fraction

import pytest

from preprocess.corpora.gsm8k import one_expression
from preprocess.corpora.tinygsm import program_equation


@pytest.mark.parametrize(
    ("question", "working", "answer", "equation"),
    [
        ("7, 6, 50", "He has <<7*6=42>>42\nso <<50-42=8>>8 stay", 8, "50 - 7 * 6"),
        ("1,200 and 3 and 9", "3 crates x $1,200/crate = $3,600\nThen <<3600+9=3609>>3609", 3609, "3 * 1200 + 9"),
        ("6 and 2 and 3", "<<2*3=6>>6 and <<6+6=12>>12", 12, "2 * 3 + 6"),
        ("6 and 2", "Let x be the age.", 4, ""),
    ],
)
def test_steps_are_put_into_one_another(question, working, answer, equation):
    assert one_expression(question, working, Fraction(answer)) == equation


@pytest.mark.parametrize(
    ("body", "equation"),
    [
        ("a = 7; a += 2; return float(a * 0.5)", "(7 + 2) * 0.5"),
        ("return 12 // 4 + 13 // 4 + 13 % 4", "12 / 4 + floor(13 / 4) + mod(13, 4)"),
        ("import math; return math.ceil(13 / 4)", "ceil(13 / 4)"),
        ("n = 4; return (13 + n - 1) // n", "ceil(13 / 4)"),
        ("marks = [3, 8, 4]; return sum(marks) / len(marks) + min(marks)", "(3 + 8 + 4) / 3 + min(min(3, 8), 4)"),
        ("return 9 - 2 if 9 > 2 else 0", "9 - 2"),
        ("return 2 - 9", ""),
        ("import os; return os.getpid() + 1", ""),
        ("while True: pass", ""),
        ("return 9 ** 9 ** 9", ""),
    ],
)
def test_a_program_is_read_as_arithmetic(body, equation):
    assert program_equation(f"Here:\n```python\ndef solve():\n    {body}\n```\nDone.") == equation
