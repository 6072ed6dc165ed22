"""Fork servers whose Python guest is swapped for another, such as one with its guard off."""

from sandbox.host.fork_server import ForkServer
from worker.seats.fork_servers import ForkServers, ServerSpec


class WithGuest(ForkServers):
    def __init__(self, game: str, guest: str) -> None:
        super().__init__([game])
        self._guest = guest

    def get(self, spec: ServerSpec) -> ForkServer:
        return super().get(spec._replace(guest=self._guest))
