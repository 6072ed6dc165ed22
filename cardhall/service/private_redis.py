"""A Redis of the service's own, on a Unix socket, when the machine has the program."""

import os
import re
import shutil
import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cardhall.service.supervisor import Supervisor
from ladder.settings import Settings
from referee.errors import InputError
from worker.queue.broker import FILES, redis_socket

_START_SECONDS = 30


@contextmanager
def socket_path(settings: Settings) -> Iterator[Path]:
    """The path of Redis's socket.

    It is in the data folder, unless that path is too long for a socket or unfit for a URL. Then the
    folder holds a link to it.
    """
    path = redis_socket(settings)
    path.unlink(missing_ok=True)
    with ExitStack() as cleanup:
        cleanup.callback(path.unlink, missing_ok=True)
        if not re.fullmatch(r"[\w./-]{1,100}", str(path.resolve()), re.ASCII):
            folder = cleanup.enter_context(tempfile.TemporaryDirectory("", "cardhall-", "/tmp"))
            path.symlink_to(Path(folder, path.name))
        yield path.resolve()


def start_redis(supervisor: Supervisor, path: Path) -> None:
    """Starts Redis if it is installed. Redis saves nothing, since all jobs are in the database."""
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if program is None:
        return
    options = {"port": "0", "unixsocket": str(path), "unixsocketperm": "600", "save": ""}
    options |= {"dir": str(path.parent), "logfile": os.devnull}
    arguments = [part for name, value in options.items() for part in (f"--{name}", value)]
    supervisor.start("redis", lambda: os.execv(program, [program, *arguments]))
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        with socket.socket(socket.AF_UNIX) as probe:
            if probe.connect_ex(str(path)) == 0:
                return
        time.sleep(0.02)
    raise InputError(f"{program} did not start; set CARDHALL_BROKER_URL={FILES} to do without it")
