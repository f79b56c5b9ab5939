import datetime
import re
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from hms_dgl.banks.bank import Bank
from hms_dgl.banks.checking import Check
from hms_dgl.banks.columns import Columns
from hms_dgl.banks.results import Result
from hms_dgl.banks.writers import writing
from hms_dgl.errors import DataError
from hms_dgl.solving.solution import Solution

FIGS, PEARS = "Jo has 8 figs, and eats 3. How many are left?", "小雨有9个梨，吃了2个，还剩多少个？"
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "bank.xlsx"


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def rewrite(path, pattern, replacement, only=""):
    parts = parts_of(path)
    changed = {name: re.sub(pattern, replacement, text) if only in name else text for name, text in parts.items()}
    assert changed != parts
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in changed.items():
            archive.writestr(name, text)


def pairs(bank):
    return [(row.record.text, row.record.answer) for row in bank]


def written(source, name, checked=False):
    """Each row's answer is its number."""
    bank = Bank(source)
    with writing(source.with_name(name), bank, checked) as write:
        for row in bank:
            solution = Solution(row.record.text, "solved", answer=row.number, expression="=1 < 2 & _x0041_ \x1b")
            write(Result(row, solution, Check("agrees") if checked else None))
    return source.with_name(name)


def test_cells_are_read_for_what_they_mean(path):
    power = CellRichText("What is 5", TextBlock(InlineFont(vertAlign="superscript"), "2"), "?")
    rows = [[FIGS, 0.1 + 0.2], [FIGS, 0.25], [FIGS, 62], [FIGS, datetime.date(2026, 3, 4)], [power, "25", "a note"]]
    book = workbook(path, Notes=[["Read me"]], Bank=[["Term 1"], [], ["Question", "Answer"], *rows, ["=A4", "=B4"]])
    book["Bank"]["B5"].number_format, book["Bank"]["B6"].number_format = "0%", '0"%"'
    book.epoch = CALENDAR_MAC_1904
    book.save(path)
    *read, formula = Bank(path)
    assert [row.number for row in read] == [4, 5, 6, 7, 8]
    assert pairs(read) == [(FIGS, "0.3"), (FIGS, "25%"), (FIGS, "62"), (FIGS, "2026-03-04"), ("What is 5^2?", "25")]
    assert "no saved value" in str(formula.fault)


def test_shared_strings_errors_and_formulas_values_are_read_as_excel_saves_them(path):
    workbook(path, Bank=[["text", "answer"], [1, 2], [3, 4]])
    for number, cell in enumerate(['t="s"><v>0', 't="e"><v>#DIV/0!', 't="s"><v>1', 't="str"><f>X1</f><v>7个'], 1):
        rewrite(path, f't="n"><v>{number}(?=</v>)', cell, SHEET)
    link = '<Relationship Id="s" Type="http://a/sharedStrings" Target="texts.xml"/>'
    rewrite(path, "(?=</Relationships>)", link, "workbook.xml.rels")
    runs = f'<r><t>{PEARS[:4]}</t></r><r><t>{PEARS[4:]}</t></r><rPh sb="0" eb="1"><t>xiao</t></rPh>'
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("xl/texts.xml", f'<sst xmlns="a"><si><t>{FIGS}</t></si><si>{runs}</si></sst>')
    assert pairs(Bank(written(path, "out.xlsx"))) == [(FIGS, "#DIV/0!"), (PEARS, "7个")]


def test_of_several_sheets_the_user_picks_one(path):
    workbook(path, One=[["text"], [FIGS]], Two=[["text"], [PEARS]])
    with pytest.raises(DataError, match="One, Two with --sheet"):
        Bank(path)
    assert [pairs(Bank(path, Columns(sheet))) for sheet in ("two", "1")] == [[(PEARS, "")], [(FIGS, "")]]


@pytest.mark.parametrize(
    "change",
    [
        ("</fills>", "<fill/></fills>"),
        ("schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006", r"purl.oclc.org/ooxml/\1"),
        (r' r="\w+"', "", SHEET),
        (r"<(/?)(?=\w)|xmlns=", lambda found: "xmlns:x=" if found[1] is None else f"<{found[1]}x:", SHEET),
        ("</row>", '<c r="D2" s="0"/><c r="XFD2" s="0"/></row>\n', SHEET),
    ],
    ids=["empty fill", "strict", "no places", "prefixes", "styled blanks"],
)
def test_other_programs_workbooks_are_read_and_added_to(path, change):
    workbook(path, Bank=[["text", "answer"], [FIGS, 5]])
    rewrite(path, *change)
    (row,) = Bank(written(path, "out.xlsx"))
    assert (row.record.text, row.record.answer, row.cells["hms_answer"]) == (FIGS, "5", 2)
    assert row.cells["hms_expression"] == "=1 < 2 & _x0041_ \x1b"


@pytest.mark.parametrize("change", [("</sheetData>", ""), ("<v>5", "<v>five"), ('r:id="', 'r:id="x'), ('"B2"', '"B$"')])
def test_a_damaged_workbook_is_named(path, change):
    workbook(path, Bank=[["text", "answer"], [FIGS, 5]])
    rewrite(path, *change)
    with pytest.raises(DataError, match="damaged"):
        Bank(path)


def test_damage_to_a_part_that_is_only_copied_is_named(path):
    workbook(path, Bank=[["text", "answer"], [FIGS, 5]])
    path.write_bytes(path.read_bytes().replace(b"theme1.xml", b"theme2.xml", 1))
    with pytest.raises(DataError, match="damaged"):
        written(path, "out.xlsx")


def test_the_result_is_the_user_s_workbook_with_our_columns(path):
    rows = [["Year 4"], ["id", "text", "answer", "twice"], [7, FIGS, 5, "=C3*2"], [], [8, PEARS, 7, None, "note"]]
    book = workbook(path, Bank=rows, Notes=[["Read me"]])
    book["Bank"]["A3"].number_format, book["Bank"]["D2"].font = "00000", Font(bold=True)
    chart = BarChart()
    chart.add_data(Reference(book["Bank"], 3, 3, 3, 5))
    book["Bank"].add_chart(chart)
    book.save(path)
    rewrite(path, r"</f><v ?/>", "</f><v>10</v>")

    out = written(path, "out.xlsx", checked=True)
    assert parts_of(out) | {SHEET: ""} == parts_of(path) | {SHEET: ""}
    sheet = openpyxl.load_workbook(out)["Bank"]
    assert [cell.value for cell in sheet["F"]] == [None, "hms_verdict", "agrees", None, "agrees"]
    assert [sheet[place].value for place in ("A1", "D3", "E5")] == ["Year 4", "=C3*2", "note"]
    assert (sheet["A3"].number_format, sheet["F2"].font.bold, sheet["K3"].data_type) == ("00000", True, "s")
    assert openpyxl.load_workbook(out, data_only=True, read_only=True)["Bank"]["D3"].value == 10

    again = openpyxl.load_workbook(written(out, "again.xlsx"))["Bank"]
    assert [cell.value for cell in again[2]] == [
        None if "verdict" in str(cell.value) else cell.value for cell in sheet[2]
    ]
    assert "\n00007," in written(path, "out.csv").read_text(encoding="utf-8-sig")


def test_a_long_sheet_keeps_each_result_in_its_row(path):
    workbook(path, Bank=[[PEARS], ["text"], *[[FIGS]] * 4000])
    answers = {row.number: row.cells["hms_answer"] for row in Bank(written(path, "out.xlsx"))}
    assert answers == {number: number for number in (1, *range(3, 4003))}
