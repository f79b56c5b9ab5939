import random
import subprocess
import sys
from fractions import Fraction

import pytest

from hms_dgl.expressions.equations import read_answer
from hms_dgl.solving.exact import solve_exactly

SUMS = {
    "(14 + 6) ÷ 4 = ?": "5",
    "Work out 90 - 24 ÷ 4.": "84",
    "What is 25% of 80?": "20",
    "What is 20% off 80?": "64",
    "1/4 off £45": "£33.75",
    "What is 25% more than 80?": "100",
    "What is 5% more than 20%?": "0.25",
    "What is 1/4 less than 80?": "79 3/4",
    "Decrease 80 kg by 10%": "72 kg",
    "比80千克少20%是多少千克？": "64千克",
    "twelve times eleven": "132",
    r"Evaluate $\frac{3}{4} + \frac{1}{8}$": "7/8",
    "3/4 ÷ 1/2 =": "1 1/2",
    "1 1/2 + 2 3/4": "4 1/4",
    "2^3/4": "2",
    "3.5/1(1/4)+2=": "4.8",
    "5-3/4": "4 1/4",
    "(3 + 1)² + 2⁴": "32",
    "(8) - 3 + 4": "9",
    "(1) -3 + 4": "1",
    "Round 347 cents to the nearest dollar": "$3",
    "Round 12.345% to 1 decimal place": "12.3%",
    "Convert 200 minutes into hours and minutes": "3 hours; 20 minutes",
    "1元=（ ）角=（ ）分": "10角; 100分",
    "100/5/4": "5",
    "10/4": "2.5",
    "-3 - (-7)": "4",
    "√144 + 5": "17",
    "7. 48 ÷ 6 + 2": "10",
    "$100,000 ÷ 3": "$33,333.33",
    "Find the difference between 38 and 95.": "57",
    "What is the least common multiple of 4, 6 and 10?": "60",
    "What percent of 80 is 20?": "25%",
    "15 is 25% of what number?": "60",
    "Write 0.6 as a fraction": "3/5",
    "8 × ___ = 72": "9",
    "__ x 8 = 72": "9",
    "56 - ? = 19": "37",
    "3/4 = __/12": "9",
    "__ ÷ 7 = 8 r 3": "59",
    "17 ÷ 5 = __ r __": "3; 2",
    "Solve 2(x - 3) = 14.": "10",
    "If 5n = 45, what is n?": "9",
    "2t + 3 = 11": "4",
    "5x - 4 = 2x + 11": "5",
    "Round 4,567 to the nearest hundred.": "4,600",
    "Round 3.996 to two decimal places.": "4.00",
    "Round 45,678 to 2 significant figures": "46,000",
    "How many cm are in 3 m?": "300 cm",
    "How many seconds are in half an hour?": "1800 seconds",
    "3 h 20 min = __ min": "200 min",
    "135 minutes = __ h __ min": "2 h; 15 min",
    "Convert 2500 g to kg.": "2.5 kg",
    "2 kg - 300 g": "1700 g",
    "3 tons = __ kg": "3000 kg",
    "2 m² = __ cm²": "20,000 cm²",
    "计算：3.6×2.5": "9",
    "計算：125×8": "1000",
    "十二乘以五是多少": "60",
    "四分之三加二分之一等于几？": "1又1/4",
    "3除12等于多少": "4",
    "20是80的百分之几？": "25%",
    "36÷□=4，□里应填多少？": "9",
    "解方程：4x-3=21": "6",
    "解比例：x:8=3:4": "6",
    "2.4吨=（ ）千克": "2400千克",
    "3时20分=（ ）分": "200分",
    "3元5角=（ ）分": "350分",
    "384400省略万位后面的尾数约是（ ）万": "38万",
    "3.456≈（ ）（精确到十分位）": "3.5",
    "38÷5=（ ）……（ ）": "7; 3",
    "3/4=（ ）/8=（ ）%": "6; 75%",
}


@pytest.mark.parametrize(("text", "written"), SUMS.items())
def test_a_bare_sum_is_exact(text, written):
    solution = solve_exactly(text)
    assert (solution.status, solution.confidence, solution.readable_answer) == ("solved", 1, written)
    assert read_answer(solution.expression) == Fraction(solution.exact)
    assert all(text[slice(*one.span)] == one.text for one in solution.quantities)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("5 ÷ 0", "division_by_zero"),
        ("5/0 = ?", "division_by_zero"),
        ("(3 + 4 × 2", "unbalanced_bracket"),
        ("3 + 4 *", "not_computable"),
        ("5!", "not_computable"),
        ("9^9^9", "not_computable"),
        ("x + y = 10", "several_unknowns"),
        ("□ + □ = 10", "several_unknowns"),
        ("x² = 16", "not_linear"),
        ("0x = 5", "no_single_solution"),
        ("0 ÷ x = 5", "no_single_solution"),
        ("3 + 4 = 7", "nothing_asked"),
        ("√2", "irrational"),
        ("298+403≈", "no_place"),
        ("3 kg = __ cm", "not_convertible"),
        ("How many days are in 3 months?", "months_differ"),
    ],
)
def test_a_sum_with_no_value_is_refused_with_its_cause(text, code):
    solution = solve_exactly(text)
    assert (solution.status, solution.reason_code) == ("refused", code)


@pytest.mark.parametrize(
    "text",
    [
        "Tom has 3 + 4 apples and eats 2. How many are left?",
        "Add 5 to the product of 3 and 4.",
        "What is 3 more than 2 times 6?",
        "If 3x = 12, what is x + 1?",
        "3 m × 4 m",
        "0.3\u0307 + 1",
        "3:45 + 20 min",
        "12加上8的和乘2是多少？",
        "小明算3+4时多加了2，结果是多少？",
    ],
)
def test_a_story_is_never_answered_by_a_sum_inside_it(text):
    assert solve_exactly(text) is None


@pytest.mark.parametrize("text", ["80 + 25%", "- 5 + 3", "2-1/2 × 4", "1.000 + 2"])
def test_a_sum_with_two_fair_readings_is_unsure(text):
    assert solve_exactly(text).reason_code == "doubtful_number"


def test_random_sums_agree_with_pythons_fractions():
    chance = random.Random(0)
    for _ in range(300):
        a, b, c, d = (chance.randint(1, 99) for _ in range(4))
        assert Fraction(solve_exactly(f"{a}/{b} ÷ {c}/{d} - {a}").exact) == Fraction(a, b) / Fraction(c, d) - a
        assert Fraction(solve_exactly(f"{a}({b} + x) = {c}").exact) == Fraction(c, a) - b
        assert Fraction(solve_exactly(f"{a}千米{b}米=（ ）千米").exact) == a + Fraction(b, 1000)


def test_a_sum_can_be_explained_and_drawn():
    solution = solve_exactly("What is the remainder when 47 is divided by 6?")
    explanation = solution.explain()
    assert [node.symbol for node in explanation.nodes] == ["mod", "47", "6"]
    assert [explanation.words[node.copied_from].text for node in explanation.nodes[1:]] == ["47", "6"]
    assert "×" in {text.get_text() for axes in solve_exactly("$3 * 4").plot().axes for text in axes.texts}


def test_a_sum_loads_no_network():
    program = "import sys, hms_dgl; print(hms_dgl.Solver.load().solve('6 × 7').answer, 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "42 False\n"
