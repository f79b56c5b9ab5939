"""Processes that share a job, and end with their parent."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from hms_dgl.errors import DataError

Part = TypeVar("Part")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Part], Result], parts: Sequence[Part], workers: int) -> Iterator[Result]:
    """In order. Even one worker is a process of its own, so that its memory is given back before training."""
    pool = ProcessPoolExecutor(min(workers, len(parts)), multiprocessing.get_context("spawn"), start_worker)
    try:
        yield from pool.map(work, parts)
    except BrokenProcessPool as error:
        raise DataError("a worker died, perhaps for lack of memory: run again with --workers 1") from error
    finally:
        pool.shutdown(cancel_futures=True)


def start_worker() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    threading.Thread(target=exit_with_parent, daemon=True).start()
    os.environ["OMP_NUM_THREADS"] = "1"
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
