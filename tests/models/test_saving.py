import errno
import json

import pytest

from hms_dgl.errors import StorageError
from hms_dgl.models.saving import load_model, save_model
from hms_dgl.networks.stored import Origin
from hms_dgl.storage import read_json, replacing, write_json
from tests.support import FAST, batch_of, tiny_model

ORIGIN = Origin("hms", "en", "none", "1")


@pytest.fixture
def saved(varied, tmp_path):
    model = tiny_model(varied, max_symbols=7, plausibility=1, **FAST)
    save_model(tmp_path, model, ORIGIN)
    return model


def test_a_loaded_model_gives_the_same_answers(varied, saved, tmp_path):
    loaded, origin = load_model(tmp_path)
    assert origin == ORIGIN
    assert loaded.predict(batch_of(loaded, varied)) == saved.predict(batch_of(saved, varied))


@pytest.mark.usefixtures("saved")
@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("model.safetensors", lambda content: content[:-1] + bytes([content[-1] ^ 1]), "damaged"),
        ("model.json", lambda content: content[:99], "damaged"),
        ("model.json", lambda content: content.replace(b'"hidden": 16', b'"hidden": 17'), "does not describe"),
        ("model.json", lambda content: content.replace(b'"format_version": ', b'"format_version": 9'), "upgrade"),
        ("model.json", lambda content: content.replace(b'"hms"', b'"theirs:Model"'), "needs the code of"),
    ],
)
def test_an_unsound_model_is_refused(tmp_path, file, change, message):
    (tmp_path / file).write_bytes(change((tmp_path / file).read_bytes()))
    with pytest.raises(StorageError, match=message):
        load_model(tmp_path)


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")

    def fail_halfway():
        with replacing(path) as partial:
            partial.write_text("half")
            raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        fail_halfway()
    assert [entry.read_text() for entry in tmp_path.iterdir()] == ["old"]


def test_a_full_disk_names_the_file(tmp_path):
    with pytest.raises(StorageError, match=r"cannot write .*kept: No space"), replacing(tmp_path / "kept"):
        raise OSError(errno.ENOSPC, "No space left on device")


def test_json_keeps_awkward_text(tmp_path):
    content = {"words": ['"', "\\", "a\n ]", "，", ""], "rows": [{"a": [1e-9, -2]}, [], [[1], None]]}
    write_json(tmp_path / "file", 1, content)
    assert read_json(tmp_path / "file", 1) == json.loads(json.dumps({"format_version": 1, **content}))
