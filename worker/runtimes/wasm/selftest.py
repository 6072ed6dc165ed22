"""Tries wasmtime for real on this host, behind the walls."""

from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.bots.program import Program
from referee.errors import FoulError
from referee.games import NAMES, get_game
from sandbox.errors import SandboxError
from sandbox.host.selftest import Wall
from worker.runtimes.wasm.player import WasmPlayer
from worker.seats.fork_servers import ForkServers

_ENDLESS = b'(module (memory (export "memory") 1) (func (export "_start") (loop (br 0))))'


def examine_wasmtime() -> Wall:
    """Not a required wall: without it WebAssembly bots cannot play, and all else works."""
    program, limits = Program({"a module": _ENDLESS}, "wasm"), Limits(fuel_per_second=1000)
    holds, detail = False, "an endless loop was not stopped"
    try:
        with ForkServers([]) as fork_servers:
            WasmPlayer(get_game(NAMES[0]), program, Log(), fork_servers, limits).check_loads()
    except (FoulError, SandboxError) as error:
        holds, detail = "units of fuel" in str(error), str(error).partition(" (")[0]
    return Wall("WebAssembly", holds, False, detail, "reinstall the package wasmtime")
