"""The docs: short commands print what they should, long ones have real flags, and links lead somewhere."""

import argparse
import doctest
import re
import shlex
import shutil
from importlib import import_module
from itertools import pairwise

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
_MODULES = {"hms": "hms_dgl.commands.main", "preprocess": "preprocess.__main__"}
_MODULES["experiments.report"] = "experiments.report.__main__"
# What a short command must print where its page shows nothing. The first that fits a command counts.
PARTICULARS = {
    r"hms solve A pen costs \$1.50": r"Answer +\$6\b",
    r"hms solve --json 一本书有240页": r'"answer": 90\b',
    r"hms solve 3 h 20 min": r"Answer +200\b",
    r"hms solve --file examples/exercises.csv": r"\b30 rows: [1-9]\d solved",
    r"hms check examples/exercises.csv": r"\(id A7\): the key is 108, and we get 180",
    r"hms doctor": r"The solver works",
    r"experiments.evaluate bundled --dataset examples/": r"\nsolved +[1-9]\d+ +\S+ +(100|[89]\d)\.\d%",
}


def transcripts(page):
    """Each line of the shell, and what the page shows of its output: below it, or from its section's next block."""
    text = page.read_text(encoding="utf-8").replace("\\\n", "")
    for block, after in pairwise([*_BLOCK.finditer(text), None]):
        if block[1] == "console":
            yield from (entry.partition("\n")[::2] for entry in re.split(r"(?m)^\$ ", block[2])[1:])
        elif block[1] == "sh":
            *lines, last = block[2].splitlines()
            shown = after and after[1] == "text" and not lines and "\n#" not in text[block.end() : after.start()]
            yield from [*((line, "") for line in lines), (last, f"...{after[2]}" if shown else "")]


def commands():
    for page in PAGES:
        for line, shown in transcripts(page):
            for command in line.split(" && "):
                if found := re.match(r"(?:\w+=\S+ )*(?:python -m (?=experiments|preprocess)|(?=hms ))(.*)", command):
                    yield pytest.param(shlex.split(found[1], comments=True), shown, id=f"{page.stem}: {found[1][:50]}")


def is_short(words):
    """It needs no outside data and no earlier command, and ends by itself."""
    needs_nothing = words[0] == "hms" or " ".join(words).startswith("experiments.evaluate bundled --dataset examples/")
    return needs_nothing and not any(re.search("^serve|^runs/", word) for word in words)


def call(words):
    import_module(_MODULES.get(words[0], words[0])).main(words[1:])


@pytest.mark.parametrize(("words", "shown"), [one for one in commands() if is_short(one.values[0])])
def test_a_short_command_prints_what_it_should(words, shown, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    call(words)
    printed = capsys.readouterr()
    if shown:  # `...` stands for any text
        outputs = (printed.out, printed.out + printed.err)
        assert any(doctest.OutputChecker().check_output(shown, one, doctest.ELLIPSIS) for one in outputs), printed
    else:
        patterns = [pattern for command, pattern in PARTICULARS.items() if re.match(command, " ".join(words))]
        assert patterns, "show this command's output on its page, or add it to PARTICULARS"
        assert re.search(patterns[0], printed.out + printed.err), printed
    if "--out" in words:
        assert (tmp_path / words[words.index("--out") + 1]).stat().st_size


class Parsed(BaseException):
    pass


@pytest.mark.parametrize(("words", "shown"), [one for one in commands() if not is_short(one.values[0])])
def test_a_long_command_has_real_flags(words, shown, monkeypatch):
    def stopping(parse):
        def parse_and_stop(*given):
            parse(*given)
            raise Parsed

        return parse_and_stop

    # The study passes on the flags that it does not know.
    for name in ["parse_known_args"] if words[0] == "experiments.study" else ["parse_args", "parse_intermixed_args"]:
        monkeypatch.setattr(argparse.ArgumentParser, name, stopping(getattr(argparse.ArgumentParser, name)))
    with pytest.raises(Parsed):
        call(words)


def test_the_python_snippet_runs(capsys):
    (code,) = [text for kind, text in _BLOCK.findall((ROOT / "docs/solver.md").read_text()) if kind == "python"]
    exec(code, {})  # noqa: S102
    assert capsys.readouterr().out.split()[1] == "15"


@pytest.mark.parametrize("page", [page for page in PAGES if b">>> " in page.read_bytes()], ids=lambda page: page.stem)
def test_a_python_session_gives_what_it_shows(page):
    code = "\n".join(text for kind, text in _BLOCK.findall(page.read_text(encoding="utf-8")) if kind == "python")
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(code, {}, page.name, None, 0))
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", _BLOCK.sub("", page.read_text())):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]
