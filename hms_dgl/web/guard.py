"""What every request passes first: a limit on its size, and checks of where it is from and whom it is for."""

from collections.abc import Collection, Sequence

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_REQUEST_BYTES = 1_000_000

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, hosts: Sequence[str] | None, uploads: Collection[str]) -> None:
        """With `hosts`, a foreign site cannot reach a local server by pointing its own name at this machine.

        The paths in `uploads` take files, and limit those themselves.
        """
        self._app, self._hosts, self._uploads = app, hosts, uploads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if self._hosts and not any(known in (host, host.rpartition(":")[0]) for known in self._hosts):
            refusal = JSONResponse({"detail": f"this server answers only as {self._hosts[0]}"}, 400)
            return await refusal(scope, receive, send_with_headers)
        if scope["method"] == "POST" and _is_from_another_site(headers):
            refusal = JSONResponse({"detail": "another site's page may not use this server"}, 403)
            return await refusal(scope, receive, send_with_headers)
        if scope["path"] in self._uploads:
            return await self._app(scope, receive, send_with_headers)
        body, more = bytearray(), True
        while more and len(body) <= MAX_REQUEST_BYTES:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message.get("body", b"")
            more = message.get("more_body", False)
        if len(body) > MAX_REQUEST_BYTES:
            refusal = JSONResponse({"detail": f"a request may have {MAX_REQUEST_BYTES:,} bytes"}, 413)
            return await refusal(scope, receive, send_with_headers)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send_with_headers)


def _is_from_another_site(headers: Headers) -> bool:
    """A browser sends at least one of these headers, and a page cannot change them. Other programs send neither."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2].lower() != headers.get("host", "").lower()
