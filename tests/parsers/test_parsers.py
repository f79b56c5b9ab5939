import pytest
from hypothesis import given
from hypothesis import strategies as st

from hms_dgl.errors import ParserError
from hms_dgl.parsers.choice import find_parser
from hms_dgl.parsers.conllu_parser import to_conllu
from hms_dgl.parsers.trees import ROOT, Tree

CLAUSE = ("Zoë", "has", "1 1/2", "figs", ".")
TREE = Tree((1, ROOT, 3, 1, 1), ("nsubj", "root", "nummod", "obj", "punct"), ("PROPN", "VERB", "NUM", "NOUN", "PUNCT"))


@given(st.lists(st.integers(-2, 9), min_size=1, max_size=8))
def test_any_heads_are_repaired_into_one_tree(heads):
    tree = Tree(tuple(heads), (), ()).repaired()
    assert tree.heads.count(ROOT) == 1
    heights = tree.heights()
    assert all(head == ROOT or heights[head] > heights[word] for word, head in enumerate(tree.heads))
    assert tree.repaired() == tree


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"\n\n# sent_id = 1\n1-2\tZoëhas\t_\t_\t_\t_\t_\t_\t_\t_\n{text.rstrip()}".encode(),
    ],
)
def test_conllu_as_people_save_it(tmp_path, saved):
    path = tmp_path / "parses.conllu"
    path.write_bytes(saved(to_conllu([(CLAUSE, TREE)])))
    assert find_parser(str(path), "en").parse([CLAUSE, CLAUSE]) == [TREE, TREE]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"just words", "not CoNLL-U"),
        (b"", "no sentence with the words"),
        (b"1\tfigs\t_\t_\t_\t_\t_\t_\t_\t_", "has no head"),
    ],
)
def test_a_bad_conllu_file_names_the_cause(tmp_path, content, cause):
    (tmp_path / "parses.conllu").write_bytes(content)
    with pytest.raises(ParserError, match=cause):
        find_parser(str(tmp_path / "parses.conllu"), "en").parse([CLAUSE])


def test_spacy_keeps_our_words_and_clauses(tmp_path):
    spacy = pytest.importorskip("spacy")
    spacy.util.fix_random_seed(0)
    pipeline = spacy.blank("en")
    pipeline.add_pipe("parser", config={"min_action_freq": 1})
    gold = {"heads": [1, 1, 3, 1, 1], "deps": ["nsubj", "ROOT", "nummod", "obj", "punct"]}
    example = spacy.training.Example.from_dict(spacy.tokens.Doc(pipeline.vocab, words=list(CLAUSE)), gold)
    optimiser = pipeline.initialize(lambda: [example])
    for _ in range(30):
        pipeline.update([example], sgd=optimiser)
    pipeline.to_disk(tmp_path)
    learned, doubled = find_parser(f"spacy:{tmp_path}", "en").parse([CLAUSE, CLAUSE * 2])
    assert (learned.heads, learned.relations) == (TREE.heads, TREE.relations)
    assert (len(doubled.heads), doubled.relations.count("root")) == (10, 1)
    with pytest.raises(ParserError, match="is for en"):
        find_parser(f"spacy:{tmp_path}", "zh")


@pytest.mark.parametrize("choice", ["stanza", "spacy:absent_model", "absent.conllu", "corenlp"])
def test_a_parser_asked_for_by_name_never_falls_back(choice):
    with pytest.raises(ParserError, match=f"(?i){choice.split(':')[-1]}"):
        find_parser(choice, "en")


def test_auto_ends_at_none(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda _: None)
    assert find_parser("auto", "en").parse([CLAUSE])[0].heads == (ROOT, 0, 0, 0, 0)
