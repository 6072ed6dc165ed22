"""Python as a runtime."""

from typing import TYPE_CHECKING

from referee.bots.entry import is_python
from referee.bots.log import Log
from referee.bots.notebooks import code_cells, is_notebook
from referee.bots.program import Program
from referee.bots.source import decode_source
from referee.bots.uploads import Upload
from referee.errors import InputError
from referee.game import Game
from worker.runtimes.interface import Claim, Runtime

if TYPE_CHECKING:
    from referee.bots.player import BotPlayer
    from worker.seats.player import SandboxedPlayer


class PythonRuntime(Runtime):
    name, title, suffix = "python", "Python", ".py"
    why_unrepeatable = "looping over a set of objects that are hashed by their address"
    runs_in_process = True

    def recognise(self, upload: Upload) -> Claim:
        if any(map(is_python, upload.files)):
            return Claim.USUAL
        is_possible = upload.is_single_file or any(map(is_notebook, upload.files))
        return Claim.WEAK if is_possible else Claim.NONE

    def prepare(self, upload: Upload) -> Program:
        files = dict(upload.files)
        for path in files if upload.is_single_file else filter(is_python, files):
            files[path] = decode_source(files[path]).encode(errors="replace")
        if upload.is_single_file:
            ((path, data),) = files.items()
            if is_notebook(path) or (data.lstrip().startswith(b"{") and b'"nbformat"' in data):
                if not code_cells(path, data):
                    raise InputError(f"{path} is a notebook with no code cells")
                path = path if is_notebook(path) else f"{path}.ipynb"
                return Program({path: data}, self.name)
        return Program(files, self.name, upload.folder)

    def player_class(self) -> "type[SandboxedPlayer]":
        from worker.runtimes.python.player import PythonPlayer

        return PythonPlayer

    def seat_in_process(self, game: Game, program: Program, log: Log) -> "BotPlayer":
        from referee.bots.trusted import TrustedPlayer

        return TrustedPlayer(game, program, log)
