"""When the solver loads a parser, and what it uses it for."""

import json
import shutil
from dataclasses import replace

import pytest

from hms_dgl import Solver
from hms_dgl.parsers.trees import NoParser
from hms_dgl.solving import expert
from hms_dgl.solving.defaults import BUNDLED
from tests.support import Chains

TEXT = "Jo has 8 figs and eats 3 of them. How many figs are left?"


@pytest.fixture
def asked(monkeypatch):
    """The parsers that were looked for. Each is found."""
    names = []

    def find(name, _):
        names.append(name)
        return NoParser() if name == "none" else Chains()

    monkeypatch.setattr(expert, "find_parser", find)
    return names


def model_with(folder, **origin):
    shutil.copytree(BUNDLED / "en", folder / "model")
    content = json.loads((folder / "model" / "model.json").read_text(encoding="utf-8"))
    content["origin"] |= origin
    (folder / "model" / "model.json").write_text(json.dumps(content))
    return folder / "model"


def test_the_bundled_model_loads_a_parser_only_for_an_explanation(asked):
    solution, unparsed = (Solver.load(parser=parser).solve(TEXT) for parser in ("auto", "none"))
    assert solution == unparsed
    assert set(asked) == {"none"}
    shown, flat = solution.explain(), unparsed.explain()
    assert (shown.parser, flat.parser) == ("chains", "none")
    assert [word.head for word in shown.words[:6]] == [None, 0, 0, 1, 2, 3]
    assert [replace(word, head=0) for word in shown.words] == [replace(word, head=0) for word in flat.words]
    assert shown.nodes == flat.nodes


@pytest.mark.parametrize(
    ("parser", "unparsed", "choice", "used"),
    [
        ("spacy", 0, "auto", "spacy"),
        ("conllu", 0, "auto", "stanza"),
        ("spacy", 0.5, "auto", "none"),
        ("none", 0, "auto", "none"),
        ("none", 0, "spacy", "spacy"),
    ],
)
def test_a_model_solves_with_a_parser_if_it_learned_from_one_or_is_told_to(
    asked, tmp_path, parser, unparsed, choice, used
):
    Solver.load(model_with(tmp_path, parser=parser, unparsed=unparsed), parser=choice).solve(TEXT)
    assert asked == [used]
