"""The generator's adapter, its cache, and the released files."""

import json
import os
import subprocess
import sys

import pytest

from hms_dgl.errors import DataError, SettingError
from preprocess.mathematics.job import load_questions
from preprocess.mathematics.modules import EXTRAPOLATIONS, MODULES, checked_modules
from preprocess.mathematics.released import read_pairs
from preprocess.mathematics.selection import Selection
from preprocess.options import DataOptions
from tests.support import write_release

DRAW_ALL = """
import json
from preprocess.mathematics import adapter
from preprocess.mathematics.drawing import Order, draw

drawn = {name: draw(Order(name, "train", 0, 3)) for name in adapter.modules("train")}
print(json.dumps([drawn, list(adapter.modules("interpolate")), list(adapter.modules("extrapolate"))]))
"""


def test_all_56_modules_draw_and_repeat_in_another_process():
    # Python 3.11 only warns of what 3.12 refuses.
    command = [sys.executable, "-W", "error:non-integer arguments to randrange", "-c", DRAW_ALL]
    one, other = (subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12")
    drawn, interpolate, extrapolate = json.loads(one)
    assert one == other
    assert sorted(drawn) == sorted(interpolate) == sorted(MODULES) == checked_modules(["all"])
    assert (len(drawn), sorted(extrapolate)) == (56, sorted(EXTRAPOLATIONS.values()))
    assert {(len(pairs), failures) for pairs, failures in drawn.values()} == {(3, 0)}


def test_generated_questions_are_cached_and_rebuilt_if_damaged(tmp_path, capsys):
    selection, options = Selection(["numbers__place_value"], 50, 5), DataOptions(tmp_path, workers=1)
    first = load_questions(selection, options)
    assert {split: len(own) for split, own in first.splits.items()} == {
        "train": 45,
        "validation": 5,
        "interpolate": 5,
        "extrapolate": 5,
    }
    assert "Generating" in capsys.readouterr().err
    assert load_questions(selection, options).digest == first.digest
    assert not capsys.readouterr().err
    (shard,) = tmp_path.rglob("train-*.json")
    shard.write_text(shard.read_text().replace("units", "tens"))
    assert load_questions(selection, options).digest == first.digest
    assert "Generating" in capsys.readouterr().err


def test_no_test_or_validation_question_trains(tmp_path):
    splits = load_questions(
        Selection(["arithmetic__mixed"], released=write_release(tmp_path)), DataOptions(tmp_path)
    ).splits
    texts = {split: {own.texts[place] for place in range(len(own))} for split, own in splits.items()}
    training = texts.pop("train")
    assert {"What is 1/1?", "What is 60/1?"} <= texts["interpolate"] | texts["extrapolate"]
    assert not training & set().union(*texts.values())
    assert len(training | set().union(*texts.values())) == 64


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", ["Is 1 < 2?\nTrue\n7?\n7\n", "Is 1 < 2? \r\nTrue\r\n\r\n7?\r\n7", "Is 1 < 2?\rTrue\r7?\r7\r\r"]
)
def test_a_released_file_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "module.txt").write_bytes(text.encode(encoding))
    assert list(read_pairs(tmp_path / "module.txt")) == [("Is 1 < 2?", "True"), ("7?", "7")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n", "module.txt is empty"),
        ("1?\n1\n2?\n", "line 3: the answer is empty"),
        ("1 × 2?\n2\n", "line 1: the question has the character '×'"),
        ("1?\nWhat is the units digit of 1234567890?\n0\n", "line 1: the answer has 38 characters"),
    ],
)
def test_a_broken_released_file_names_the_line(tmp_path, text, cause):
    (tmp_path / "module.txt").write_text(text)
    with pytest.raises(DataError, match=cause):
        list(read_pairs(tmp_path / "module.txt"))


def test_a_wrong_module_or_folder_is_named(tmp_path):
    with pytest.raises(SettingError, match="did you mean numbers__place_value"):
        checked_modules(["comparison__pair,place_value"])
    with pytest.raises(DataError, match=r"comparison__pair\.txt is missing"):
        load_questions(Selection(["comparison__pair"], released=tmp_path), DataOptions(tmp_path))
