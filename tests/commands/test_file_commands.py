import csv
import json
import random
import signal
import subprocess
import sys
from fractions import Fraction

import openpyxl
import pytest

from experiments.key_slips import spoiled_keys
from hms_dgl.commands.main import main
from hms_dgl.commands.processes import ROWS_FOR_A_PROCESS
from hms_dgl.expressions.equations import read_answer
from hms_dgl.problems.records import Record
from hms_dgl.solving.solver import Solver
from preprocess.generator.stories import generate
from tests.support import ROOT

FIGS = "Jo has 8 figs and eats 3 of them. How many figs are left?"
HEADER = ["id", "note", "text", "answer"]
ROWS = [
    ["a", '=HYPERLINK("x")', FIGS, "5 figs"],
    ["b", "-1,250.50", "How many figs?", "1"],
    ["c", "@me", "水果店有90个苹果，卖了12个，还剩多少个？", "87个"],
    ["d", "", FIGS, "4-Mar"],
    ["e", "", f"\x1b[2J{FIGS}", "50"],
]


@pytest.fixture
def bank(tmp_path):
    with (tmp_path / "bank.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([HEADER, *ROWS])
    return str(tmp_path / "bank.csv")


def hms(*words):
    main([*map(str, words), "--parser", "none"])


def test_rows_keep_their_order_and_columns_and_a_bad_one_stops_nothing(bank, tmp_path, capsys):
    hms("solve", "--file", bank, "--json", "--out", tmp_path / "out.jsonl")
    printed = capsys.readouterr()
    assert printed.out == (tmp_path / "out.jsonl").read_text()
    rows = list(map(json.loads, printed.out.splitlines()))
    assert [(row["id"], row["answer"]) for row in rows] == [("a", 5), ("b", None), ("c", 78), ("d", 5), ("e", 5)]
    assert [list(row["input"].values()) for row in rows] == ROWS
    assert "row 3 (id b): the text has no numbers\n5 rows: 4 solved, 0 unsure, 1 refused." in printed.err


def test_text_that_looks_like_a_formula_stays_text(bank, tmp_path):
    hms("solve", "--file", bank, "--out", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["note"] for row in rows[:3]] == ["'" + ROWS[0][1], "-1,250.50", "'@me"]
    assert (rows[0]["answer"], rows[0]["hms_answer"]) == ("5 figs", "5")
    hms("check", bank, "--out", tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert (sheet["B2"].value, sheet["B2"].data_type) == (ROWS[0][1], "s")
    assert [cell.value for cell in sheet["E"]] == [
        "hms_verdict",
        "agrees",
        "cannot compare",
        "suspect",
        "cannot compare",
        "suspect",
    ]


def test_check_lists_the_likeliest_slip_first_with_our_working(bank, capsys):
    hms("check", bank, "--json")
    suspects = [row for row in map(json.loads, capsys.readouterr().out.splitlines()) if row["verdict"] == "suspect"]
    hms("check", bank)
    printed = capsys.readouterr().out
    order = sorted(suspects, key=lambda row: printed.index(f"(id {row['id']}): the key is {row['key']}"))
    assert [row["confidence"] for row in order] == sorted((row["confidence"] for row in suspects), reverse=True)
    assert "\n  90 - 12 = 78（个）\n" in printed
    assert "row 5 (id d): cannot compare '4-Mar': the key is a date" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_no_file_is_replaced_unasked_or_left_half_written(bank, tmp_path, monkeypatch, stop):
    (tmp_path / "link.csv").symlink_to(bank)
    (tmp_path / "old.xlsx").write_text("precious")
    for out, flags, cause in [
        ("link.csv", ["--overwrite"], "is the input"),
        ("old.xlsx", [], "exists"),
        ("a.doc", [], "must end"),
    ]:
        with pytest.raises(SystemExit, match=cause):
            hms("solve", "--file", bank, "--out", tmp_path / out, *flags)

    monkeypatch.setattr(Solver, "solve_many", lambda *_: signal.raise_signal(stop))
    with pytest.raises(SystemExit, match=str(128 + stop)):
        hms("solve", "--file", bank, "--out", tmp_path / "old.xlsx", "--overwrite")
    assert (tmp_path / "old.xlsx").read_text() == "precious"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bank.csv", "link.csv", "old.xlsx"]


def test_every_kind_of_slip_changes_its_key():
    problems = list(generate(500))
    spoiled = spoiled_keys(problems, random.Random(0))
    assert (len(spoiled), len({kind for kind, _ in spoiled.values()})) == (25, 5)
    assert all(Fraction(key) != read_answer(problems[at].equation) for at, (_, key) in spoiled.items())


def test_a_bank_with_no_equations_gets_the_other_slips():
    problems = [Record("", "", "", str(answer)) for answer in range(100, 200)]
    assert len({kind for kind, _ in spoiled_keys(problems, random.Random(0)).values()}) == 4


def test_a_long_file_is_solved_by_several_processes_to_the_same_rows(tmp_path):
    texts = [FIGS.replace("8", str(row)) if row % 20 == 0 else f"{row} + 1" for row in range(2 * ROWS_FOR_A_PROCESS)]
    texts[7] = ""
    with (tmp_path / "bank.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    # In a process of its own, since one that has torch solves alone.
    program = "import os, sys; os.cpu_count = lambda: 2; from hms_dgl.commands.main import main; main()"
    program += "; assert 'onnxruntime' not in sys.modules"
    command = [sys.executable, "-c", program, "solve", "--json", "--file", tmp_path / "bank.csv"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    rows = list(map(json.loads, printed.splitlines()))
    expected = Solver.load().solve_many(texts)
    assert [(row["text"], row["exact"], row["status"]) for row in rows] == [
        (one.text, one.exact, one.status) for one in expected
    ]
