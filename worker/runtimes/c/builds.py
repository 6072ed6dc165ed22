"""Compiles and vets a C player, once for each source and worker process."""

from contextlib import closing
from functools import cache
from typing import cast

from referee.bots.limits import Limits
from referee.bots.program import Program
from referee.errors import FoulError, FoulKind, InputError
from referee.folders import folder_of
from referee.game import LIFECYCLE, Game
from sandbox.c.compiler import Compiler
from sandbox.c.sources import Sources
from sandbox.c.toolchain import NoCompilerError, find_toolchain
from sandbox.errors import ProgramError, SandboxError
from sandbox.host.replies import storable
from worker.runtimes.c.requests import Build, Vet
from worker.runtimes.c.units import choose_units
from worker.runtimes.compiled import BuildCache
from worker.seats.fork_servers import ForkServers, ServerSpec

SERVER = ServerSpec("worker.runtimes.c.guest")

_builds = BuildCache[Build](lambda build: len(build.image))
_compiler = cache(Compiler)


def build_upload(game: Game, program: Program, fork_servers: ForkServers, limits: Limits) -> Build:
    """Raises FoulError for a fault in the source, and InputError if there is no compiler."""
    # The names count too, since files include one another by name.
    inputs = [game.name, sorted(program.files.items())]
    try:
        return _builds.get(inputs, lambda: _compile(game, program, fork_servers, limits))
    except SandboxError as error:
        _compiler.cache_clear()  # The toolchain may have been upgraded or removed.
        if isinstance(error, NoCompilerError):
            raise InputError(f"C players cannot be compiled here: {error}") from None
        raise


def _compile(game: Game, program: Program, fork_servers: ForkServers, limits: Limits) -> Build:
    headers = {path.name: path.read_bytes() for path in folder_of(game).glob("*.h")}
    if not headers:
        raise InputError(
            f"{game.name} takes C only as a WebAssembly module, with a main function; "
            f"see cardhall new {game.name} --language c"
        )
    units = choose_units(program.files, [each.name for each in game.callbacks if each.required])
    try:
        return _compile_and_vet(game, Sources(program.files, units, headers), fork_servers, limits)
    except ProgramError as error:
        named = error.message.startswith(tuple(program.files))
        message = error.message if named else f"{units[0]}: {error.message}"
        raise FoulError(cast(FoulKind, error.kind), storable(message)) from None


def _compile_and_vet(
    game: Game, sources: Sources, fork_servers: ForkServers, limits: Limits
) -> Build:
    compiler, entry, preprocessed = _compiler(), sources.units[0], b""

    def vet(image: bytes) -> None:
        callbacks = [*game.callbacks, *LIFECYCLE]
        with closing(fork_servers.get(SERVER).spawn(limits.memory_bytes)) as process:
            process.set_budget(limits.load_seconds)
            request = Vet(entry, preprocessed, image, min(sources.headers), callbacks)
            process.exchange_in_turns(request)

    try:
        preprocessed = compiler.preprocess(sources, limits.c_compile_seconds)
        image = compiler.compile(sources, limits.c_compile_seconds)
    except ProgramError:
        if find_toolchain() != compiler.toolchain:
            raise SandboxError("the C compiler changed while it was in use") from None
        vet(b"")
        raise
    vet(image)
    return Build(entry, compiler.runtime, image)
