"""Every runtime, and what the rest of Cardhall asks of whichever one fits."""

from pathlib import Path
from typing import TYPE_CHECKING

from referee.bots.archives import zipped
from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.bots.program import Program
from referee.bots.uploads import Upload, as_sent, open_upload, read_upload
from referee.game import Game
from worker.runtimes.c.runtime import CRuntime
from worker.runtimes.interface import Runtime
from worker.runtimes.python.runtime import PythonRuntime
from worker.runtimes.refusals import no_source_error, refuse_unless_source
from worker.runtimes.wasm.runtime import WasmRuntime

if TYPE_CHECKING:
    from worker.seats.fork_servers import ForkServers
    from worker.seats.player import SandboxedPlayer

DEFAULT_RUNTIME = PythonRuntime()
"""It runs the house bots."""
RUNTIMES: dict[str, Runtime] = {
    each.name: each for each in (DEFAULT_RUNTIME, CRuntime(), WasmRuntime())
}
"""Of two with an equal claim to an upload, the earlier takes it."""
LANGUAGES = {name: end for each in RUNTIMES.values() for name, end in each.languages.items()}
"""Those that have starters, each with its files' suffix."""


def prepare(upload: Upload) -> Program:
    """Raises InputError with the cause, if the upload is not a bot."""
    runtime = max(RUNTIMES.values(), key=lambda each: each.recognise(upload))
    if not runtime.recognise(upload):
        raise no_source_error(upload, RUNTIMES.values())
    if upload.is_single_file and not runtime.is_binary:
        refuse_unless_source(upload, RUNTIMES.values())
    return runtime.prepare(upload)


def unpack(filename: str, data: bytes, limits: Limits) -> Program:
    return prepare(open_upload(filename, data, limits))


def build(upload: Upload) -> Upload | None:
    """Compiles source that a server would not. Only for files on the user's own machine."""
    return next(filter(None, (each.build(upload) for each in RUNTIMES.values())), None)


def read_program(path: Path, limits: Limits) -> Program:
    upload = read_upload(path, limits)
    return prepare(build(upload) or upload)


def to_upload(path: Path, limits: Limits) -> tuple[str, bytes]:
    """The name and the bytes that a server gets for this path."""
    built = build(read_upload(path, limits))
    return (built.name, zipped(built.files)) if built else as_sent(path, limits)


def seat_bot(
    game: Game,
    program: Program,
    log: Log,
    fork_servers: "ForkServers",
    limits: Limits,
    trace_returns: bool = False,
) -> "SandboxedPlayer":
    """With `trace_returns`, an illegal move names the line that it was returned from."""
    player_class = RUNTIMES[program.language].player_class()
    return player_class(game, program, log, fork_servers, limits, trace_returns)


def starter(game: Game, filename: str, style: str = "plain") -> bytes:
    """In the language that the file's name ends in."""
    writers = [
        each for each in RUNTIMES.values() if filename.endswith(tuple(each.languages.values()))
    ]
    runtime = next((each for each in writers if each.plays(game)), DEFAULT_RUNTIME)
    return (runtime.search_starter if style == "search" else runtime.starter)(game, filename)
