"""ONNX Runtime and torch give the same answers, and graphs serve only the model that they were made for."""

import json
import shutil
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest

from experiments import bundle
from experiments.recipes.presets import resolve
from hms_dgl import Solver
from hms_dgl.errors import StorageError
from hms_dgl.models import exporting
from hms_dgl.models.ensemble import Ensemble
from hms_dgl.models.saving import load_model, save_model
from hms_dgl.models.serving import TorchNetwork
from hms_dgl.networks.exported import ExportedHms
from hms_dgl.networks.graphs import FILE_NAME
from hms_dgl.networks.opening import open_model
from hms_dgl.networks.stored import Origin
from hms_dgl.parsers.trees import NoParser
from hms_dgl.solving.confidence import FILE_NAME as CALIBRATION
from hms_dgl.solving.defaults import BUNDLED
from tests.support import FAST, Chains, tiny_model

ORIGIN = Origin("hms", "en", "none", "1")
SMALL = {"hidden": 16, "embedding": 8, "min_word_count": 1, "min_constant_count": 1, "max_symbols": 7}
CHINESE = ["小雨有8个苹果，吃了3个，还剩多少个？", "一本书120页，第一天看了1/4，第二天看了30%，还剩多少页？"]


def preset(name):
    return resolve("hms", name, {})[0].model_dump() | SMALL


def assert_same_beams(ours, theirs):
    for beam, expected in zip(ours, theirs, strict=True):
        assert {one.template: one.score for one in beam} == pytest.approx(
            {one.template: one.score for one in expected}, abs=1e-4
        )
        assert [one.value for one in beam[:1]] == [one.value for one in expected[:1]]


@pytest.mark.parametrize(
    ("settings", "members"),
    [
        (preset("paper"), 1),
        (preset("bundled"), 2),
        (FAST | SMALL, 1),
        (FAST | SMALL | {"hierarchy": False}, 1),
        (FAST | SMALL | {"dependency": False, "pointer": False}, 1),
    ],
    ids=["paper", "bundled", "fast", "no-hierarchy", "no-dependency-or-pointer"],
)
def test_an_exported_model_searches_and_looks_as_torch_does(varied, tmp_path, settings, members):
    corpus = varied.with_implied(settings.get("implied", "").split())
    model = Ensemble.of([tiny_model(corpus, seed, **settings) for seed in range(members)])
    save_model(tmp_path, model, ORIGIN)
    exported, served = open_model(tmp_path)[0], model.served()
    assert isinstance(exported, ExportedHms)
    assert (exported.operators, exported.implied) == (served.operators, served.implied)
    assert_same_beams(exported.beams(corpus), served.beams(corpus))
    for place in range(8, len(corpus)):
        problem, template = corpus.select(np.array([place])), corpus.examples[place].template
        assert_same_beams(exported.beams(problem), served.beams(problem))
        for glance, expected in zip(*(one.glances(problem, template) for one in (exported, served)), strict=True):
            for name, weights in asdict(expected).items():
                assert getattr(glance, name) == pytest.approx(weights, abs=1e-5)


@pytest.mark.parametrize("parser", [NoParser(), Chains()], ids=["unparsed", "deep-trees"])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_bundled_models_solve_alike_on_both_runtimes(sample, tmp_path, monkeypatch, language, parser):
    monkeypatch.setattr("hms_dgl.parsers.choice.NoParser", lambda: parser)
    shutil.copytree(BUNDLED / language, tmp_path / "torch", ignore=shutil.ignore_patterns(FILE_NAME))
    networks = [open_model(folder)[0] for folder in (BUNDLED / language, tmp_path / "torch")]
    assert list(map(type, networks)) == [ExportedHms, TorchNetwork]
    texts = CHINESE if language == "zh" else [example.text for example in sample.examples[:60]]
    ours, theirs = (Solver.load(model, parser="none").solve_many(texts) for model in (language, tmp_path / "torch"))
    assert all(one.expression for one in ours)
    assert [(one.expression, one.status) for one in ours] == [(one.expression, one.status) for one in theirs]
    assert [one.confidence for one in ours] == pytest.approx([one.confidence for one in theirs], abs=0.0011)
    if language == "en":
        parsed = sample.select(np.arange(60)).with_implied(networks[0].implied)
        assert_same_beams(*(network.beams(parsed) for network in networks))


def test_solving_and_explaining_import_neither_torch_nor_dgl():
    texts = ["Jo has 8 figs and eats 3. How many are left?", CHINESE[0]]
    code = (
        "import sys, hms_dgl, hms_dgl.web.app, hms_dgl.commands.check, hms_dgl.commands.solve\n"
        f"for one in hms_dgl.Solver.load(parser='none').solve_many({texts!a}): assert one.explain().nodes\n"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert loaded & {"onnxruntime", "onnx", "torch", "dgl"} == {"onnxruntime"}


@pytest.fixture
def saved(varied, tmp_path):
    save_model(tmp_path / "run", tiny_model(varied, **SMALL), ORIGIN)
    return tmp_path / "run"


def test_a_bundle_keeps_its_weights_once_and_in_half_precision(varied, saved, tmp_path):
    shutil.copy(BUNDLED / "en" / CALIBRATION, saved)
    bundle.main([str(saved), "--out", str(tmp_path / "bundle")])
    exported = open_model(tmp_path / "bundle")[0]
    assert isinstance(exported, ExportedHms)
    assert (tmp_path / "bundle" / FILE_NAME).read_bytes() == (saved / FILE_NAME).read_bytes()
    assert_same_beams(exported.beams(varied), load_model(tmp_path / "bundle")[0].served().beams(varied))


def test_graphs_do_not_serve_other_settings(saved):
    content = json.loads((saved / "model.json").read_text())
    content["description"]["settings"]["leak"] = 0.5
    (saved / "model.json").write_text(json.dumps(content))
    assert isinstance(open_model(saved)[0], TorchNetwork)


def test_a_model_that_cannot_be_exported_leaves_no_graphs(varied, saved):
    save_model(saved, tiny_model(varied, name="gts"), Origin("gts", "en", "none", "1"))
    assert not (saved / FILE_NAME).exists()
    assert isinstance(open_model(saved)[0], TorchNetwork)


def test_a_failed_export_keeps_the_model(varied, saved, monkeypatch, capsys):
    monkeypatch.setattr(exporting, "OPSET", 1)
    save_model(saved, tiny_model(varied, seed=1, **SMALL), ORIGIN)
    assert "will solve through torch" in capsys.readouterr().err
    assert isinstance(open_model(saved)[0], TorchNetwork)


def test_damaged_graphs_are_named(saved):
    (saved / FILE_NAME).write_bytes((saved / FILE_NAME).read_bytes()[:-99])
    with pytest.raises(StorageError, match=f"{FILE_NAME} is damaged"):
        open_model(saved)
