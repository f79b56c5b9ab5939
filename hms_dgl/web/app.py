"""The routes."""

import asyncio
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict, Field

from hms_dgl import __version__
from hms_dgl.solving.explanation import Explanation
from hms_dgl.solving.solution import Solution
from hms_dgl.solving.solver import Solver
from hms_dgl.web.guard import Guard

MAX_ROWS = 500

_STATIC = Path(__file__).parent / "static"
_Result = TypeVar("_Result")


class Question(BaseModel):
    """Give either `text` or `texts`."""

    model_config = ConfigDict(extra="forbid")

    text: str | None = Field(default=None, examples=["A pen costs $1.50. How much do 4 pens cost?"])
    texts: list[str] | None = Field(default=None, max_length=MAX_ROWS)


class Text(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str


@dataclass(frozen=True)
class Solutions:
    solutions: list[Solution]


@dataclass(frozen=True)
class Explained:
    solution: Solution
    explanation: Explanation


class _AsciiJson(JSONResponse):
    """JSON may carry half of a surrogate pair, which UTF-8 cannot."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def create_app(solver: Solver, hosts: Sequence[str] | None = None) -> FastAPI:
    """`hosts` are the only names that it answers to; by default any."""
    parsers = {language: solver.parser_for(language) for language in solver.languages}
    # FastAPI's own pages of docs would load scripts from the network.
    app = FastAPI(title="hms-dgl", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, hosts=hosts)
    app.add_exception_handler(RequestValidationError, _malformed)
    app.mount("/static", StaticFiles(directory=_STATIC))
    refusal: dict[int | str, dict[str, Any]] = {
        422: {"model": Solution, "description": "The one text was refused. A malformed request gets only a `detail`."}
    }

    # The solver takes one batch at a time anyway, and each thread that enters it keeps memory of its own.
    worker = ThreadPoolExecutor(1)

    async def computed(work: Callable[..., _Result], *given: Any) -> _Result:
        return await asyncio.wrap_future(worker.submit(work, *given))

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    @app.get("/health")
    async def health() -> dict[str, Any]:
        return {"status": "ok", "version": __version__, "parsers": parsers}

    @app.post("/solve", response_model=Solution | Solutions, responses=refusal)
    async def solve(question: Question) -> JSONResponse:
        """One text gives a solution. Many give `solutions`, in order, and a refused one does not stop the others."""
        if question.texts is not None and question.text is None:
            return _AsciiJson(asdict(Solutions(await computed(solver.solve_many, question.texts))))
        if question.text is None or question.texts is not None:
            raise HTTPException(422, "give either text or texts")
        solution = await computed(solver.solve, question.text)
        return _AsciiJson(solution.to_dict(), 422 if solution.status == "refused" else 200)

    @app.post("/explain", response_model=Explained, responses=refusal)
    async def explain(question: Text) -> JSONResponse:
        """A solution with the words' dependencies and each node's attention, as the page shows them."""
        solution = await computed(solver.solve, question.text)
        if solution.status == "refused":
            return _AsciiJson(solution.to_dict(), 422)
        return _AsciiJson(asdict(Explained(solution, await computed(solution.explain))))

    return app


def _malformed(_: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, RequestValidationError)
    fault = error.errors()[0]
    if fault["type"] in ("json_invalid", "model_attributes_type", "missing") and len(fault["loc"]) == 1 + (
        fault["type"] == "json_invalid"
    ):
        return _AsciiJson({"detail": 'send JSON such as {"text": "..."}, with Content-Type: application/json'}, 422)
    return _AsciiJson({"detail": f"{'.'.join(map(str, fault['loc'][1:]))}: {fault['msg']}"}, 422)
