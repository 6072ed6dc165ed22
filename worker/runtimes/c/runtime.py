"""C as a runtime."""

import posixpath
from typing import TYPE_CHECKING

from referee.bots.program import Program
from referee.bots.source import decode_source
from referee.bots.uploads import Upload
from worker.runtimes.interface import Runtime

if TYPE_CHECKING:
    from sandbox.host.selftest import Wall
    from worker.seats.player import SandboxedPlayer


class CRuntime(Runtime):
    name, title, suffix = "c", "C", ".c"
    why_unrepeatable = "reading a variable that was never set, or using an address as a number"

    def prepare(self, upload: Upload) -> Program:
        top = posixpath.commonpath([posixpath.dirname(path) for path in upload.files])
        files = {
            path.removeprefix(f"{top}/"): (
                decode_source(data).encode(errors="replace") if _is_text(path) else data
            )
            for path, data in upload.files.items()
        }
        return Program(files, self.name)

    def player_class(self) -> "type[SandboxedPlayer]":
        from worker.runtimes.c.player import CPlayer

        return CPlayer

    def self_test(self) -> "list[Wall]":
        from sandbox.c.selftest import examine_compiler

        return [examine_compiler()]


def _is_text(path: str) -> bool:
    return path.lower().endswith((".c", ".h", ".inc"))
