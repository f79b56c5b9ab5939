"""Who gets the solver next."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from fastapi import HTTPException, Request

SLICE_WORDS = 3000  # about a tenth of a second's work

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Worker:
    """One thread: the solver takes one batch at a time anyway, and each thread that enters it keeps memory."""

    def __init__(self, is_stopping: Callable[[], bool]) -> None:
        self._thread, self._is_stopping = ThreadPoolExecutor(1), is_stopping
        self._idle, self._long_turn = asyncio.Lock(), asyncio.Lock()

    async def run(self, request: Request, work: Callable[[], _Result]) -> _Result:
        """In the order of arrival, and only if its client is still there."""
        async with self._idle:
            if self._is_stopping() or await request.is_disconnected():
                raise HTTPException(503, "the server is stopping")
            return await asyncio.wrap_future(self._thread.submit(work))

    async def run_slice(self, request: Request, work: Callable[[], _Result]) -> _Result:
        """Of all long requests only one slice is in the queue at a time, so a short request waits for one at most."""
        async with self._long_turn:
            return await self.run(request, work)

    async def map(self, request: Request, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
        """A request counts as long from its second item."""
        return [
            await (self.run_slice if place else self.run)(request, partial(work, item))
            for place, item in enumerate(items)
        ]

    async def after_running_work(self, tidy: Callable[[], object]) -> None:
        """A slice goes on when its request is cancelled, and what it uses must outlast it."""
        await asyncio.shield(asyncio.wrap_future(self._thread.submit(tidy)))
