"""The README and the docs: short commands run, long ones have real flags, and links lead somewhere."""

import argparse
import re
import shlex
import shutil
from importlib import import_module

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
_MODULES = {"hms": "hms_dgl.commands.main", "preprocess": "preprocess.__main__"}
_MODULES["experiments.report"] = "experiments.report.__main__"


def commands():
    for page in PAGES:
        blocks = [text for kind, text in _BLOCK.findall(page.read_text()) if kind in ("sh", "console")]
        for line in "".join(blocks).replace("\\\n", "").splitlines():
            for command in line.removeprefix("$ ").split(" && "):
                if found := re.match(r"(?:\w+=\S+ )*(?:python -m (?=experiments|preprocess)|(?=hms ))(.*)", command):
                    yield pytest.param(shlex.split(found[1], comments=True), id=f"{page.stem}: {found[1][:50]}")


def is_short(words):
    """It needs no outside data and no earlier command, and ends by itself."""
    needs_nothing = words[0] == "hms" or words[:2] == ["experiments.evaluate", "bundled"]
    return needs_nothing and not any(re.search("^serve|^runs/|math23k", word) for word in words)


def call(words):
    import_module(_MODULES.get(words[0], words[0])).main(words[1:])


@pytest.mark.parametrize("words", [one for one in commands() if is_short(one.values[0])])
def test_a_short_command_runs(words, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    call(words)
    assert capsys.readouterr().out


class Parsed(BaseException):
    pass


@pytest.mark.parametrize("words", [one for one in commands() if not is_short(one.values[0])])
def test_a_long_command_has_real_flags(words, monkeypatch):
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", _BLOCK.sub("", page.read_text())):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]
