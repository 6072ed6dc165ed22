"""The fork servers that bots start from, each started when first needed and then kept warm."""

import threading
from collections.abc import Sequence
from typing import NamedTuple, Self

from referee.games import NAMES
from sandbox.host.fork_server import ForkServer


class ServerSpec(NamedTuple):
    """The arguments of a `ForkServer`, and whether it is needed often enough to keep when idle."""

    guest: str
    preload: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    keep_when_idle: bool = False


class ForkServers:
    def __init__(self, games: Sequence[str] = NAMES) -> None:
        self.games = games
        self._second_set: ForkServers | None = None
        self._started: dict[ServerSpec, ForkServer] = {}
        self._starting = threading.Lock()

    def get(self, spec: ServerSpec) -> ForkServer:
        with self._starting:
            server = self._started.get(spec)
            if server is None or not server.alive:
                if server:
                    server.close()
                server = self._started[spec] = self._start(spec)
            return server

    def _start(self, spec: ServerSpec) -> ForkServer:
        return ForkServer(spec.guest, spec.preload, spec.packages)

    def second_set(self) -> "ForkServers":
        """Separate fork servers, which lie elsewhere in memory. Kept until `close_idle`."""
        self._second_set = self._second_set or ForkServers(self.games)
        return self._second_set

    def close_idle(self) -> None:
        """Free the memory of those that the next job is unlikely to need."""
        if self._second_set:
            self._second_set.close()
        for spec in [spec for spec in self._started if not spec.keep_when_idle]:
            self._started.pop(spec).close()

    def close(self) -> None:
        self.close_idle()
        while self._started:
            self._started.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
