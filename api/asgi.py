"""Runs the Flask application under an event loop, so that no thread ever waits for a client.

The loop takes in a whole request before a thread sees it, and sends a response piece by piece. The
stock adapters (asgiref, a2wsgi) block a thread on the client in both directions.
"""

import asyncio
import contextvars
import io
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeAlias
from urllib.parse import unquote_to_bytes, urlsplit
from wsgiref.types import WSGIApplication, WSGIEnvironment

Message: TypeAlias = dict[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Message], Awaitable[None]]

_THREADS = 8
_TURN_SECONDS = 0.05
_PIECE_BYTES = 64 * 1024
_HELD_BODIES = 64
"""The bodies in memory at once may add up to this many of the largest size."""
_DISCARD_SECONDS = 10


class _StalledError(Exception):
    """The rest of the body did not come."""


class WsgiAdapter:
    """With `take_turns`, a request starts only once the one before has ended or has proved slow."""

    def __init__(self, app: WSGIApplication, body_limit: int, take_turns: bool = False) -> None:
        self._app, self._body_limit = app, body_limit
        self._turn = asyncio.Lock() if take_turns else None
        self._threads = ThreadPoolExecutor(_THREADS)
        self._arriving: dict[io.BytesIO, None] = {}
        """The bodies that have come in part, the oldest first."""
        self._arriving_bytes = 0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        environ = _environ(scope)
        try:
            is_whole = await self._receive_body(environ, receive)
        except _StalledError:
            await send_text(send, 408, "the rest of the request did not arrive in time")
            return
        response, loop = _Response(self._app, environ), asyncio.get_running_loop()
        piece = await self._start(response)
        await send({"type": "http.response.start", **response.start})
        if response.is_over and is_whole:
            await send(body_message(piece, more=False))
            return
        gone = asyncio.ensure_future(until_disconnect(receive) if is_whole else _discard(receive))
        try:
            await send(body_message(piece))
            while not (response.is_over or (is_whole and gone.done())):
                await send(body_message(await loop.run_in_executor(self._threads, response.read)))
            if not is_whole:
                await gone  # If we closed on an unread body, the client would never see its 413.
            if response.is_over:
                await send(body_message(b"", more=False))
        finally:
            gone.cancel()
            self._threads.submit(response.close)

    async def _start(self, response: "_Response") -> bytes:
        loop = asyncio.get_running_loop()
        if self._turn is None:
            return await loop.run_in_executor(self._threads, response.read)
        async with self._turn:
            piece = loop.run_in_executor(self._threads, response.read)
            await asyncio.wait([piece], timeout=_TURN_SECONDS)
        return await piece

    async def _receive_body(self, environ: WSGIEnvironment, receive: Receive) -> bool:
        """False if the body is over the limit. The application then refuses it by its length."""
        body = environ["wsgi.input"]
        if int(environ.get("CONTENT_LENGTH", 0)) > self._body_limit:
            return False
        self._arriving[body], more = None, True
        try:
            while more and body.tell() <= self._body_limit:
                message = await receive()
                if message["type"] != "http.request" or body.closed:
                    raise _StalledError
                self._arriving_bytes += body.write(message.get("body", b""))
                more = message.get("more_body", False)
                self._make_room()
                if body.closed:
                    raise _StalledError
        finally:
            if not body.closed:
                self._forget(body)
        environ["CONTENT_LENGTH"] = str(body.tell())
        body.seek(0)
        return not more

    def _make_room(self) -> None:
        """Drops the bodies that have been arriving for longest, which are the stalled ones."""
        while self._arriving_bytes > _HELD_BODIES * self._body_limit:
            oldest = next(iter(self._arriving))
            self._forget(oldest)
            oldest.close()

    def _forget(self, body: io.BytesIO) -> None:
        del self._arriving[body]
        self._arriving_bytes -= body.tell()


class _Response:
    """One call of the application. Each `read` may run in another thread."""

    def __init__(self, app: WSGIApplication, environ: WSGIEnvironment) -> None:
        self._app, self._environ = app, environ
        self._context = contextvars.Context()
        self._body: Iterable[bytes] = ()
        self._chunks: Iterator[bytes] | None = None
        self.start: Message = {}
        self.is_over = False

    def read(self) -> bytes:
        return self._context.run(self._read)

    def _read(self) -> bytes:
        if self._chunks is None:
            self._body = self._app(self._environ, self._start_response)
            self._chunks = iter(self._body)
        chunks, size = [], 0
        for chunk in self._chunks:
            chunks.append(chunk)
            if (size := size + len(chunk)) >= _PIECE_BYTES:
                break
        else:
            self.is_over = True
            self.close()
        return b"".join(chunks)

    def _start_response(self, status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
        encoded = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
        self.start = {"status": int(status[:3]), "headers": encoded}

    def close(self) -> None:
        body, self._body = self._body, ()
        if hasattr(body, "close"):
            body.close()


def _environ(scope: Message) -> WSGIEnvironment:
    (host, port), path = scope["server"], scope["raw_path"]
    if not path.startswith(b"/"):  # A request may name the whole URL.
        path = urlsplit(path).path
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(path).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "http",
        "wsgi.input": io.BytesIO(),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    for name, value in scope["headers"]:
        # With an underscore, X_Forwarded_For would pass for the proxy's own header.
        if b"_" in name or name == b"transfer-encoding":
            continue
        key, text = name.decode("latin-1").upper().replace("-", "_"), value.decode("latin-1")
        if key not in ("CONTENT_TYPE", "CONTENT_LENGTH"):
            key = f"HTTP_{key}"
            text = f"{environ[key]},{text}" if key in environ else text
        environ[key] = text
    return environ


def body_message(body: bytes, more: bool = True) -> Message:
    return {"type": "http.response.body", "body": body, "more_body": more}


async def send_text(send: Send, status: int, text: str) -> None:
    headers = [(b"content-type", b"text/plain"), (b"content-length", b"%d" % len(text))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send(body_message(text.encode("ascii"), more=False))


async def until_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _discard(receive: Receive) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_DISCARD_SECONDS):
            while (await receive()).get("more_body"):
                pass
