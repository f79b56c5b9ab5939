import numpy as np
import pytest

from hms_dgl.errors import DataError
from hms_dgl.problems.records import Record
from preprocess import datasets, twins
from preprocess.corpora.dataset import Dataset
from preprocess.generator.stories import generate
from preprocess.job import load_data
from preprocess.options import DataOptions

HENS = "Seven red hens sit in Jo's barn, and 2 leave. How many stay?"
BOATS = "A harbour has 9 boats, and 4 sail off. How many remain?"
COWS = "A field has 12 cows and 5 goats. How many animals is that?"
PENS = "Ravi buys 3 boxes with 8 pens in each. What is the total?"


def records(*texts):
    return [Record(str(number), text, "9-2", "7") for number, text in enumerate(texts)]


@pytest.fixture
def mixed(tmp_path, monkeypatch):
    sets = {
        "one": Dataset.of_splits("en", records(COWS, BOATS.replace("9", "70")), records(HENS.lower())),
        "two": Dataset.of_splits("en", records(PENS, HENS.replace("2", "five")), records(BOATS)),
        "bank": Dataset.of_splits("en", test=records(HENS)),
        "chinese": Dataset.of_splits("zh", records("3加4是几？")),
    }
    for name, dataset in sets.items():
        monkeypatch.setitem(datasets.DATASETS, name, lambda _, dataset=dataset: dataset)

    def load(declared):
        (tmp_path / "mix.toml").write_text(declared)
        return load_data(str(tmp_path / "mix.toml"), DataOptions(tmp_path / "cache", parser="none"))

    return load


def test_a_mix_has_weights_and_sources_and_no_twin_of_what_is_held_out(mixed, capsys):
    for weight in (2.5, 0.5):
        data = mixed(f'sources = {{one = 1, two = {weight}}}\nunseen = {{bank = ["test"]}}')
        found = [(example.text, example.source, example.weight) for example in data.corpus.examples]
        assert found == [(COWS, "one", 1), (PENS, "two", weight), (BOATS, "two", weight)]
        assert [split.tolist() for split in vars(data.folds[0]).values()] == [[0, 1], [2], []]
    said = capsys.readouterr().err
    assert said.count("Mixing") == said.count("Left out 3 twins") == 1


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ("sources = {one = 0}", "sources.one"),
        ("sources = [", "not a mix"),
        ("sources = {one = 1, chinese = 1}", "one language"),
        ("sources = {english-mix = 1}", "list its sources"),
    ],
)
def test_a_wrong_mix_names_the_cause(mixed, declared, cause):
    with pytest.raises(DataError, match=cause):
        mixed(declared)


def test_chinese_twins_are_found_whatever_their_numbers_and_punctuation():
    ours = ["果园里有梨树120棵,比苹果树少三棵.苹果树有多少棵?", "一辆汽车每小时行60千米，4小时行多少千米？"]
    assert twins.have_twins(ours, ["果园里有梨树85棵，比苹果树少7棵。苹果树有多少棵？"]).tolist() == [True, False]


def test_the_fast_search_finds_what_comparing_every_pair_finds():
    texts = [record.text for record in generate(600)]
    vectors = twins._vectors(texts + [text.rpartition(" ")[0].partition(" ")[2] for text in texts[::2]])
    for likeness in (0.6, 0.8, 0.9):
        wanted = np.argwhere((vectors[:600] @ vectors[600:].T).toarray() >= likeness)
        assert sorted(twins._alike(vectors[:600], vectors[600:], likeness).T.tolist()) == wanted.tolist() != []
