"""Processes that share a job, and end with their parent."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from hms_dgl.errors import DataError

Part = TypeVar("Part")
Result = TypeVar("Result")

_AHEAD = 3  # parts for each worker


def in_parallel(
    work: Callable[[Part], Result], parts: Iterable[Part], workers: int, advice: str = ": run again with --workers 1"
) -> Iterator[Result]:
    """In order. Even one worker is a process of its own, so that its memory is given back afterwards."""
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), start_worker)
    waiting: deque[Future[Result]] = deque()  # few, so that a long job is never in memory whole
    try:
        for part in parts:
            waiting.append(pool.submit(work, part))
            if len(waiting) > _AHEAD * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool as error:
        raise DataError(f"a worker died, perhaps for lack of memory{advice}") from error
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
