import datetime
import json
from pathlib import Path

import openpyxl
import pytest

from hms_dgl.banks.bank import Bank
from hms_dgl.banks.cells import without_markup
from hms_dgl.banks.columns import Columns
from hms_dgl.errors import DataError
from tests.support import DATA_DIR

FIGS, PEARS = "Jo has 8 figs, and eats 3. How many are left?", "小雨有9个梨，吃了2个，还剩多少个？"
CLEAN = [(FIGS, "5"), (PEARS, "7")]
CSV = f'text,answer\n"{FIGS}",5\n{PEARS},7\n'
OBJECTS = [{"Question": FIGS, "Answer": 5}, {"Question": PEARS, "Answer": 7.0}]


def read(tmp_path, name, content, **columns):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(Bank(path, Columns(**columns)))


def pairs(rows):
    return [(row.record.text, row.record.answer) for row in rows]


def workbook(tmp_path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "bank.xlsx")
    return book, tmp_path / "bank.xlsx"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *[("a.csv", CSV.encode(encoding)) for encoding in ("utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le")],
        ("a.csv", CSV.replace("\n", "\r\n\r\n")),
        ("a.csv", CSV.replace("\n", "\r")),
        ("a.csv", f"sep=;\nProblem;;\nWeek 3, class 2;;\n;;\n TEXT ;Answer (units);\n{FIGS};5;\n;;\n{PEARS};7;\n"),
        ("a.txt", f"答案\t题目\n5\t{FIGS}\n答案\t题目\n7\t{PEARS}".encode("utf-16")),
        ("a.csv", f'problem,ans\n"<p>Jo has <b>8</b>&#32;figs, and eats 3. How many are left?</p>",5\n{PEARS},7'),
        ("a.json", json.dumps(OBJECTS, indent=1)),
        ("a.json", json.dumps({"version": 2, "problems": OBJECTS})),
        ("a.json", "".join(json.dumps(one, indent=1) for one in OBJECTS)),
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, OBJECTS))),
        ("a", "\n".join(json.dumps({"original_text": text, "ans": key}) for text, key in CLEAN)),
        ("a.json", json.dumps([{"sQuestion": text, "lSolutions": [float(key)]} for text, key in CLEAN])),
    ],
    ids=lambda value: value[:8],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name, content):
    rows = read(tmp_path, name, content)
    assert pairs(rows) == CLEAN
    assert not any(row.fault for row in rows)


def test_windows_1252_is_not_taken_for_gbk(tmp_path):
    text = "Zoë’s café sells 8 éclairs at £3. How much is that?"
    assert read(tmp_path, "a.txt", text.encode("cp1252"))[0].record.text == text


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", f"{FIGS}\n\n{PEARS}\n"), ("a.csv", f"question\n{FIGS}\n{PEARS}")]
)
def test_one_problem_a_line_keeps_its_commas(tmp_path, name, content):
    assert pairs(read(tmp_path, name, content)) == [(FIGS, ""), (PEARS, "")]


def test_flags_name_other_columns(tmp_path):
    assert (
        pairs(read(tmp_path, "a.csv", CSV.replace("text,answer", "Aufgabe,Lösung"), text="aufgabe", answer="Lösung"))
        == CLEAN
    )
    assert pairs(read(tmp_path, "a.csv", CSV.partition("\n")[2], text="1", answer="2")) == CLEAN


def test_a_bad_row_spoils_only_itself(tmp_path):
    rows = read(tmp_path, "a.csv", f'id,text,answer\na,"Jo has 3,5\nb,{FIGS},5\nc,"Two\nlines",1\n,{PEARS},7\n')
    assert [(row.number, row.fault) for row in rows] == [
        (2, "its quotes do not match"),
        (3, "it has 4 cells under a header of 3"),
        (4, ""),
        (6, ""),
    ]
    assert [row.id for row in rows[1:]] == ["b", "c", 6]
    rows = read(tmp_path, "a.jsonl", f'{{"text": \n{json.dumps(OBJECTS[0])}\n7\n')
    assert [bool(row.fault) for row in rows] == [True, False, True]


@pytest.mark.parametrize(
    ("name", "content", "columns", "cause"),
    [
        ("a.csv", "", {}, "no problems"),
        ("a.csv", "text,answer\n", {}, "no problems"),
        ("a.csv", "Aufgabe,Lösung\na,1\n", {}, "--text-column. Its columns are: Aufgabe, Lösung"),
        ("a.csv", CSV, {"answer": "key"}, "no column 'key'"),
        ("a.csv", CSV, {"sheet": "2"}, "--sheet is for xlsx"),
        ("a.json", '[{"text": "a"}, {', {}, "not valid JSON.*line 1"),
        ("a.xlsx", b"PK\x03\x04 and no more", {}, "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0....", {}, "save it as xlsx"),
    ],
)
def test_a_fault_of_the_whole_file_is_named(tmp_path, name, content, columns, cause):
    with pytest.raises(DataError, match=cause):
        read(tmp_path, name, content, **columns)


def test_a_workbook_s_cells_read_as_they_are_shown(tmp_path):
    rows = [["Term 1"], [], ["Question", "Answer"], [FIGS, 0.1 + 0.2], [FIGS, 0.25], [FIGS, datetime.date(2026, 3, 4)]]
    book, path = workbook(tmp_path, Notes=[["Read me"]], Bank=[*rows, [FIGS, "5", "a note"]])
    book["Bank"]["B5"].number_format = "0%"
    book.save(path)
    assert [(row.number, row.record.answer, row.fault) for row in Bank(path)] == [
        (4, "0.3", ""),
        (5, "25%", ""),
        (6, "2026-03-04", ""),
        (7, "5", ""),
    ]


def test_of_several_sheets_the_user_picks_one(tmp_path):
    _, path = workbook(tmp_path, One=[["text"], [FIGS]], Two=[["text"], [PEARS]])
    with pytest.raises(DataError, match="One, Two with --sheet"):
        Bank(path)
    assert [pairs(Bank(path, Columns(sheet))) for sheet in ("two", "1")] == [[(PEARS, "")], [(FIGS, "")]]


def test_markup_goes_and_its_meaning_stays():
    marked = "<div>If 3 < x and x > 1, **take** 2<sup>1</sup>/<sub>4</sub> m<sup>2</sup><img src='a.png'></div>"
    assert without_markup(marked) == "If 3 < x and x > 1, take 2(1/4) m^2 [image]"


@pytest.mark.skipif(not DATA_DIR, reason="needs the real data in HMS_DATA_DIR")
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("math23k/Math_23K.json", 23162),
        ("mawps/MAWPS.json", 2373),
        ("mawps/mawps_source.json", 2373),
        ("asdiv/ASDiv.xml", 2305),
        ("svamp/SVAMP.json", 1000),
        ("svamp/train.csv", 3138),
    ],
)
def test_the_native_forms_are_read(name, count):
    rows = list(Bank(Path(DATA_DIR) / name))
    assert len(rows) == count
    assert all(row.record.answer and not row.fault and "number0" not in row.record.text for row in rows)
    assert sum(len(row.record.text) for row in rows) > 35 * count  # not the questions alone


def test_a_row_gives_its_split_and_any_other_cell(tmp_path):
    content = f"题目,划分,Grade Level,fold\n{PEARS}, test ,3,dev\n"
    (row,) = read(tmp_path, "a.csv", content)
    assert (row.split, row.cell("grade_level"), row.cell("topic")) == ("test", "3", "")
    assert read(tmp_path, "a.csv", content, split="fold")[0].split == "dev"
