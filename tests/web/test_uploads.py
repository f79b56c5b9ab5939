import base64
import io
import json
import tempfile
import zipfile

import openpyxl
import pytest
from fastapi.testclient import TestClient

from hms_dgl.web.app import create_app
from hms_dgl.web.uploads import LIMITS

FIGS = "Jo has 8 figs and eats 3 of them. How many figs are left?"


@pytest.fixture
def client(solver, tmp_path, monkeypatch):
    """It fails a test that leaves a file on the server."""
    (tmp_path / "server").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "server"))
    with TestClient(create_app(solver)) as client:
        yield client
    assert not list((tmp_path / "server").iterdir())


def workbook(**sheets):
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def packed(size):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/styles.xml", " " * size)
    return content.getvalue()


def test_the_preview_offers_the_sheets_and_guesses_no_column_that_is_in_doubt(client):
    content = workbook(Notes=[["Read me"]], Bank=[["key", "question", "solution"], ["Q1", FIGS, 5]])
    assert client.post("/columns?name=a.xlsx", content=content).json() == {
        "sheets": ["Notes", "Bank"],
        "sheet": "Bank",
        "total": 1,
        "columns": ["key", "question", "solution"],
        "roles": {"text": "question"},
        "rows": [["Q1", FIGS, "5"]],
    }
    headless = client.post("/columns", content=f"{FIGS},5\n{FIGS},6\n").json()
    assert (headless["columns"], headless["total"]) == (["1", "2"], 2)


def test_a_check_streams_its_rows_and_then_the_user_s_workbook(client):
    content = workbook(Notes=[["Read me"]], Bank=[["Aufgabe", "Lösung"], *[[FIGS, 5]] * 299, [FIGS, 50]])
    reply = client.post("/check?name=a.xlsx&text=Aufgabe&answer=Lösung", content=content)
    first, *slices, last = map(json.loads, reply.text.splitlines())
    assert (first["total"], len(slices) > 1) == (300, True)
    assert [row["verdict"] for one in slices for row in one["rows"]] == ["agrees"] * 299 + ["suspect"]
    book = openpyxl.load_workbook(io.BytesIO(base64.b64decode(last["file"])))
    assert (book.sheetnames, book["Bank"]["C301"].value) == (["Notes", "Bank"], "suspect")


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (lambda: "", "file_empty"),
        (lambda: f"text\n{FIGS}", "file_no_answers"),
        (lambda: f'text,answer\n"{FIGS},5\n{FIGS},5', "file_quote"),
        (lambda: b"PK\x03\x04 and no more", "file_damaged"),
        (lambda: "text,answer\n" + "a,1\n" * (LIMITS["rows"] + 1), "file_too_long"),
        (lambda: "text,answer\n" + "a," * LIMITS["columns"] + "a", "file_too_long"),
        (lambda: " " * (LIMITS["megabytes"] * 10**6 + 1), "file_too_large"),
        (lambda: packed(LIMITS["unpacked"] * 10**6 + 1), "file_too_large"),
    ],
)
def test_a_bad_file_is_refused_by_its_own_name(client, content, code):
    reply = client.post("/check?name=../week 3.csv", content=content())
    assert (reply.status_code, reply.json()["reason_code"]) == (422, code)
    assert reply.json()["detail"].startswith("../week 3.csv")


def test_a_fault_met_on_the_way_ends_the_stream(client):
    reply = client.post("/check", content=f"text,answer,note\n{FIGS},5,{'x' * 40_000}")
    assert "does not fit in xlsx" in json.loads(reply.text.splitlines()[-1])["error"]["detail"]
