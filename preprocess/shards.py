"""One shard of the cache: a batched heterograph from `dgl.save_graphs`, and JSON for the rest."""

import hashlib
import json
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

from hms_dgl.errors import StorageError
from hms_dgl.graph.backend import dgl
from hms_dgl.graph.heterograph import from_heterograph, to_heterograph
from hms_dgl.problems.corpus import Corpus, Example
from hms_dgl.storage import parse_json, replacing, sha256_of, write_bytes
from hms_dgl.text.problem import Quantity

FORMAT_VERSION = 2
_NUMBERS = ("quantities", "implied")

_fraction = lru_cache(maxsize=4096)(Fraction)  # most numbers recur, and reading one is slow


def write_shard(stem: Path, corpus: Corpus) -> None:
    """DGL notices neither a short write nor a flipped bit. So a first line of JSON holds both parts' checksums."""
    graph_path = stem.with_suffix(".dgl")
    with replacing(graph_path) as partial:
        try:
            dgl.save_graphs(str(partial), [to_heterograph(corpus.graphs).int()], formats="coo")
        except dgl.DGLError as error:
            raise StorageError(f"cannot write {graph_path}: is the disk full, or the folder read-only?") from error
    body = json.dumps([corpus.language, corpus.graphs.strings, [_row(example) for example in corpus.examples]]).encode()
    header = {"format_version": FORMAT_VERSION, "graph": sha256_of(graph_path), "body": _digest(body)}
    write_bytes(stem.with_suffix(".jsonl"), json.dumps(header).encode() + b"\n" + body)


def read_shard(stem: Path) -> Corpus:
    graph_path, path = stem.with_suffix(".dgl"), stem.with_suffix(".jsonl")
    first_line, _, body = path.read_bytes().partition(b"\n")
    header = parse_json(first_line, FORMAT_VERSION, path)
    if not graph_path.is_file() or (header.get("graph"), header.get("body")) != (sha256_of(graph_path), _digest(body)):
        raise StorageError(f"the shard {stem} is damaged")
    language, strings, rows = json.loads(body)
    (graph,), _ = dgl.load_graphs(str(graph_path))
    return Corpus(language, [_example(row) for row in rows], from_heterograph(graph, strings))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _row(example: Example) -> dict[str, Any]:
    fields = {name: getattr(example, name) for name in Example.__slots__}
    numbers = {
        name: [[one.text, str(one.value), one.kind, one.word, one.implied] for one in fields[name]] for name in _NUMBERS
    }
    return fields | numbers | {"answer": None if example.answer is None else str(example.answer)}


def _example(row: dict[str, Any]) -> Example:
    for name in _NUMBERS:
        row[name] = tuple(Quantity(written, _fraction(value), *rest) for written, value, *rest in row[name])
    row["template"] = row["template"] and tuple(row["template"])
    row["answer"] = row["answer"] and _fraction(row["answer"])
    return Example(**row)
