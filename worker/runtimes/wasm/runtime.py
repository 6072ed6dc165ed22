"""WebAssembly as a runtime."""

import posixpath
import re
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from referee.bots.log import Log
from referee.bots.program import Program
from referee.bots.uploads import Upload
from referee.errors import InputError
from referee.game import Game
from referee.tabletop import as_json
from worker.runtimes.interface import Claim, Runtime
from worker.runtimes.wasm.building import MODULE, build, is_buildable, is_tourk_player

if TYPE_CHECKING:
    from referee.bots.player import BotPlayer
    from sandbox.host.selftest import Wall
    from worker.seats.player import SandboxedPlayer

_MAGIC = b"\0asm"
_STARTERS = Path(__file__).with_name("starters")


class WasmRuntime(Runtime):
    name, title, suffix = "wasm", "WebAssembly", ".wasm"
    why_unrepeatable = "running out of stack, whose depth depends on the machine"
    runs_in_process = is_safe_in_process = is_binary = True

    @property
    def languages(self) -> dict[str, str]:
        return {"c": ".c", "cpp": ".cpp", "rust": ".rs"}

    def recognise(self, upload: Upload) -> Claim:
        modules = self._modules(upload)
        # A bot in another language may hold a module as data.
        has_python = any(path.lower().endswith(".py") for path in upload.files)
        is_named = MODULE in map(posixpath.basename, modules)
        if is_tourk_player(upload) or (has_python and not is_named and not upload.is_single_file):
            return Claim.NONE
        return Claim.CERTAIN if modules else Claim.NONE

    def _modules(self, upload: Upload) -> list[str]:
        return [
            path
            for path, data in upload.files.items()
            if path.lower().endswith(self.suffix) or (upload.is_single_file and data[:4] == _MAGIC)
        ]

    def prepare(self, upload: Upload) -> Program:
        modules = self._modules(upload)
        entry, *others = [path for path in modules if posixpath.basename(path) == MODULE] or modules
        if others:
            found = " and ".join(modules[:10])
            raise InputError(f"{upload.name} holds {found}; name the one to play {MODULE}")
        module = upload.files[entry]
        if not module.startswith(_MAGIC):
            raise InputError(f"{entry} is not a WebAssembly module; `cardhall build` makes one")
        if module[6:8] == b"\1\0":
            raise InputError(f"{entry} is a component; build it for wasm32-wasip1, not wasip2")
        return Program({entry: module, **upload.files}, self.name)

    def build(self, upload: Upload) -> Upload | None:
        # An archive that already holds its module is played as it is.
        is_ready = upload.folder is None and self._modules(upload)
        return build(upload) if is_buildable(upload) and not is_ready else None

    def player_class(self) -> "type[SandboxedPlayer]":
        from worker.runtimes.wasm.player import WasmPlayer

        return WasmPlayer

    def seat_in_process(self, game: Game, program: Program, log: Log) -> "BotPlayer":
        from worker.runtimes.wasm.in_process import InProcessWasmPlayer

        return InProcessWasmPlayer(game, program, log)

    def self_test(self) -> "list[Wall]":
        from worker.runtimes.wasm.selftest import examine_wasmtime

        return [examine_wasmtime()]

    def plays(self, game: Game) -> bool:
        return True

    def starter(self, game: Game, filename: str) -> bytes:
        suffix = Path(filename).suffix
        if suffix not in self.languages.values():
            raise InputError("a module is built from a starter in C, C++ or Rust; see cardhall new")
        seats = 1 if game.solitaire else game.ladder_bots
        view = as_json(game.start("0", seats, game.read_options({})).view(0))
        words = {
            "GAME_TITLE": game.title,
            "GAME_NAME": game.name,
            "THIS_FILE": filename,
            "OPPONENTS": " ".join(["house:random"] * (game.ladder_bots - 1)),
            "GAME_QUESTIONS": ", ".join(each.name for each in game.callbacks if not each.observes),
            "VIEW_FIELDS": "\n//   ".join(textwrap.wrap(", ".join(view), 76)),
        }
        text = (_STARTERS / f"starter{suffix}").read_text(encoding="utf-8")
        return re.sub("|".join(words), lambda found: words[found[0]], text).encode(errors="replace")
