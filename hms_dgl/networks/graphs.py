"""An exported model's ONNX graphs, in one file beside its weights. They name the weights, and hold none."""

import json
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo
from zlib import error as ZlibError

from hms_dgl.errors import StorageError
from hms_dgl.networks.stored import StoredModel
from hms_dgl.storage import replacing

FORMAT_VERSION = 2  # of the file, and of what the graphs take and give
FILE_NAME = "graphs.zip"
_HEADER = "header.json"


@dataclass(frozen=True)
class Graph:
    onnx: bytes
    weights: list[str]  # by their names in one member


def write_graphs(folder: Path, stored: StoredModel, graphs: dict[str, Graph]) -> None:
    weights = {name: graph.weights for name, graph in graphs.items()}
    header = json.dumps({"format_version": FORMAT_VERSION, "made_for": _digest(stored), "weights": weights})
    files = {_HEADER: header.encode()} | {f"{name}.onnx": graph.onnx for name, graph in graphs.items()}
    with replacing(folder / FILE_NAME) as partial, ZipFile(partial, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # undated, so that one model gives one file


def read_graphs(folder: Path, stored: StoredModel) -> dict[str, Graph] | None:
    """None if there are none of this format for this very model, which torch can serve all the same."""
    if not (path := folder / FILE_NAME).exists():
        return None
    try:
        with ZipFile(path) as archive:
            header = json.loads(archive.read(_HEADER))
            if header["format_version"] != FORMAT_VERSION or header["made_for"] != _digest(stored):
                return None
            return {name: Graph(archive.read(f"{name}.onnx"), weights) for name, weights in header["weights"].items()}
    except (BadZipFile, ZlibError, KeyError, ValueError) as error:
        raise StorageError(f"{path} is damaged: restore it from a copy, or delete it to solve with torch") from error


def _digest(stored: StoredModel) -> str:
    """Of all that the graphs were made from. Any weights that fit the description fit them."""
    return sha256(json.dumps([stored.origin.model, stored.description], sort_keys=True).encode()).hexdigest()
