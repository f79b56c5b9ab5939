"""The production Stanza pipeline, on tiny models that are trained here."""

import json
import shutil

import pytest

from hms_dgl.errors import ParserError
from hms_dgl.parsers.choice import find_parser
from hms_dgl.parsers.conllu_parser import to_conllu
from hms_dgl.parsers.trees import ROOT, Tree
from preprocess.corpora.dataset import Dataset
from preprocess.job import choose_parser
from preprocess.options import DataOptions

stanza = pytest.importorskip("stanza")

CLAUSE = ("Ann", "has", "3", "figs", ".")
TREE = Tree((1, ROOT, 3, 1, 1), ("nsubj", "root", "nummod", "obj", "punct"), ("PROPN", "VERB", "NUM", "NOUN", "PUNCT"))


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    from stanza.models import lemmatizer, parser, tagger

    folder = tmp_path_factory.mktemp("stanza")
    treebank = folder / "train.conllu"
    rows = [line.split("\t") for line in to_conllu([(CLAUSE, TREE)] * 8).splitlines()]
    treebank.write_text("".join("\t".join([*row[:2], *row[1:2], *row[3:4] * 2, *row[5:]]) + "\n" for row in rows))
    shared = f"--train_file {treebank} --eval_file {treebank} --shorthand en_tiny --save_name tiny.pt"
    network = (
        "--no_pretrain --no_char --hidden_dim 32 --deep_biaff_hidden_dim 16 --num_layers 1 --dropout 0 "
        "--word_dropout 0 --optim adam --max_steps 60 --eval_interval 60 --lr 0.01 --augment_nopunct 0"
    )
    trainers = {"pos": (tagger, network), "lemma": (lemmatizer, "--dict_only"), "depparse": (parser, network)}
    for name, (trainer, flags) in trainers.items():
        trainer.main(f"{shared} {flags} --save_dir {folder / 'en' / name}".split())
    processors = dict.fromkeys(["tokenize", *trainers], "tiny")
    english = {name: {"tiny": {}} for name in processors} | {
        "lang_name": "English",
        "packages": {"default": processors},
    }
    (folder / "resources.json").write_text(json.dumps({"en": english, "zh-hans": english}))
    return folder


def test_stanza_parses_our_words(models):
    trees = find_parser(f"stanza:{models}", "en").parse([CLAUSE, ("Why", "1 1/2", ".", "Go", "?"), ("7",)])
    assert trees[0] == TREE
    assert [(len(tree.heads), tree.heads.count(ROOT)) for tree in trees] == [(5, 1), (5, 1), (1, 1)]


def test_auto_prefers_stanza(models, monkeypatch):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(models))
    assert find_parser("auto", "en").name == "stanza"
    assert find_parser("auto", "zh").name != "stanza"


def test_with_no_network_auto_tries_once_and_stanza_fails(tmp_path, capsys):
    dataset = Dataset("en", [], [])
    for _ in range(2):
        assert choose_parser(dataset, DataOptions(tmp_path)).name != "stanza"
    assert capsys.readouterr().err.count("cannot be downloaded") == 1
    with pytest.raises(ParserError, match="cannot be downloaded"):
        choose_parser(dataset, DataOptions(tmp_path, parser="stanza"))


def test_an_interrupted_download_is_one_clear_error_and_is_repaired(models, tmp_path, monkeypatch):
    folder = shutil.copytree(models, tmp_path / "models")
    listed = json.loads((folder / "resources.json").read_text())
    listed["en"]["pos"]["tiny"]["dependencies"] = [{"model": "forward_charlm", "package": "tiny"}]
    (folder / "resources.json").write_text(json.dumps(listed))
    dataset, options = Dataset("en", [], []), DataOptions(tmp_path, parser=f"stanza:{folder}")

    def interrupted(*_, **__):
        raise type("ReadError", (Exception,), {})("peer closed the connection")

    monkeypatch.setenv("STANZA_RESOURCES_URL", tmp_path.as_uri())
    monkeypatch.setenv("STANZA_RESOURCES_VERSION", "0")
    (tmp_path / "resources_0.json").touch()
    monkeypatch.setattr("stanza.download", interrupted)
    with pytest.raises(ParserError, match="peer closed the connection"):
        choose_parser(dataset, options)
    monkeypatch.setattr(
        "stanza.download", lambda *_, **__: shutil.copytree(folder / "en/pos", folder / "en/forward_charlm")
    )
    assert choose_parser(dataset, options).name == "stanza"


def test_only_a_data_set_is_parsed_on_a_gpu(models, tmp_path, monkeypatch):
    folder, asked = shutil.copytree(models, tmp_path / "models"), []
    pipeline = stanza.Pipeline

    def noting(*words, use_gpu, **options):
        asked.append(use_gpu)
        return pipeline(*words, use_gpu=False, **options)

    monkeypatch.setattr(stanza, "Pipeline", noting)
    find_parser(f"stanza:{folder}", "en").parse([CLAUSE])
    choose_parser(Dataset("en", [], []), DataOptions(tmp_path, parser=f"stanza:{folder}")).parse([CLAUSE])
    assert asked == [False, True]
