"""The graph cache. A shard is named by a hash of all that it was made from, so a stale one is never found."""

import gc
import hashlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import metadata
from pathlib import Path

from tqdm import tqdm

import hms_dgl
from hms_dgl.errors import StorageError
from hms_dgl.parsers.trees import Parser
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.records import Record
from hms_dgl.storage import cache_lock
from hms_dgl.text.problem import Language
from preprocess import shards
from preprocess.workers import in_parallel

SHARD_SIZE = 1000
_LIBRARIES = ("dgl", "text2num", "cn2an", "opencc", "rjieba")
_PIPELINE = ["text/**/*.py", "text/**/*.toml", "expressions/*.py", "parsers/*.py"]
_PIPELINE += ["problems/table.py", "problems/corpus.py", "graph/heterograph.py"]


def cached_corpus(
    folder: Path, records: Sequence[Record], language: Language, parser: Parser, workers: int, typed: bool = False
) -> Corpus:
    """Load the shards that are sound, and build the others. An interrupted job keeps those that it finished."""
    recipe = (shards.FORMAT_VERSION, _pipeline_digest(), language, typed, parser.name, parser.version)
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
    return Corpus.join([parts[stem] for stem in stems])


def _pipeline_digest() -> str:
    """An edit to the code that reads text makes the cache stale, with no number to remember to raise."""
    library = Path(hms_dgl.__file__).parent
    code = b"".join(path.read_bytes() for pattern in _PIPELINE for path in sorted(library.glob(pattern)))
    return hashlib.sha256(code + " ".join(map(metadata.version, _LIBRARIES)).encode()).hexdigest()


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
