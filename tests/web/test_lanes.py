"""The order of work, with a solver that waits to be told to go on."""

import asyncio
import json
import tempfile
from threading import Semaphore

import pytest

from hms_dgl.banks.results import slices
from hms_dgl.solving.solution import Solution
from hms_dgl.web.app import create_app
from hms_dgl.web.lanes import SLICE_WORDS

LONG = "好" * 3000
LARGE = {"/solve": json.dumps({"texts": [LONG] * 4}), "/check": "text,answer\n" + f"{LONG},1\n" * 4}


class SteppedSolver:
    languages = ()

    def __init__(self):
        self.calls, self.begun, self.allowed = [], Semaphore(0), Semaphore(0)

    def solve(self, text):
        self.calls.append([text])
        return Solution(text, "refused")

    def solve_many(self, texts):
        self.calls.append(texts := list(texts))
        self.begun.release()
        assert self.allowed.acquire(timeout=60)
        return [Solution(text, "refused") for text in texts]


async def send(app, path, body):
    """The request's task, once it has gone as far as it can, and the event that its client leaves."""
    gone, unread = asyncio.Event(), [{"type": "http.request", "body": body.encode()}]

    async def receive():
        if unread:
            return unread.pop()
        await gone.wait()
        return {"type": "http.disconnect"}

    scope = {"type": "http", "method": "POST", "path": path, "query_string": b""}
    scope["headers"] = [(b"content-type", b"application/json")]
    task = asyncio.create_task(app(scope, receive, lambda _: asyncio.sleep(0)))
    await settle()
    return task, gone


async def settle():
    for _ in range(50):
        await asyncio.sleep(0)


def test_a_slice_is_bounded_by_its_words():
    assert [len(some) for some in slices(["Jo has 8 figs"] * 100 + [LONG] * 2, str, SLICE_WORDS)] == [100, 1, 1]


@pytest.mark.parametrize("path", LARGE)
def test_a_small_request_does_not_wait_and_large_ones_take_turns(path):
    async def main():
        app = create_app(solver)
        large, _ = await send(app, path, LARGE[path])
        await asyncio.to_thread(solver.begun.acquire, timeout=60)
        small, _ = await send(app, "/solve", '{"text": "small"}')
        await small
        other, _ = await send(app, "/solve", json.dumps({"texts": [LONG[1:]]}))
        solver.allowed.release(5)
        await asyncio.gather(large, other)

    solver = SteppedSolver()
    asyncio.run(main())
    assert solver.calls == [[LONG], ["small"], [LONG[1:]], [LONG], [LONG], [LONG]]


@pytest.mark.parametrize("path", LARGE)
@pytest.mark.parametrize("cause", ["the client leaves", "the server stops"])
def test_work_ends_with_its_slice_and_leaves_no_file(path, cause, tmp_path, monkeypatch):
    async def main():
        stopping = asyncio.Event()
        large, gone = await send(create_app(solver, is_stopping=stopping.is_set), path, LARGE[path])
        await asyncio.to_thread(solver.begun.acquire, timeout=60)
        (gone if cause == "the client leaves" else stopping).set()
        await settle()
        solver.allowed.release(4)
        await large

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    solver = SteppedSolver()
    asyncio.run(main())
    assert (solver.calls, list(tmp_path.iterdir())) == ([[LONG]], [])
