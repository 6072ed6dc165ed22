"""How wasmtime is set up, so that it runs behind the walls and gives one result everywhere."""

from functools import cache

from wasmtime import Config, Engine, Module, WasmtimeError

from referee.errors import FoulError

WASI = "wasi_snapshot_preview1"
_PAGE_BYTES = 65536


@cache
def engine(memory_bytes: int) -> Engine:
    config = Config()
    config.consume_fuel = True
    config.cranelift_nan_canonicalization = config.wasm_relaxed_simd_deterministic = True
    # A child has one thread, no files, no signal handlers of its own and little address space.
    config.parallel_compilation = config.wasm_threads = config.memory_init_cow = False
    config.signals_based_traps = config.native_unwind_info = config.macos_use_mach_ports = False
    config.memory_guard_size = config.memory_reservation_for_growth = 0
    # One memory, which stays where it is, so that the limit is whole and a view of it stays valid.
    config.wasm_multi_memory = config.wasm_memory64 = config.memory_may_move = False
    config.wasm_gc = config.wasm_exceptions = config.gc_support = False
    config.memory_reservation = whole_pages(memory_bytes)
    return Engine(config)


def whole_pages(size: int) -> int:
    return min(size, 2**32) // _PAGE_BYTES * _PAGE_BYTES


def compile_module(module: bytes, memory_bytes: int) -> Module:
    try:
        return Module(engine(memory_bytes), module)
    except WasmtimeError as error:
        raise FoulError(
            "crash", f"is not a valid WebAssembly module: {in_one_line(error)}"
        ) from None


def in_one_line(error: Exception | str) -> str:
    lines = [line.strip() for line in str(error).splitlines()]
    return ": ".join(line for line in lines if line not in ("", "Caused by:"))[:500]
