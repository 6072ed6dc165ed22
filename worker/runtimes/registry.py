"""Every runtime, and what the rest of Cardhall asks of whichever one fits."""

from pathlib import Path
from typing import TYPE_CHECKING

from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.bots.program import Program
from referee.bots.uploads import Upload, open_upload, read_upload
from referee.game import Game
from worker.runtimes.c.runtime import CRuntime
from worker.runtimes.interface import Runtime
from worker.runtimes.python.runtime import PythonRuntime
from worker.runtimes.refusals import no_source_error, refuse_unless_source

if TYPE_CHECKING:
    from worker.seats.fork_servers import ForkServers
    from worker.seats.player import SandboxedPlayer

DEFAULT_RUNTIME = PythonRuntime()
"""It runs the house bots, and takes a single file whose name gives no language."""
RUNTIMES: dict[str, Runtime] = {each.name: each for each in (DEFAULT_RUNTIME, CRuntime())}
"""In order of precedence, for an upload that holds files of several languages."""


def runtime_for(*paths: str) -> Runtime | None:
    sure = [each for each in RUNTIMES.values() if any(map(each.is_source, paths))]
    likely = [each for each in RUNTIMES.values() if any(map(each.may_be_source, paths))]
    return next(iter(sure + likely), None)


def prepare(upload: Upload) -> Program:
    """Raises InputError with the cause, if the upload is not a bot."""
    runtime = runtime_for(*upload.files)
    if upload.is_single_file:
        refuse_unless_source(upload, RUNTIMES.values())
    elif runtime is None:
        raise no_source_error(upload, RUNTIMES.values())
    return (runtime or DEFAULT_RUNTIME).prepare(upload)


def unpack(filename: str, data: bytes, limits: Limits) -> Program:
    return prepare(open_upload(filename, data, limits))


def read_program(path: Path, limits: Limits) -> Program:
    return prepare(read_upload(path, limits))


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


def starter(game: Game, filename: str) -> bytes:
    """In the language that the file's name ends in."""
    return (runtime_for(filename) or DEFAULT_RUNTIME).starter(game, filename)
