import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from hms_dgl.errors import DataError
from preprocess.downloads import fetch
from preprocess.options import DataOptions
from preprocess.sources import SOURCES, Source

NAME, CONTENT = "toy/data.json", b"[1, 2, 3]"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The file that a server on loopback offers."""
    path = tmp_path / "served" / NAME
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{NAME}"
        monkeypatch.setitem(SOURCES, NAME, Source(url, hashlib.sha256(CONTENT).hexdigest()))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield path
        server.shutdown()


@pytest.fixture
def options(tmp_path):
    return DataOptions(tmp_path / "cache", tmp_path / "given")


def test_a_file_is_downloaded_once_and_again_if_damaged(served, options):
    (path,) = fetch([NAME], options)
    path.write_bytes(b"[1")
    assert fetch([NAME], options)[0].read_bytes() == CONTENT
    served.unlink()
    assert fetch([NAME], options) == [path]


@pytest.mark.usefixtures("served")
def test_a_mirror_replaces_the_address(options, monkeypatch):
    url, checksum = SOURCES[NAME]
    monkeypatch.setitem(SOURCES, NAME, Source(f"{url}.gone", checksum))
    assert fetch([NAME], replace(options, mirror=url.removesuffix(NAME)))[0].read_bytes() == CONTENT


def test_a_wrong_download_is_not_kept(served, options):
    served.write_bytes(b"<html>")
    with pytest.raises(DataError, match="wrong checksum"):
        fetch([NAME], options)
    assert not [path for path in options.cache_dir.rglob("*") if path.is_file()]


def test_a_missing_file_gets_its_address_and_its_place(served, options):
    served.unlink()
    with pytest.raises(DataError, match="HTTP 404") as caught:
        fetch([NAME], options)
    assert str(caught.value).endswith(f"{SOURCES[NAME].url} as {options.data_dir / NAME}")


def test_the_users_folder_comes_first_and_is_never_changed(served, options):
    options = replace(options, data_dir=served.parent.parent)
    assert fetch([NAME], options) == [served]
    served.write_bytes(b"mine")
    with pytest.raises(DataError, match="wrong checksum"):
        fetch([NAME], options)
    assert served.read_bytes() == b"mine"
