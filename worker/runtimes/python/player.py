"""A Python bot in the sandbox."""

from worker.runtimes.python.servers import server_spec
from worker.seats.fork_servers import ServerSpec
from worker.seats.player import SandboxedPlayer


class PythonPlayer(SandboxedPlayer):
    def server_spec(self) -> ServerSpec:
        # A game outside the shared set gets its own fork server, so that it can break no other.
        shared, name = self._fork_servers.games, self._game.name
        return server_spec(shared if name in shared else [name], self.program.mentions_numpy)
