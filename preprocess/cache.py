"""The graph cache. A shard is named by a hash of all that it was made from, so a stale one is never found."""

import gc
import hashlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from importlib import metadata
from pathlib import Path

import torch
from filelock import FileLock, Timeout
from tqdm import tqdm

import hms_dgl
from hms_dgl.corpus import Corpus
from hms_dgl.errors import ParserError, StorageError
from hms_dgl.parsers.trees import Parser
from hms_dgl.records import Record
from hms_dgl.text.problem import Language
from preprocess import shards

SHARD_SIZE = 1000
_LIBRARIES = ("dgl", "text2num", "cn2an", "opencc", "rjieba")
_PIPELINE = ("text/*.py", "expressions/*.py", "parsers/*.py", "graph/table.py", "graph/heterograph.py", "corpus.py")


def cached_corpus(
    folder: Path, records: Sequence[Record], language: Language, parser: Parser, workers: int, typed: bool = False
) -> Corpus:
    """Load the shards that are sound, and build the others. An interrupted job keeps those that it finished."""
    recipe = (shards.FORMAT_VERSION, _pipeline_digest(), language, typed, parser.name, parser.version)
    chunks = [records[start : start + SHARD_SIZE] for start in range(0, len(records), SHARD_SIZE)]
    stems = [folder / hashlib.sha256(repr((recipe, chunk)).encode()).hexdigest()[:20] for chunk in chunks]
    folder.mkdir(parents=True, exist_ok=True)
    with _waiting_lock(folder), _without_collection():
        parts = {stem: part for stem in stems if (part := _sound_shard(stem))}
        missing = {stem: chunk for stem, chunk in zip(stems, chunks, strict=True) if stem not in parts}
        if missing:
            total = sum(map(len, missing.values()))
            with tqdm(total=total, desc=f"Parsing with {parser.name}", unit=" problems") as progress:
                build = partial(Corpus.build, language=language, parser=parser, typed=typed)
                for stem, part in zip(missing, _in_parallel(build, list(missing.values()), workers), strict=True):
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


def _waiting_lock(folder: Path) -> FileLock:
    lock = FileLock(folder / ".lock")
    try:
        with lock.acquire(timeout=5):
            pass
    except Timeout:
        print(f"Waiting for another job that is writing {folder}", file=sys.stderr)
    return lock


def _sound_shard(stem: Path) -> Corpus | None:
    try:
        return shards.read_shard(stem)
    except FileNotFoundError:
        return None
    except StorageError:
        print(f"The shard {stem} is damaged, and will be rebuilt.", file=sys.stderr)
        return None


def _in_parallel(
    build: Callable[[Sequence[Record]], Corpus], chunks: list[Sequence[Record]], workers: int
) -> Iterator[Corpus]:
    if len(chunks) == 1:
        yield build(chunks[0])
        return
    # Even one worker is a process of its own, so that the parser's memory is given back before training.
    pool = ProcessPoolExecutor(min(workers, len(chunks)), multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield from pool.map(build, chunks)
    except BrokenProcessPool as error:
        raise ParserError("a parsing process died, perhaps for lack of memory: run again with --workers 1") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    threading.Thread(target=exit_with_parent, daemon=True).start()
    torch.set_num_threads(1)
