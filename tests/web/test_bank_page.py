import csv

import openpyxl
import pytest
from playwright.sync_api import expect

FIGS = "Jo has 8 figs and eats 3 of them. How many figs are left?"
APPLES = "水果店有90个苹果，卖了12个，还剩多少个？"


def drop(page, name, content):
    files = page.evaluate_handle(
        "([name, text]) => { const all = new DataTransfer(); all.items.add(new File([text], name)); return all; }",
        [name, content],
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})


def downloaded(page, folder):
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


@pytest.mark.parametrize(
    ("language", "groups", "cause"),
    [
        ("en", ["1 Suspect", "0 Undecided", "1 Cannot compare", "1 Agrees"], "date"),
        ("zh", ["1 可疑", "0 无法确定", "1 无法比较", "1 一致"], "日期"),
    ],
)
def test_a_workbook_is_checked_with_the_sheet_and_column_that_the_user_confirms(
    visit, tmp_path, language, groups, cause
):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Week 2")
    for row in [["id", "Aufgabe", "<i>Lösung</i>"], ["a", FIGS, 5], ["<b>", APPLES, 87], ["c", FIGS, "4-Mar"]]:
        sheet.append(row)
    book.save(tmp_path / "bank.xlsx")
    page = visit(language, view="#bank")
    page.set_input_files("#file", tmp_path / "bank.xlsx")
    page.select_option("#sheet", "Week 2")
    page.select_option("#text-column", "Aufgabe")
    page.select_option("#answer-column", "<i>Lösung</i>")
    page.click("#start")
    expect(page.locator("#groups button")).to_have_text(groups)
    page.locator("#groups button").nth(2).click()
    expect(page.locator("#rows .reason")).to_contain_text(cause)
    page.locator("#groups button").first.click()
    expect(page.locator("#rows .answer")).to_contain_text(["87", "78"])
    expect(page.locator("#rows .steps")).to_contain_text("= 78")
    assert page.locator("main b, main i").count() == 0
    result = openpyxl.load_workbook(downloaded(page, tmp_path))
    assert result.sheetnames == ["Sheet", "Week 2"]
    assert [cell.value for cell in result["Week 2"]["D"]] == ["hms_verdict", "agrees", "suspect", "cannot compare"]


def test_a_dropped_file_with_no_keys_is_solved(visit, tmp_path):
    page = visit()
    drop(page, "list.csv", "question\n" + f"{FIGS}\n" * 40)
    page.get_by_role("button", name="Solve them all").click()
    expect(page.locator("#rows > li")).to_have_count(30)
    page.get_by_role("button", name="Show more (10 left)").click()
    expect(page.locator("#rows > li")).to_have_count(40)
    with downloaded(page, tmp_path).open(encoding="utf-8-sig") as file:
        assert [row["hms_answer"] for row in csv.DictReader(file)] == ["5"] * 40


def test_another_tab_solves_while_a_bank_runs_until_it_is_cancelled(visit):
    page, other = visit(), visit()
    drop(page, "long.csv", "question,answer\n" + f"{FIGS},5\n" * 20_000)
    page.click("#start")
    expect(page.locator("#done")).not_to_have_text("0 of 20,000 rows")
    other.get_by_role("button", name="Sharing").click()
    expect(other.locator("output")).to_contain_text("9")
    page.click("#cancel")
    expect(page.get_by_role("alert")).to_have_text("Cancelled.")
    expect(page.locator("#start")).to_be_visible()
    expect(page.locator("#report")).to_be_hidden()


@pytest.mark.parametrize(("language", "cause"), [("en", "a.csv, line 2: a quote"), ("zh", "a.csv 第 2 行的引号")])
def test_a_fault_of_the_file_is_named(visit, language, cause):
    page = visit(language)
    drop(page, "a.csv", f'question,answer\n"{FIGS},5\n{FIGS},5\n')
    expect(page.get_by_role("alert")).to_contain_text(cause)
