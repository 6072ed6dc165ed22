"""The fork servers that bots start from, each started when first needed and then kept warm."""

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
        self._twin: ForkServers | None = None
        self._started: dict[ServerSpec, ForkServer] = {}

    def get(self, spec: ServerSpec) -> ForkServer:
        server = self._started.get(spec)
        if server is None or not server.alive:
            if server:
                server.close()
            server = self._started[spec] = ForkServer(spec.guest, spec.preload, spec.packages)
        return server

    def twin(self) -> "ForkServers":
        """Separate fork servers, which lie elsewhere in memory. Kept until `cool_down`."""
        self._twin = self._twin or ForkServers(self.games)
        return self._twin

    def cool_down(self) -> None:
        """Free the memory of those that the next job is unlikely to need."""
        if self._twin:
            self._twin.close()
        for spec in [spec for spec in self._started if not spec.keep_when_idle]:
            self._started.pop(spec).close()

    def close(self) -> None:
        self.cool_down()
        while self._started:
            self._started.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
