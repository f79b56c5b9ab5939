"""Who gets the solver next."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from fastapi import HTTPException, Request

from hms_dgl.banks.results import cost_of

SLICE_WORDS = 2000
_SHORT_WORDS = 500

_Result = TypeVar("_Result")


class Lane:
    """One thread, since each thread that enters the solver keeps memory of its own. Requests take turns on it."""

    def __init__(self, is_stopping: Callable[[], bool]) -> None:
        self._thread, self._turn, self._is_stopping = ThreadPoolExecutor(1), asyncio.Lock(), is_stopping

    async def run(self, request: Request, work: Callable[..., _Result], *given: Any) -> _Result:
        """In the order of arrival, and only if its client is still there."""
        async with self._turn:
            if self._is_stopping() or await request.is_disconnected():
                raise HTTPException(503, "the server is stopping")
            return await asyncio.wrap_future(self._thread.submit(work, *given))

    async def after_running_work(self, tidy: Callable[[], object]) -> None:
        """A slice goes on when its request is cancelled, and what it uses must outlast it."""
        await asyncio.shield(asyncio.wrap_future(self._thread.submit(tidy)))


class Lanes:
    """Short requests have a lane of their own, so they wait at most for the network to finish one batch."""

    def __init__(self, is_stopping: Callable[[], bool]) -> None:
        self._short, self.long = Lane(is_stopping), Lane(is_stopping)

    def for_texts(self, texts: Iterable[str]) -> Lane:
        total = 0
        for text in texts:
            if (total := total + cost_of(text)) > _SHORT_WORDS:
                return self.long
        return self._short
