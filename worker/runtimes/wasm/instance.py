"""Runs one module from its start until it fouls or is stopped.

The calls into Python go through the "unchecked" functions of wasmtime's C interface. The Python
package's own wrapper takes longer for each call than the rest of a decision does.
"""

import ctypes
import itertools
import re
import struct
from collections.abc import Callable
from functools import lru_cache
from typing import NoReturn

import wasmtime
from wasmtime import _ffi as ffi

from referee.bots.limits import size_in_words
from referee.errors import FoulError
from worker.runtimes.wasm.console import Console
from worker.runtimes.wasm.engine import WASI, engine, in_one_line, whole_pages
from worker.runtimes.wasm.files import Files, WasiError
from worker.runtimes.wasm.fuel import Fuel
from worker.runtimes.wasm.requests import Question, Terms
from worker.runtimes.wasm.wasi import PARAMETERS, Wasi

_FUEL_A_CALL = 15_000
"""About what a call into Python takes, so that a loop of them runs out of fuel before CPU time."""
_MOST_TABLE_ELEMENTS = 1_000_000
_FRAMES_SHOWN = 20
_FAILED_ALLOCATION = re.compile(r"operator new|alloc_error|rust_oom|bad_alloc")
_LIBRARY_FRAME = re.compile(r"_|(std|core|alloc|panic_\w+|wasi\w*)::|<|rust_|abort$|operator new")

_functions: dict[int, tuple["Instance", Callable[..., None], struct.Struct]] = {}
"""By the number that wasmtime hands back."""
_numbers = itertools.count(1)
_SLOTS = ctypes.c_uint32 * (4 * max(map(len, PARAMETERS.values())))
"""Each argument has 16 bytes, and the result takes the place of the first."""
_slots_at = lru_cache(64)(_SLOTS.from_address)


def _call(number: int, caller: int, address: int, count: int) -> int:
    """Every call from a module comes here. Returns the address of a trap, or 0."""
    instance, function, layout = _functions[number]
    slots = _slots_at(address)
    try:
        instance.fuel.charge(_FUEL_A_CALL)
        function(*layout.unpack_from(slots))
        slots[0] = 0
    except WasiError as error:
        slots[0] = error.args[0]
    except BaseException as error:
        instance._error = error
        return ctypes.cast(ffi.wasmtime_trap_new(b"stop", 4), ctypes.c_void_p).value or 0
    return 0


# Made on import, since creating a ctypes callback may need a temporary file.
_callback = ctypes.CFUNCTYPE(*[ctypes.c_size_t] * 5)(_call)
_CALLBACK = ctypes.cast(_callback, ffi.wasmtime_func_unchecked_callback_t)
_NO_FINALIZER = ctypes.cast(0, ctypes.CFUNCTYPE(None, ctypes.c_void_p))


class Instance:
    """`exchange` hands over the last answer, None at first, and waits for the next question."""

    def __init__(
        self,
        module: wasmtime.Module,
        terms: Terms,
        exchange: Callable[[str | None], Question],
        log: Callable[[str], None],
    ) -> None:
        self._module, self._terms, self._exchange = module, terms, exchange
        self._store = wasmtime.Store(engine(terms.memory_bytes))
        self._store.set_limits(whole_pages(terms.memory_bytes), _MOST_TABLE_ELEMENTS, tables=10)
        self.fuel = Fuel(self._store, terms.fuel_per_second, terms.load_fuel)
        self._console = Console(self._next_line, log)
        self._wasi = Wasi(self._bytes_at, self._console, Files(terms.files), self.fuel, terms.entry)
        self._wasi.reseed(terms.seed)
        self._memory: wasmtime.Memory | None = None
        self._view = memoryview(b"")
        self._numbers: list[int] = []
        self._error: BaseException | None = None

    def run(self) -> NoReturn:
        """Raises FoulError, or whatever `exchange` raised."""
        try:
            self._start()(self._store)
        except (wasmtime.Trap, wasmtime.WasmtimeError) as stop:
            if not isinstance(self._error, FoulError | None):
                raise self._error from None
            raise self._foul(stop) from None
        else:
            raise FoulError("crash", "returned from main; a bot must go on reading questions")
        finally:
            self._console.finish()
            for number in self._numbers:
                del _functions[number]
            self._view.release()
            self._store.close()

    def _start(self) -> wasmtime.Func:
        linker = wasmtime.Linker(engine(self._terms.memory_bytes))
        for place, name in dict.fromkeys((i.module, i.name or "") for i in self._module.imports):
            if place != WASI or name not in PARAMETERS:
                raise FoulError(
                    "forbidden",
                    f"imports {place[:100]}.{name[:100]}, but a bot may import only {WASI}; "
                    "build it for wasm32-wasi, and link in every function that it calls",
                )
            self._define(linker, name)
        exports = linker.instantiate(self._store, self._module).exports(self._store)
        memory, start = exports.get("memory"), exports.get("_start")
        is_command = isinstance(start, wasmtime.Func) and not start.type(self._store).params
        if not (isinstance(memory, wasmtime.Memory) and is_command):
            raise FoulError("crash", "is not a WASI command: it must export _start and memory")
        assert isinstance(start, wasmtime.Func)
        self._memory = memory
        return start

    def _define(self, linker: wasmtime.Linker, name: str) -> None:
        kinds = PARAMETERS[name]
        layout = struct.Struct("<" + "".join("I12x" if kind == "i" else "Q8x" for kind in kinds))
        self._numbers.append(number := next(_numbers))
        _functions[number] = self, self._wasi.function(name), layout
        i32, i64 = wasmtime.ValType.i32, wasmtime.ValType.i64
        parameters = [i32() if kind == "i" else i64() for kind in kinds]
        signature = wasmtime.FuncType(parameters, [] if name == "proc_exit" else [i32()])
        names = (WASI.encode(), len(WASI), name.encode(), len(name))
        ffi.wasmtime_linker_define_func_unchecked(
            linker.ptr(), *names, signature.ptr(), _CALLBACK, number, _NO_FINALIZER
        )

    def _bytes_at(self, address: int, size: int) -> memoryview:
        if address + size > len(self._view):
            if self._memory is None:
                raise FoulError("crash", "called WASI before _start")
            self._view = memoryview(self._memory.get_buffer_ptr(self._store)).cast("B")
            if address + size > len(self._view):
                raise FoulError("crash", "gave WASI an address outside its memory")
        return self._view[address : address + size]

    def _next_line(self, answer: str | None) -> bytes:
        seed, line = self._exchange(answer)
        if seed is not None:
            self._wasi.reseed(seed)
            self.fuel.renew(self._terms.game_fuel)
        return b'%s,"fuel":%d}\n' % (line, self.fuel.left())

    def _foul(self, stop: wasmtime.Trap | wasmtime.WasmtimeError) -> FoulError:
        names = _function_names(str(stop))
        code = stop.trap_code if isinstance(stop, wasmtime.Trap) else None
        cause = in_one_line(str(stop).rpartition("wasm trap: ")[2])
        if isinstance(self._error, FoulError):
            foul = self._error
        elif code == wasmtime.TrapCode.OUT_OF_FUEL:
            foul = self.fuel.exhausted()
        elif self._is_out_of_memory(names, cause):
            foul = FoulError(
                "memory", f"used up its {size_in_words(self._terms.memory_bytes)} of memory"
            )
        elif code == wasmtime.TrapCode.UNREACHABLE:
            foul = FoulError("crash", "trapped: aborted, or reached `unreachable`")
        else:
            foul = FoulError("crash", f"trapped: {cause}" if code else f"cannot start: {cause}")
        own = [name for name in names if not _LIBRARY_FRAME.match(name)] or names
        where = f" (in {own[0]})" if own else ""
        traceback = "".join(f"  in {name}\n" for name in reversed(names[:_FRAMES_SHOWN]))
        return FoulError(foul.kind, foul.message + where, traceback)

    def _is_out_of_memory(self, names: list[str], cause: str) -> bool:
        """A refused `memory.grow` is no trap. The module's library aborts, so its stack tells."""
        if self._memory is None:
            return "exceeds memory limits" in cause
        is_full = self._memory.data_len(self._store) > 0.95 * self._terms.memory_bytes
        return is_full or any(map(_FAILED_ALLOCATION.search, names))


def _function_names(message: str) -> list[str]:
    """From the innermost outwards. Only wasmtime's text has the names demangled."""
    found = re.findall(r"(?m)^ *\d+: +\S+ - [^!\n]*!(.*)$", message)
    return [re.sub(r"::h[0-9a-f]{16}$", "", name)[:200] for name in found]
