from dataclasses import replace

import numpy as np
import pytest

from hms_dgl.errors import SettingError
from hms_dgl.parsers.trees import NoParser
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.records import read_json_lines
from preprocess import cache
from preprocess.__main__ import main
from preprocess.datasets import SAMPLE_FOLDER
from preprocess.splits import cross_validation
from preprocess.word2vec import word_vectors

RECORDS = read_json_lines(SAMPLE_FOLDER / "problems.jsonl")[:30]


class Counting(NoParser):
    calls = 0

    def _parse(self, clauses):
        self.calls += 1
        return super()._parse(clauses)


def contents(corpus):
    graphs = corpus.graphs
    columns = {name: column.tolist() for name, column in graphs.words.items()}
    return corpus.examples, list(graphs.strings), columns, graphs.clause_words.counts.tolist()


def test_the_cache_gives_back_what_was_built_and_knows_when_it_is_stale(tmp_path, monkeypatch):
    parser = Counting()

    def parses(records=RECORDS):
        before, corpus = parser.calls, cache.cached_corpus(tmp_path, records, "en", parser, 1)
        assert contents(corpus) == contents(Corpus.build(records, "en", NoParser()))
        return parser.calls > before

    assert parses()
    assert not parses()
    parser.version = "2"
    assert parses()
    monkeypatch.setattr(cache, "code_digest", lambda _: "edited code")
    assert parses()
    assert parses([replace(RECORDS[0], equation="1+1"), *RECORDS[1:]])
    assert len(list(tmp_path.glob("*.dgl"))) == 1


@pytest.mark.parametrize("suffix", ["dgl", "jsonl"])
@pytest.mark.parametrize("damage", [lambda data: data[:40], lambda data: data[:-5] + bytes([data[-5] ^ 1]) + data[-4:]])
def test_a_damaged_shard_is_rebuilt(tmp_path, capsys, suffix, damage):
    sound = cache.cached_corpus(tmp_path, RECORDS, "en", NoParser(), 1)
    (path,) = tmp_path.glob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    assert contents(cache.cached_corpus(tmp_path, RECORDS, "en", NoParser(), 1)) == contents(sound)
    assert "will be rebuilt" in capsys.readouterr().err


def test_a_read_only_cache_is_read_and_left_alone(tmp_path, monkeypatch):
    built = cache.cached_corpus(tmp_path, RECORDS, "en", NoParser(), 1)
    (tmp_path / ".lock").unlink(missing_ok=True)
    monkeypatch.setattr("os.access", lambda *_: False)  # root may write whatever the permissions say
    assert contents(cache.cached_corpus(tmp_path, RECORDS, "en", NoParser(), 1)) == contents(built)
    assert not (tmp_path / ".lock").exists()


def test_several_processes_build_the_same_corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SHARD_SIZE", 8)
    corpus = cache.cached_corpus(tmp_path, RECORDS, "en", NoParser(), 2)
    assert contents(corpus) == contents(Corpus.build(RECORDS, "en", NoParser()))


def test_word2vec_sees_only_its_split_and_survives_damage(sample, tmp_path):
    training = sample.select(np.arange(40))
    vectors = word_vectors(training, 8, tmp_path)
    assert "NUM" in vectors
    assert set(vectors) <= {word for problem in range(40) for word in training.graphs.masked_words(problem)}
    next(tmp_path.rglob("*.safetensors")).write_bytes(b"damaged")
    np.testing.assert_equal(word_vectors(training, 8, tmp_path), vectors)


def test_word2vec_tells_the_words_of_a_small_split_apart(sample, tmp_path):
    vectors = np.stack(list(word_vectors(sample, 128, tmp_path).values()))
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert np.median(directions @ directions.T) < 0.8


def test_folds_do_not_overlap():
    folds = cross_validation(53, 5)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(53))
    for fold in folds:
        assert sorted([*fold.train, *fold.validation, *fold.test]) == list(range(53))
    with pytest.raises(SettingError, match="--folds 1"):
        cross_validation(53, 1)


def test_the_command_prints_statistics_and_exports_parses(tmp_path, capsys):
    main(["--dataset", "sample"])
    output = capsys.readouterr().out
    assert "clauses per problem" in output
    assert "288 train, 32 validation, 80 test" in output
    path = tmp_path / "sample.conllu"
    main(["--dataset", "sample", "--export-conllu", str(path)])
    assert sorted(path.read_text().split("\n\n")) == sorted((SAMPLE_FOLDER / "parses.conllu").read_text().split("\n\n"))
    with pytest.raises(FileExistsError):
        main(["--dataset", "sample", "--export-conllu", str(path)])
