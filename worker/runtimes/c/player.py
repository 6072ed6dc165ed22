"""A C player in the sandbox. It is compiled when it first takes a seat."""

from worker.runtimes.c.builds import SERVER, build_accepted, build_upload
from worker.runtimes.c.requests import Build, LoadC
from worker.seats.fork_servers import ServerSpec
from worker.seats.player import SandboxedPlayer
from worker.seats.requests import Load


class CPlayer(SandboxedPlayer):
    _build: Build | None = None

    def server_spec(self) -> ServerSpec:
        return SERVER

    def check_loads(self) -> None:
        """Also raises InputError, on a machine where C cannot be compiled."""
        self._build = build_upload(self._game, self.program, self._fork_servers, self._limits)
        super().check_loads()

    def _load_request(self, load: Load) -> tuple[object, int]:
        if self._build is None:
            self._build = build_accepted(self._game, self.program, self._fork_servers, self._limits)
        self._entry = self._build.entry
        heap_bytes = self._limits.c_heap_bytes
        request = LoadC(load._replace(entry=self._entry), self._build, heap_bytes)
        return request, len(self._build.image) + heap_bytes
