"""The encoders that docs/extending.md shows."""

import json
import re

import pytest

from experiments import run
from hms_dgl import Solver
from tests.support import ROOT

CODE = re.findall(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def train(tmp_path, monkeypatch):
    for name, code in zip(("pooling", "comparing"), CODE, strict=True):
        (tmp_path / f"{name}.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)

    def losses(model, folder, *settings):
        words = ["--dataset", "sample", "--model", model, "--preset", "study", "--threads", "1"]
        words += [word for setting in ("hidden=32", "warmup_steps=0", *settings) for word in ("--set", setting)]
        run.main([*words, "--out", str(tmp_path / folder)])
        return [epoch["loss"] for epoch in json.loads((tmp_path / folder / "training.json").read_text())["history"]]

    return losses


@pytest.mark.parametrize("model", ["pooling:Pooling", "comparing:Comparing"])
def test_an_encoder_of_the_docs_learns_and_solves(model, train, tmp_path):
    losses = train(model, "run", "epochs=6")
    assert losses[-1] < 0.7 * losses[0]
    solver = Solver.load(tmp_path / "run", parser="none", trust=model)
    assert solver.solve("Jo has 8 figs and eats 3. How many are left?").expression


def test_an_encoder_s_own_setting_weighs_its_own_loss(train):
    (light,), (heavy,) = (train("comparing:Comparing", weight, "epochs=1", f"order_loss={weight}") for weight in "09")
    assert heavy > light + 3
