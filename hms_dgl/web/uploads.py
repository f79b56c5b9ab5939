"""The routes that take a bank. It lies in a temporary folder for as long as its request lasts."""

import asyncio
import base64
import json
import re
import zipfile
from collections.abc import AsyncIterator, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.responses import JSONResponse, StreamingResponse
from starlette.requests import ClientDisconnect

from hms_dgl.banks.bank import Bank, is_workbook, opened_rows, sheets_with_problems
from hms_dgl.banks.cells import as_shown
from hms_dgl.banks.columns import Columns
from hms_dgl.banks.results import solve_in_slices
from hms_dgl.banks.writers import as_json, writing
from hms_dgl.errors import DataError, HmsError, SettingError
from hms_dgl.solving.solver import Solver
from hms_dgl.text.reasons import Reason
from hms_dgl.web.lanes import SLICE_WORDS, Lane
from hms_dgl.web.replies import AsciiJson, coded, failure

PATHS = ("/columns", "/check")
LIMITS = {"megabytes": 10, "unpacked": 30, "rows": 20_000, "columns": 200, "banks": 3}

_PREVIEW_ROWS, _PREVIEW_LENGTH = 3, 160
_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}


@dataclass(frozen=True)
class _Upload:
    path: Path
    name: str
    held: ExitStack  # closed when the request ends, however it ends

    @contextmanager
    def naming(self) -> Iterator[None]:
        """Errors speak of the user's file, and not of our copy."""
        try:
            yield
        except (DataError, SettingError) as error:
            if isinstance(cause := error.args[0], Reason):
                raise DataError(Reason(cause.code, **cause.parameters | {"file": self.name})) from error
            raise DataError(str(error).replace(str(self.path), self.name)) from error


def routes(solver: Solver, lane: Lane) -> APIRouter:
    router, places, opening = APIRouter(), asyncio.Semaphore(LIMITS["banks"]), asyncio.Lock()

    async def received(request: Request, name: str = "bank.csv") -> AsyncIterator[_Upload]:
        if places.locked():
            raise HTTPException(429, f"{LIMITS['banks']} banks are being checked already: try again soon")
        async with places:
            held, suffix = ExitStack(), re.search(r"(\.\w{1,8})?\Z", name, re.ASCII)
            try:
                folder = Path(held.enter_context(TemporaryDirectory(prefix="hms-")))
                upload = _Upload(folder / f"bank{suffix[0] if suffix else ''}", name, held)
                await _save(request, upload)
                yield upload
            finally:
                await lane.after_running_work(held.close)

    @router.post("/columns", openapi_extra=_BODY)
    async def columns(
        upload: Annotated[_Upload, Depends(received)], named: Annotated[Columns, Depends()]
    ) -> JSONResponse:
        """The file's sheets, and one sheet's columns, their likely roles and the first rows."""
        async with opening:
            return AsciiJson(await asyncio.to_thread(_preview, upload, named))

    @router.post("/check", openapi_extra=_BODY, response_class=StreamingResponse)
    async def check(
        request: Request,
        upload: Annotated[_Upload, Depends(received)],
        named: Annotated[Columns, Depends()],
        keys: bool = True,
        out: Literal["xlsx", "csv", "tsv", "jsonl"] = "xlsx",
    ) -> StreamingResponse:
        """`hms check`, as JSON Lines: the `total`, then `rows` as they are done, then the `file` or an `error`."""
        async with opening:
            bank = await asyncio.to_thread(_bank, upload, named, keys)
        lines = upload.held.enter_context(closing(_lines(solver, upload, bank, keys, out)))

        async def streamed() -> AsyncIterator[str]:
            try:
                while line := await lane.run(request, next, lines, ""):
                    yield line
            except HTTPException as stop:
                yield _line(error={"detail": stop.detail})
            except HmsError as error:
                yield _line(error=failure(error))

        return StreamingResponse(streamed(), media_type="application/x-ndjson")

    return router


async def _save(request: Request, upload: _Upload) -> None:
    sizes = {"megabytes": LIMITS["megabytes"], "unpacked": LIMITS["unpacked"]}
    too_large = DataError(Reason("file_too_large", file=upload.name, **sizes))
    try:
        with upload.path.open("wb") as file:
            async for piece in request.stream():
                if file.tell() + len(piece) > LIMITS["megabytes"] * 10**6:
                    raise too_large
                file.write(piece)
    except ClientDisconnect:
        raise HTTPException(400, "the file did not arrive whole") from None
    # The bank's own reader names any other fault.
    with suppress(zipfile.BadZipFile, ValueError, RuntimeError), zipfile.ZipFile(upload.path) as archive:
        if sum(part.file_size for part in archive.infolist()) > LIMITS["unpacked"] * 10**6:
            raise too_large


def _preview(upload: _Upload, columns: Columns) -> dict[str, Any]:
    """It needs no column to be known, and stops at the first row past a limit."""
    with upload.naming():
        sheets = []
        if is_workbook(upload.path):
            from hms_dgl.banks.workbook import opened

            with opened(upload.path) as book:
                sheets = [sheet.name for sheet in book.sheets if sheet.is_visible]
                likely = "".join(sheet.name for sheet in sheets_with_problems(book, columns)[:1])
            columns = replace(columns, sheet=columns.sheet or likely)
        names: dict[str, Any] = {}
        first, count = [], 0
        with opened_rows(upload.path, columns) as (rows, _):
            for count, row in enumerate(rows, 1):
                names |= row.cells
                if count > LIMITS["rows"] or len(names) > LIMITS["columns"]:
                    raise DataError(Reason("file_too_long", file="", rows=LIMITS["rows"], columns=LIMITS["columns"]))
                first += [row.cells] * (count <= _PREVIEW_ROWS)
        if not count and len(sheets) < 2:
            raise DataError(Reason("file_empty", file=""))
    return {
        "sheets": sheets,
        "sheet": columns.sheet,
        "total": count,
        "columns": list(names),
        "roles": columns.roles_in(names, (), upload.name),
        "rows": [[as_shown(cells.get(name))[:_PREVIEW_LENGTH] for name in names] for cells in first],
    }


def _bank(upload: _Upload, columns: Columns, keys: bool) -> Bank:
    _preview(upload, columns)  # for its limits
    with upload.naming():
        bank = Bank(upload.path, columns, keys)
        if keys and not bank.has_keys:
            raise DataError(Reason("file_no_answers", file=""))
    return bank


def _lines(solver: Solver, upload: _Upload, bank: Bank, keys: bool, out: str) -> Generator[str, None, None]:
    path = upload.path.with_name(f"result.{out}")
    yield _line(total=len(bank), notes=list(map(coded, bank.notes)))
    with upload.naming(), writing(path, bank, keys) as write:
        for results in solve_in_slices(solver, bank, keys, SLICE_WORDS):
            for result in results:
                write(result)
            yield _line(rows=[as_json(result.to_dict()) for result in results])
    yield _line(file=base64.b64encode(path.read_bytes()).decode())


def _line(**content: Any) -> str:
    return f"{json.dumps(content)}\n"
