"""A C player in the sandbox. It is compiled when it first takes a seat."""

from worker.runtimes.c.builds import SERVER, build_upload
from worker.runtimes.c.requests import Build, LoadC
from worker.runtimes.compiled import CompiledPlayer
from worker.seats.fork_servers import ServerSpec
from worker.seats.requests import Load


class CPlayer(CompiledPlayer[Build]):
    def server_spec(self) -> ServerSpec:
        return SERVER

    def _compile(self) -> Build:
        return build_upload(self._game, self.program, self._fork_servers, self._limits)

    def _load_request(self, load: Load) -> tuple[object, int]:
        build, heap_bytes = self._build(), self._limits.c_heap_bytes
        self._entry = build.entry
        request = LoadC(load._replace(entry=build.entry), build, heap_bytes)
        return request, len(build.image) + heap_bytes
