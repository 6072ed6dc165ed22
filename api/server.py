"""Serves the site with gunicorn's asyncio worker, in which a waiting connection holds no thread."""

import gc
import os
import socket
import sys
from collections.abc import Awaitable, Callable

from gunicorn.app.base import BaseApplication

from api.app import create_app
from api.asgi import Message, Receive, Send, WsgiAdapter
from api.live.streams import Streams
from ladder.settings import Settings
from worker.open_files import raise_open_file_limit

_BACKLOG = 1024
_SILENCE_SECONDS = 30
"""A client that neither sends its body nor takes its answer for so long is dropped."""


def run_site(settings: Settings, listener: socket.socket, tie_to: Callable[[int], None]) -> None:
    """`tie_to` runs in each web process, with the id of the process that it must not outlive."""
    raise_open_file_limit()
    # Connections inherit these.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * _SILENCE_SECONDS)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, _SILENCE_SECONDS)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    master = os.getpid()
    config = {
        "bind": f"fd://{os.dup(listener.fileno())}",
        "workers": settings.web_processes,
        "worker_class": "asgi",
        "asgi_lifespan": "off",
        "timeout": _SILENCE_SECONDS,
        "keepalive": 75,  # A person thinks between moves. nginx must be the one to close first.
        "preload_app": True,  # The web processes share its memory, and connect after the fork.
        "graceful_timeout": 2,
        "control_socket_disable": True,
        "forwarded_allow_ips": "",
        "loglevel": "warning",
        # asyncio cuts the listener's backlog to 100, and a burst beyond that would wait a second.
        "post_worker_init": lambda worker: worker.loop.call_later(0.2, listener.listen, _BACKLOG),
        "post_fork": lambda arbiter, worker: tie_to(master),
    }

    class Site(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in config.items():
                self.cfg.set(name, value)

        def load(self) -> object:
            return _asgi_app(settings)

    Site().run()


def _asgi_app(settings: Settings) -> Callable[[Message, Receive, Send], Awaitable[None]]:
    app = create_app(settings)
    database = app.extensions["database"]
    # sqlite3 lets go of the interpreter for each value that it reads. Among busy threads, a writer
    # would spend most of its time in getting it back, with the database locked all the while.
    take_turns = database.engine.name == "sqlite"
    adapter = WsgiAdapter(app, app.config["MAX_CONTENT_LENGTH"], take_turns)
    streams = Streams(database, app.config["SECRET_KEY"])
    # Nearly all that a request makes is freed at its end, so collecting sooner only takes time.
    gc.freeze()
    gc.set_threshold(20_000)
    # A thread that writes holds SQLite's lock while it waits for its turn in the interpreter.
    sys.setswitchinterval(0.001)

    async def serve(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
        elif topics := streams.topics_of(scope):
            await streams.serve(topics, receive, send)
        else:
            await adapter(scope, receive, send)

    return serve
