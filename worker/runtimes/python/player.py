"""A Python bot in the sandbox."""

from worker.runtimes.python.servers import server_spec
from worker.seats.fork_servers import ServerSpec
from worker.seats.player import SandboxedPlayer


class PythonPlayer(SandboxedPlayer):
    def server_spec(self) -> ServerSpec:
        return server_spec(self._fork_servers.games, self.program.mentions_numpy)
