"""C as a runtime."""

from typing import TYPE_CHECKING

from referee.bots.program import Program
from referee.bots.source import decode_source
from referee.bots.uploads import Upload, safe_filename
from referee.errors import InputError
from worker.runtimes.interface import Runtime

if TYPE_CHECKING:
    from sandbox.host.selftest import Wall
    from worker.seats.player import SandboxedPlayer


class CRuntime(Runtime):
    name, title, suffix = "c", "C", ".c"
    why_unrepeatable = "reading a variable that was never set, or using an address as a number"

    def prepare(self, upload: Upload) -> Program:
        path, *others = sources = list(filter(self.is_source, upload.files))
        if others:
            held = ", ".join(sources[:10])
            raise InputError(f"a C player is one .c file, but {upload.name} holds {held}")
        source = decode_source(upload.files[path]).encode(errors="replace")
        return Program({safe_filename(path): source}, self.name)

    def player_class(self) -> "type[SandboxedPlayer]":
        from worker.runtimes.c.player import CPlayer

        return CPlayer

    def self_test(self) -> "list[Wall]":
        from sandbox.c.selftest import examine_compiler

        return [examine_compiler()]
