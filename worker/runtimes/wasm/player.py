"""A WebAssembly bot in the sandbox."""

import binascii
from contextlib import closing
from dataclasses import replace
from typing import cast

from referee.bots.limits import MIB
from referee.errors import FoulError, FoulKind
from referee.game import Call, Move, State
from referee.player import Sitting
from sandbox.errors import ProgramError
from sandbox.host.process import Process
from sandbox.host.replies import tampered
from worker.runtimes.compiled import BuildCache, CompiledPlayer
from worker.runtimes.wasm.questions import Questioner, entry_of, terms_for
from worker.runtimes.wasm.requests import Compile
from worker.seats.fork_servers import ServerSpec
from worker.seats.requests import Load

SERVER = ServerSpec("worker.runtimes.wasm.guest", packages=("referee", "wasmtime"))
_COMPILER_MEMORY_BYTES = 1024 * MIB
_MOST_COMPILED_BYTES = 48 * MIB
_RUNTIME_BYTES = 32 * MIB
"""For wasmtime itself, its tables and its stack."""

_builds = BuildCache[bytes](len)


class WasmPlayer(CompiledPlayer[bytes]):
    """Its time is fuel. The CPU clock is a backstop, for a slow machine or a fault in wasmtime."""

    _cpu_factor = 5
    _fuel_used = 0

    def server_spec(self) -> ServerSpec:
        return SERVER

    def _compile(self) -> bytes:
        self._entry = entry_of(self.program)
        request = Compile(self.program.files[self._entry], self._limits.memory_bytes)
        return _builds.get(tuple(request), lambda: self._compile_behind_walls(request))

    def _compile_behind_walls(self, request: Compile) -> bytes:
        # The compiler times its own passes. None of the module's code runs in this process.
        server = self._fork_servers.get(SERVER)
        with closing(server.spawn(_COMPILER_MEMORY_BYTES, with_clock=True)) as process:
            process.set_budget(self._limits.wasm_compile_seconds)
            try:
                return _collect(process, request)
            except ProgramError as error:
                doing = " " if error.reported else " cannot be compiled: the compiler "
                raise FoulError(
                    cast(FoulKind, error.kind), self._entry + doing + error.message
                ) from None

    def _load_request(self, load: Load) -> tuple[object, int]:
        """The compiled module is machine code that a child made, so only a child loads it."""
        compiled, self._questioner, self._fuel_used = (
            self._build(),
            Questioner(self._game, self._entry),
            0,
        )
        load = load._replace(entry=self._entry, program=replace(self.program, files={}))
        terms = terms_for(self.program, load.seed, self._limits)
        return (load, compiled, terms), 4 * len(compiled) + _RUNTIME_BYTES

    def _ask(self, calls: list[Call], asked: str, state: State) -> Move:
        answer = self._exchange(self._questioner.question(calls, state))
        return self._questioner.move(answer)

    def _exchange(self, request: object) -> object:
        try:
            return self._process.exchange(request)
        except ProgramError as error:
            if error.kind == "time":
                self._fuel_used += int(self._limits.game_seconds * self._limits.fuel_per_second)
            raise self._foul(error, "while it was asked") from None

    def _foul(self, error: ProgramError, doing: str) -> FoulError:
        foul = super()._foul(error, doing)
        message = f"{self._entry}: {foul.message}" if error.reported else foul.message
        return FoulError(foul.kind, message, foul.traceback)

    def _inform(self, calls: list[Call]) -> None:
        """A module hears only its questions."""

    def _origin(self, callback: str) -> str:
        return self._entry

    def _cpu_used(self) -> float:
        return self._fuel_used / self._limits.fuel_per_second

    def start(self, sitting: Sitting) -> None:
        super().start(sitting)
        self._read_fuel()

    def end_game(self, state: State) -> None:
        self._read_fuel()
        super().end_game(state)

    def _read_fuel(self) -> None:
        used = self._exchange(None)
        self._fuel_used = used if type(used) is int and 0 <= used < 2**64 else 0


def _collect(process: Process, request: Compile) -> bytes:
    compiled, piece = bytearray(), process.exchange_in_turns(request)
    while piece:
        try:
            compiled += binascii.a2b_base64(piece)
        except (ValueError, TypeError):
            raise tampered("a piece that is not base64") from None
        if len(compiled) > _MOST_COMPILED_BYTES:
            raise ProgramError(
                "memory", f"made more than {_MOST_COMPILED_BYTES // MIB} MiB of code"
            )
        piece = process.exchange(None)
    return bytes(compiled)
