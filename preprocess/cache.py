"""The graph cache. A shard is named by a hash of all that it was made from, so a stale one is never found."""

import gc
import hashlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from hms_dgl.errors import StorageError
from hms_dgl.parsers.trees import Parser
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.records import Record
from hms_dgl.storage import cache_lock
from hms_dgl.text.problem import Language
from hms_dgl.workers import in_parallel
from preprocess import shards
from preprocess.digests import code_digest

SHARD_SIZE = 1000
_PIPELINE = (
    "hms_dgl/parsers/*.py",
    "hms_dgl/problems/table.py",
    "hms_dgl/problems/corpus.py",
    "hms_dgl/graph/heterograph.py",
)


def cached_corpus(
    folder: Path, records: Sequence[Record], language: Language, parser: Parser, workers: int, typed: bool = False
) -> Corpus:
    """Load the shards that are sound, and build the others. An interrupted job keeps those that it finished."""
    recipe = (shards.FORMAT_VERSION, code_digest(_PIPELINE), language, typed, parser.name, parser.version)
    chunks = [records[start : start + SHARD_SIZE] for start in range(0, len(records), SHARD_SIZE)]
    stems = [folder / hashlib.sha256(repr((recipe, chunk)).encode()).hexdigest()[:20] for chunk in chunks]
    with cache_lock(folder), _without_collection():
        parts = {stem: part for stem in stems if (part := _sound_shard(stem))}
        missing = {stem: chunk for stem, chunk in zip(stems, chunks, strict=True) if stem not in parts}
        if missing:
            total = sum(map(len, missing.values()))
            with tqdm(total=total, desc=f"Parsing with {parser.name}", unit=" problems") as progress:
                build = partial(Corpus.build, language=language, parser=parser, typed=typed)
                wanted = list(missing.values())
                built = in_parallel(build, wanted, workers) if len(wanted) > 1 else map(build, wanted)
                for stem, part in zip(missing, built, strict=True):
                    shards.write_shard(stem, part)
                    parts[stem] = part
                    progress.update(len(part))
            for path in [*folder.glob("*.dgl"), *folder.glob("*.jsonl")]:
                if path.with_suffix("") not in parts:
                    path.unlink()
    return _as_drawn(Corpus.join([parts[stem] for stem in stems]), records)


def _as_drawn(corpus: Corpus, records: Sequence[Record]) -> Corpus:
    """Sources and weights are no part of a shard, so that new weights need no new parses."""
    if not any(record.source for record in records):
        return corpus
    pairs = zip(corpus.examples, records, strict=True)
    return replace(corpus, examples=[replace(one, source=record.source, weight=record.weight) for one, record in pairs])


@contextmanager
def _without_collection() -> Iterator[None]:
    """Examples hold no cycles. Python would search all those loaded so far for some, again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _sound_shard(stem: Path) -> Corpus | None:
    try:
        return shards.read_shard(stem)
    except FileNotFoundError:
        return None
    except StorageError:
        print(f"The shard {stem} is damaged, and will be rebuilt.", file=sys.stderr)
        return None
