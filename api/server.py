"""Serves the site with gunicorn."""

import os
import socket
from collections.abc import Callable

from flask import Flask
from gunicorn.app.base import BaseApplication

from api.app import create_app
from ladder.settings import Settings

_THREADS = 8


def run_site(settings: Settings, listener: socket.socket, tie_to: Callable[[int], None]) -> None:
    """`tie_to` runs in each web process, with the id of the process that it must not outlive."""
    master = os.getpid()
    config = {
        "bind": f"fd://{os.dup(listener.fileno())}",
        "workers": settings.web_processes,
        # The sync worker closes on an unread body, so a client would never see its 413.
        "worker_class": "gthread",
        "threads": _THREADS,
        "preload_app": True,  # The web processes share its memory, and connect after the fork.
        "graceful_timeout": 2,
        "control_socket_disable": True,
        "forwarded_allow_ips": "",
        "loglevel": "warning",
        "post_fork": lambda arbiter, worker: tie_to(master),
    }

    class Site(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in config.items():
                self.cfg.set(name, value)

        def load(self) -> Flask:
            return create_app(settings)

    Site().run()
