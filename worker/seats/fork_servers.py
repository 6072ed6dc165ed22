"""The fork servers that bots are forked from, started when first needed and then kept warm."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from referee.games import NAMES
from sandbox.host.fork_server import ForkServer

if TYPE_CHECKING:
    from referee.bots.program import Program


class ForkServers:
    guest = "worker.runtimes.python.guest"
    c_guest = "worker.runtimes.c.guest"

    def __init__(self, games: Sequence[str] = NAMES) -> None:
        self._games = games
        self._twin: ForkServers | None = None
        self._preload = [f"referee.games.{name}._rules" for name in games]
        self._started: dict[str, ForkServer] = {}

    def for_program(self, program: "Program") -> ForkServer:
        kind = "c" if program.language == "c" else "numpy" if program.mentions_numpy else "python"
        return self.of_kind(kind)

    def of_kind(self, kind: str) -> ForkServer:
        fork_server = self._started.get(kind)
        if fork_server is None or not fork_server.alive:
            if fork_server:
                fork_server.close()
            fork_server = self._started[kind] = self._start(kind)
        return fork_server

    def _start(self, kind: str) -> ForkServer:
        if kind == "c":
            return ForkServer(self.c_guest)
        with_numpy = kind == "numpy"
        preload = [*self._preload, *["sandbox.inside.with_numpy"] * with_numpy]
        return ForkServer(self.guest, preload, ["referee", *["numpy"] * with_numpy])

    def twin(self) -> "ForkServers":
        """Separate fork servers, which lie elsewhere in memory. Kept until `cool_down`."""
        self._twin = self._twin or ForkServers(self._games)
        return self._twin

    def cool_down(self) -> None:
        """Keep only the plain fork server, which nearly every job needs."""
        if self._twin:
            self._twin.close()
        for kind in self._started.keys() - {"python"}:
            self._started.pop(kind).close()

    def close(self) -> None:
        self.cool_down()
        while self._started:
            self._started.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
