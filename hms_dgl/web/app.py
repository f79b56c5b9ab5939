"""The routes."""

import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict, Field

from hms_dgl import __version__
from hms_dgl.banks.results import slices
from hms_dgl.errors import DataError, HmsError, TextError
from hms_dgl.solving.explanation import Explanation
from hms_dgl.solving.solution import Solution
from hms_dgl.solving.solver import Solver
from hms_dgl.text.reasons import wordings
from hms_dgl.web import uploads
from hms_dgl.web.guard import Guard
from hms_dgl.web.lanes import SLICE_WORDS, Lanes
from hms_dgl.web.replies import AsciiJson, failure

MAX_ROWS = 500

_STATIC = Path(__file__).parent / "static"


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
    explanation: Explanation | None  # of the first question
    parts: list[Explanation | None]  # one for each of the solution's parts, and none for a refused one


def create_app(solver: Solver, hosts: Sequence[str] | None = None, is_stopping: Callable[[], bool] = bool) -> FastAPI:
    """`hosts` are the only names that it answers to; by default any. Long work ends once `is_stopping` is true."""
    parsers = {language: solver.parser_for(language) for language in solver.languages}
    # FastAPI's own pages of docs would load scripts from the network.
    app = FastAPI(title="hms-dgl", version=__version__, docs_url=None, redoc_url=None)
    lanes = Lanes(is_stopping)
    app.add_middleware(Guard, hosts=hosts, uploads=uploads.PATHS)
    app.add_exception_handler(HmsError, _failed)
    app.add_exception_handler(RequestValidationError, _malformed)
    app.mount("/static", StaticFiles(directory=_STATIC))
    refusal: dict[int | str, dict[str, Any]] = {
        422: {"model": Solution, "description": "The one text was refused. A malformed request gets only a `detail`."}
    }

    def solve_slice(texts: list[str]) -> list[dict[str, Any]]:
        return [solution.to_dict() for solution in solver.solve_many(texts)]

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    @app.get("/words", include_in_schema=False)
    def words() -> JSONResponse:
        own = tomllib.loads((_STATIC / "words.toml").read_text(encoding="utf-8"))
        return JSONResponse({"texts": wordings() | own, "limits": uploads.LIMITS})

    @app.get("/health")
    async def health() -> dict[str, Any]:
        return {"status": "ok", "version": __version__, "parsers": parsers}

    @app.post("/solve", response_model=Solution | Solutions, responses=refusal)
    async def solve(question: Question, request: Request) -> JSONResponse:
        """One text gives a solution. Many give `solutions`, in order, and a refused one does not stop the others."""
        if question.texts is not None and question.text is None:
            lane = lanes.for_texts(question.texts)
            solved = [await lane.run(request, solve_slice, some) for some in slices(question.texts, str, SLICE_WORDS)]
            return AsciiJson({"solutions": list(chain.from_iterable(solved))})
        if question.text is None or question.texts is not None:
            raise HTTPException(422, "give either text or texts")
        solution = await lanes.for_texts([question.text]).run(request, solver.solve, question.text)
        return AsciiJson(solution.to_dict(), 422 if solution.status == "refused" else 200)

    @app.post("/explain", response_model=Explained, responses=refusal)
    async def explain(question: Text, request: Request) -> JSONResponse:
        """A solution with the words' dependencies and each node's attention, as the page shows them."""
        lane = lanes.for_texts([question.text])
        solution = await lane.run(request, solver.solve, question.text)
        if solution.status == "refused" and not solution.parts:
            return AsciiJson(solution.to_dict(), 422)
        found = [await lane.run(request, _explanation, part) for part in solution.parts or [solution]]
        return AsciiJson(asdict(Explained(solution, found[0], found if solution.parts else [])))

    app.include_router(uploads.routes(solver, lanes.long))
    return app


def _explanation(solution: Solution) -> Explanation | None:
    with suppress(TextError):
        return solution.explain()
    return None


def _failed(_: Request, error: Exception) -> JSONResponse:
    return AsciiJson(failure(error), 422 if isinstance(error, DataError) else 500)


def _malformed(_: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, RequestValidationError)
    fault = error.errors()[0]
    if fault["type"] in ("json_invalid", "model_attributes_type", "missing") and len(fault["loc"]) == 1 + (
        fault["type"] == "json_invalid"
    ):
        return AsciiJson({"detail": 'send JSON such as {"text": "..."}, with Content-Type: application/json'}, 422)
    return AsciiJson({"detail": f"{'.'.join(map(str, fault['loc'][1:]))}: {fault['msg']}"}, 422)
