import io
import json
import subprocess
import sys

import pytest

from hms_dgl.commands.main import main

FIGS = "Jo has 8 figs and eats 3 of them. How many figs are left?"


def test_solve_prints_the_working(capsys):
    main(["solve", "--parser", "none", *FIGS.split()])
    assert capsys.readouterr().out.startswith(
        "Answer      5 figs\nExpression  8 - 3\nSteps       8 - 3 = 5 figs\nConfidence  9"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_solve_reads_standard_input(encoding, capsys, monkeypatch):
    text = "小雨有8个苹果，吃了3个，还剩多少个？"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{text}\r\n".encode(encoding))))
    main(["solve", "--json", "--parser", "none"])
    solution = json.loads(capsys.readouterr().out)
    assert (solution["text"], solution["answer"]) == (text, 5)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["solve", "How many figs?"], "no numbers"),
        (["solve", FIGS * 100], "too long"),
        (["solve", FIGS, "--model", "nowhere"], "not the folder of a model"),
        (["solve", FIGS, "--parser", "guess"], "unknown parser"),
        (["serve", "--port", "70000"], "--port"),
    ],
)
def test_a_failure_is_one_line(words, cause):
    with pytest.raises(SystemExit, match=f"^error: .*{cause}.*$"):
        main(words)


def test_a_refusal_is_json_too(capsys):
    with pytest.raises(SystemExit):
        main(["solve", "--json", ""])
    assert json.loads(capsys.readouterr().out)["status"] == "refused"


def test_doctor_says_what_works_and_how_to_get_the_rest(capsys):
    main(["doctor"])
    lines = capsys.readouterr().out.splitlines()
    assert "ok      Chinese model    8 - 3 = 5" in lines
    assert any(line.startswith("absent  Stanza, English") and "stanza.download" in line for line in lines)


def test_help_does_not_import_torch():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "hms_dgl", "--help"], capture_output=True, text=True
    )
    assert "solve" in result.stdout
    assert "argparse" in result.stderr
    assert "torch" not in result.stderr
