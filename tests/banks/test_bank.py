import json
from pathlib import Path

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


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *[("a.csv", CSV.encode(encoding)) for encoding in ("utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le")],
        ("a.csv", CSV.replace("\n", "\r\n\r\n")),
        ("a.csv", CSV.replace("\n", "\r")),
        ("a.csv", f"sep=;\nProblem;;\nWeek 3, class 2;;\n;;\n TEXT ;Answer (units);\n{FIGS};5;\n;;\n{PEARS};7;\n"),
        ("a.txt", f"答案\t题目\n5\t{FIGS}\n答案\t题目\n7\t{PEARS}".encode("utf-16")),
        ("a.csv", f'problem,ans\n"<p>Jo has <b>8</b>&#32;figs, and eats 3. How many are left?</p>",5\n{PEARS},7'),
        ("a.csv", f'text,answer\n"{FIGS}" ,5\n "{PEARS}", "7" \n'),
        ("a.csv", f'text,answer\n"{FIGS}",5\nanswer,text\n7,{PEARS}\n'),
        ("a.csv", f'"{FIGS}",5\ntext,answer\n{PEARS},7\n'),
        ("a.csv", f'key,text,answer,solution\nQ1,"{FIGS}",5,8 - 3\nQ2,{PEARS},7,9 - 2\n'),
        ("a.json", json.dumps({"tags": ["easy"], "train": OBJECTS[:1], "test": OBJECTS[1:]})),
        ("a.json", json.dumps({"q1": OBJECTS[0], "q2": OBJECTS[1]})),
        ("a.json", json.dumps([OBJECTS[0], {"text": PEARS, "ans": 7}])),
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
    rows = read(tmp_path, "a.csv", f'id,text,answer\n\nb,{FIGS},5\nc,"Two\nlines",1\n,{PEARS},7\n')
    assert [(row.number, str(row.fault or "")) for row in rows] == [
        (3, "it has 4 cells under a header of 3"),
        (4, ""),
        (6, ""),
    ]
    assert [row.id for row in rows] == ["b", "c", 6]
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
        ("a.csv", f'text,answer\n{PEARS},7\n"Jo has 3,5\n{PEARS},7\n', {}, "line 3: a quote"),
        ("a.csv", f'text,answer\n"Jo has 3. How many?,5\n"{FIGS}",5\n', {}, "line 2: a quote"),
        ("a.csv", f'text,answer\n"Jo has 3. How many?,5\n{PEARS},7\nA stick of 12",12\n', {}, "line 2: a quote"),
        ("a.csv", 'id,answer,text\n1,5,"Jo has 3\n2,12,A stick of 12"\n', {}, "line 2: a quote"),
        ("a.tsv", 'text\tanswer\n"Jo has 3\t5\nA stick of 12"\t12\n', {}, "line 2: a quote"),
        ("a.csv", f"key,question,solution\nQ-17,{PEARS},7", {}, "'key' and 'solution' both fit.*--answer-column"),
        ("a.csv", f"text,answer,Answer\n{PEARS},7,8", {}, "both fit"),
        ("a.csv", f"text,答案,正确答案\n{PEARS},7,8", {}, "both fit"),
        ("a.csv", f"Question,Text\n1,{PEARS}", {}, "both fit.*--text-column"),
        ("a.csv", f"key,question\nQ-17,{PEARS}", {}, "may hold ids"),
        ("a.csv", f"key,question\n1,{PEARS}\n2,{PEARS}\n3,{PEARS}", {}, "may hold ids"),
        ("a.json", json.dumps({"tags": ["a"], "items": [FIGS]}), {}, "several lists"),
        ("a.csv", CSV, {"encoding": "ascii"}, "not ascii text.*--encoding"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", {}, "not .*text"),
        ("a.xlsx", b"PK\x03\x04 and no more", {}, "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0....", {}, "save it as xlsx"),
    ],
)
def test_a_fault_of_the_whole_file_is_named(tmp_path, name, content, columns, cause):
    with pytest.raises(DataError, match=cause):
        read(tmp_path, name, content, **columns)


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


def test_an_encoding_shows_late_or_is_named(tmp_path):
    assert pairs(read(tmp_path, "a.txt", (f"{FIGS}\n" * 3000 + PEARS).encode("gbk")))[-1] == (PEARS, "")
    text = "小雨有9個梨，吃了2個，還剩多少個？"
    assert pairs(read(tmp_path, "a.txt", text.encode("big5"), encoding="big5")) == [(text, "")]
    assert pairs(read(tmp_path, "a.txt", "What is 8 ÷ 2?".encode())) == [("What is 8 ÷ 2?", "")]


@pytest.mark.parametrize("heading", ["Exercise", "Problem:", "应用题"])
def test_a_heading_takes_no_problem_with_it(tmp_path, heading):
    (tmp_path / "a.txt").write_text(f"Year 4\n{FIGS}\nAdd 3 and 4.\n3 + 4 =\n{heading}\n{PEARS}\n", encoding="utf-8")
    bank = Bank(tmp_path / "a.txt")
    assert [row.record.text for row in bank] == [FIGS, "Add 3 and 4.", "3 + 4 =", PEARS]
    assert list(map(str, bank.notes)) == ["row 1 is taken for a title: 'Year 4'"]


@pytest.mark.parametrize(
    "text",
    [
        "Jo has 8 figs, and eats 3.\nHow many, then?",
        "小雨有9个梨,吃了2个,\n还剩多少个?",
        "Jo has 1,000 figs and eats 3,\n\nHow many are left?",
        "Which is the mean of 3,4,5?\nA. 3\nB. 4",
    ],
)
def test_a_cell_of_several_lines_is_no_stray_quote(tmp_path, text):
    assert pairs(read(tmp_path, "a.csv", f'text,answer\n"{text}",5\n')) == [(text, "5")]


@pytest.mark.parametrize(("name", "mark"), [("a.tsv", "\t"), ("a.csv", ",")])
def test_a_text_may_begin_with_a_quotation(tmp_path, name, mark):
    text = '"Big Top" sold 34 tickets and then 28 more. How many?'
    assert pairs(read(tmp_path, name, f"text{mark}answer\n{text}{mark}62\n")) == [(text, "62")]


def test_two_columns_that_fit_matter_only_if_one_is_needed(tmp_path):
    content = f"key,question,solution\nQ-17,{PEARS},7"
    assert [(row.id, row.record.answer) for row in read(tmp_path, "a.csv", content, id="key")] == [("Q-17", "7")]
    assert pairs(Bank(tmp_path / "a.csv", keys=False)) == [(PEARS, "")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"text,A,B,C,D\n{PEARS},6,7,8,"),
        ("a.csv", f"option_b,option_a,Option C,text\nB. 7,6,8,{PEARS}"),
        ("a.csv", f"题目,选项A,选项B,选项C\n{PEARS},6,7,8"),
        ("a.csv", f"text,choice1,choice2,choice3\n{PEARS},6,7,8"),
        ("a.json", json.dumps({"text": PEARS, "choices": [6, 7, 8]})),
        ("a.json", json.dumps({"text": PEARS, "options": {"A": "6", "B": "7", "C": "8"}})),
    ],
    ids=range(6),
)
def test_options_in_columns_join_the_text(tmp_path, name, content):
    assert pairs(read(tmp_path, name, content)) == [(f"{PEARS}\nA. 6\nB. 7\nC. 8", "")]


def test_a_sum_s_operands_are_no_options(tmp_path):
    assert pairs(read(tmp_path, "a.csv", f"text,a,b\n{PEARS},9,2")) == [(PEARS, "")]


def test_a_column_settles_its_decimal_mark_but_not_a_number_s(tmp_path):
    objects = [{"text": FIGS, "answer": key} for key in ("1,250", "2,5", 1.125)]
    assert [row.decimal_mark for row in read(tmp_path, "a.json", json.dumps(objects))] == [",", ",", "."]
