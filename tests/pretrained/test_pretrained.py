"""The pretrained word level, on tiny encoders that are made here."""

import json
import shutil
import string

import numpy as np
import pytest
import torch

from experiments import evaluate, run
from experiments.training.optimiser import Optimiser
from experiments.training.settings import TrainingSettings
from experiments.word_problems.task import new_model
from hms_dgl.errors import SettingError, StorageError
from hms_dgl.models.ensemble import Ensemble
from hms_dgl.models.saving import load_model, save_model
from hms_dgl.networks.hms_settings import HmsSettings
from hms_dgl.networks.stored import Origin
from hms_dgl.pretrained.frozen import FrozenLayers
from hms_dgl.pretrained.meanings import meanings_of
from hms_dgl.pretrained.reader import PretrainedReader
from hms_dgl.solving import confidence
from tests.support import TINY_RUN, batch_of, tiny_model, unparsed

transformers = pytest.importorskip("transformers")

LETTERS = string.ascii_lowercase + string.digits + string.punctuation
PIECES = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", "add", *LETTERS, *(f"##{letter}" for letter in LETTERS)]


def make_encoder(folder, family="bert", seed=0):
    torch.manual_seed(seed)
    sizes = {"hidden_size": 16, "intermediate_size": 24, "num_hidden_layers": 3, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=len(PIECES), max_position_embeddings=40, pad_token_id=1, initializer_range=0.3, **sizes
    )
    network = transformers.AutoModel.from_config(config).eval()
    for weight in network.parameters():
        weight.data += 0.1 * torch.randn_like(weight)  # no bias is left at zero
    network.save_pretrained(folder)
    transformers.BertTokenizer(vocab={piece: row for row, piece in enumerate(PIECES)}).save_pretrained(folder)
    return network


@pytest.fixture
def folder(tmp_path):
    make_encoder(tmp_path / "encoder")
    return tmp_path / "encoder"


@pytest.mark.parametrize("family", ["bert", "roberta"])
@pytest.mark.parametrize(("frozen", "tuned"), [(2, 0), (1, 2), (0, 1)])
def test_a_word_is_the_mean_of_the_librarys_pieces(tmp_path, family, frozen, tuned):
    network, corpus = make_encoder(tmp_path, family), unparsed([("add 12 to figs", "12"), ("add 7", "7")])
    reader = PretrainedReader(HmsSettings(pretrained=str(tmp_path), frozen_layers=frozen, tuned_layers=tuned)).eval()
    expected = []
    for words in (["add", "1 ##2", "t ##o", "f ##i ##g ##s"], ["add", "7"]):
        rows = [PIECES.index(piece) for piece in f"[CLS] {' '.join(words)} [SEP]".split()]
        states = network(torch.tensor([rows]), output_hidden_states=True).hidden_states[frozen + tuned][0, 1:-1]
        expected += [part.mean(0) for part in states.split([len(word.split()) for word in words])]
    torch.testing.assert_close(
        reader.word_states(reader.pieces(corpus.graphs)), torch.stack(expected), atol=5e-3, rtol=0
    )


def test_the_end_of_a_long_text_is_read(folder):
    corpus = unparsed([("figs " * 30 + f"add 3 {ending}", "3") for ending in "ab"])
    reader = tiny_model(corpus, pretrained=str(folder), frozen_layers=2).pretrained
    one, other = reader.word_states(reader.pieces(corpus.graphs)).chunk(2)
    assert len(one) == 33
    assert not torch.allclose(one[-3], other[-3], atol=1e-2)


def test_the_cache_changes_no_result_and_is_rebuilt_if_damaged(varied, folder, tmp_path):
    model = tiny_model(varied, pretrained=str(folder), frozen_layers=1, tuned_layers=1)
    uncached, part = model(batch_of(model, varied)), varied.select(np.arange(1, len(varied), 2))
    model.precompute(part, tmp_path)
    (shard,) = tmp_path.rglob("*.npy")
    shard.write_bytes(shard.read_bytes()[:-999] + bytes(999))
    model.precompute(part, tmp_path)
    assert not batch_of(model, part).pieces.uncached
    assert batch_of(model, varied).pieces.uncached
    torch.testing.assert_close(model(batch_of(model, varied)), uncached, atol=1e-2, rtol=0)


def test_members_of_an_ensemble_share_the_frozen_layers_work(varied, folder, monkeypatch):
    first, second = (tiny_model(varied, pretrained=str(folder), frozen_layers=1, tuned_layers=1) for _ in range(2))
    expected = (first(batch_of(first, varied)) + second(batch_of(second, varied))) / 2
    monkeypatch.delattr(second.pretrained.frozen, "_layers")
    ensemble = Ensemble([first, second])
    torch.testing.assert_close(ensemble(batch_of(ensemble, varied)), expected)


def test_members_hold_one_copy_of_the_frozen_layers_and_their_own_tuned_ones(varied, folder, tmp_path):
    settings = tiny_model(varied, pretrained=str(folder), frozen_layers=1, tuned_layers=1).settings
    new = new_model("hms", settings, varied, 0, tmp_path, members=2)
    save_model(tmp_path / "model", new, Origin("hms", "en", "none", ""))
    for ensemble in (new, load_model(tmp_path / "model")[0], new.extended(settings, varied)):
        first, second = (member.pretrained for member in ensemble.members)
        assert first.frozen is second.frozen
        assert first.tuned[0].expand.weight.data_ptr() != second.tuned[0].expand.weight.data_ptr()


def test_tuned_layers_train_at_their_own_rate(varied, folder):
    model = tiny_model(varied, pretrained=str(folder), frozen_layers=1, tuned_layers=1)
    weight = model.pretrained.tuned[0].expand.weight
    before = weight.clone()
    model(batch_of(model, varied)).sum().backward()
    Optimiser(model, TrainingSettings(optimiser="muon", pretrained_rate=1e-4), 1).update(0)
    assert (weight - before).abs().max().item() == pytest.approx(1e-4, rel=0.01)


def test_a_run_saves_a_model_that_knows_its_encoder(folder, tmp_path):
    settings = ["--set", f"pretrained={folder}", "--set", "frozen_layers=1", "--set", "tuned_layers=1"]
    run.main([*TINY_RUN, *settings, "--out", str(tmp_path / "run")])
    assert json.loads((tmp_path / "run/metrics.json").read_text())["test"]["count"] == 80
    with pytest.raises(StorageError, match="holds a run with tuned_layers 1, not 0"):
        run.main([*TINY_RUN, *settings[:-2], "--out", str(tmp_path / "run")])
    make_encoder(folder, seed=1)
    with pytest.raises(StorageError, match="no longer has the weights"):
        load_model(tmp_path / "run")


def test_folds_are_scored_from_the_cache(folder, tmp_path, monkeypatch):
    command = [*TINY_RUN, "--set", f"pretrained={folder}", "--folds", "2", "--out", str(tmp_path / "run")]
    run.main([*command, "--no-test"])
    monkeypatch.delattr(FrozenLayers, "compute")
    run.main(command)
    assert json.loads((tmp_path / "run/metrics.json").read_text())["test"]["count"] == 400
    evaluate.main([str(tmp_path / "run"), "--dataset", "sample"])
    again = (tmp_path / "run/on-sample-test/predictions.jsonl").read_text()
    assert again == (tmp_path / "run/predictions.jsonl").read_text()


def test_one_split_is_calibrated_and_scored_from_the_cache_and_does_not_refill_it(folder, tmp_path, monkeypatch):
    out, cache = tmp_path / "run", tmp_path / "cache"
    command = [*TINY_RUN, "--set", f"pretrained={folder}", "--cache-dir", str(cache), "--out", str(out)]
    run.main([*command, "--no-test"])
    (out / confidence.FILE_NAME).unlink()
    with monkeypatch.context() as patch:
        patch.delattr(FrozenLayers, "compute")
        run.main([*command, "--no-test"])
    assert (out / confidence.FILE_NAME).exists()
    shutil.rmtree(cache / "pretrained")
    run.main(command)
    assert json.loads((out / "metrics.json").read_text())["test"]["count"] == 80
    assert not (cache / "pretrained").exists()


def test_an_unusable_encoder_says_why(varied, folder):
    with pytest.raises(SettingError, match="has 3"):
        tiny_model(varied, pretrained=str(folder), tuned_layers=2)
    for file in folder.glob("token*"):
        file.unlink()
    with pytest.raises(SettingError, match="cannot be loaded"):
        tiny_model(varied, pretrained=str(folder))
    transformers.GPT2Config().save_pretrained(folder)
    with pytest.raises(SettingError, match="is a gpt2"):
        tiny_model(varied, pretrained=str(folder))


def test_meanings_stay_fixed_serve_unseen_words_and_end_in_the_one_table(varied, folder):
    meanings = meanings_of(["figs", "zebra"], str(folder), "en", 12)
    assert set(meanings) == {"figs", "zebra", "add"}
    model = tiny_model(varied, embedding=12, word_dropout=0.2).with_meanings(meanings).eval()
    layer, row = model.encoder.word_level.embedding, model.vocabulary.features.index("zebra")
    assert "encoder.word_level.embedding.meanings" not in model.state_dict()
    for _ in ("beside the table", "in it"):
        torch.testing.assert_close(layer.embed(torch.tensor([[row]]))[0], meanings["zebra"])
        layer.absorb_meanings()


def test_a_run_with_meanings_saves_a_model_that_needs_no_encoder(folder, tmp_path):
    run.main([*TINY_RUN, "--set", f"meanings={folder}", "--out", str(tmp_path / "run")])
    shutil.rmtree(folder)
    model, _ = load_model(tmp_path / "run")
    assert model.encoder.word_level.embedding.weight[model.vocabulary.features.index("add")].std() > 0.1
