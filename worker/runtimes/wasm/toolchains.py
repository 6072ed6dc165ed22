"""The compilers that can make a WASI command, as found on the author's own machine."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from referee.errors import InputError
from worker.runtimes.wasm.sections import without_debugging_information

_INSTALL_C = (
    "no compiler here can build C or C++ for WebAssembly. Install one of these:\n"
    "  pip install ziglang    (in Cardhall's environment; or put zig on PATH)\n"
    "  apt install clang lld wasi-libc "
    "libc++-dev-wasm32 libclang-rt-dev-wasm32\n"
    "  the WASI SDK, with WASI_SDK_PATH set to its folder"
)
_INSTALL_RUST = (
    "no Rust here can build for WebAssembly. Install one of these:\n"
    "  rustup target add wasm32-wasip1\n"
    "  apt install rustc cargo libstd-rust-dev-wasm32"
)
_C_FLAGS = ("-O2", "-Wl,-z,stack-size=1048576")
# With the stack first, overflowing it is a trap and does not overwrite the data.
_CLANG_FLAGS = ("--target=wasm32-wasi", "-Wl,--stack-first")
_RUST_TARGETS = ("wasm32-wasip1", "wasm32-wasi")
_RUST_FLAGS = ("-C", "opt-level=3", "-C", "strip=debuginfo")
_LINES_SHOWN = 60


def build_c(folder: Path, sources: Sequence[str], output: Path) -> None:
    """C, or C++ if any of the sources is. Raises InputError."""
    is_cpp = not all(source.lower().endswith(".c") for source in sources)
    dialect = ["-std=c++20", "-fno-exceptions"] if is_cpp else []
    for compiler in _c_compilers(is_cpp):
        command = [*compiler, *_C_FLAGS, *dialect, "-I.", "-Iinclude", "-o", str(output)]
        run = _run([*command, *(f"./{source}" for source in sources)], folder)
        if run.returncode == 0:
            output.write_bytes(without_debugging_information(output.read_bytes()))
            return
        if _builds_anything(command, is_cpp):
            raise _failure(sources[0], run)
    raise InputError(_INSTALL_C)


def _c_compilers(is_cpp: bool) -> Iterator[list[str]]:
    clang, driver = ("clang++", "c++") if is_cpp else ("clang", "cc")
    if sdk := os.environ.get("WASI_SDK_PATH"):
        yield [os.path.join(sdk, "bin", clang), *_CLANG_FLAGS]
    if shutil.which(clang):
        yield [clang, *_CLANG_FLAGS]
    if shutil.which("zig"):
        yield ["zig", driver, "-target", "wasm32-wasi"]
    if find_spec("ziglang"):
        yield [sys.executable, "-m", "ziglang", driver, "-target", "wasm32-wasi"]


def _builds_anything(command: list[str], is_cpp: bool) -> bool:
    """Tells a fault in the source from a compiler that lacks its WASI libraries."""
    name, header = ("empty.cpp", "vector") if is_cpp else ("empty.c", "stdio.h")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(f"#include <{header}>\nint main(void) {{}}\n")
        return _run([*command, name], Path(folder)).returncode == 0


def build_rust(folder: Path, source: str, output: Path) -> None:
    rustc, target = _find_rust()
    command = [str(rustc), "--edition=2021", "--crate-name=bot", "--target", target, *_RUST_FLAGS]
    if (run := _run([*command, "-o", str(output), f"./{source}"], folder)).returncode:
        raise _failure(source, run)


def build_cargo(folder: Path, output: Path) -> None:
    rustc, target = _find_rust()
    cargo = shutil.which("cargo", path=rustc.parent) or "cargo"
    command = [cargo, "build", "--release", "--target", target]
    settings = {"RUSTC": str(rustc), "CARGO_PROFILE_RELEASE_STRIP": "debuginfo"}
    run = _run([*command, "--message-format=json-render-diagnostics"], folder, settings)
    if run.returncode:
        raise _failure(folder.name, run)
    reports = (json.loads(line) for line in run.stdout.splitlines() if line.startswith("{"))
    programs = [Path(report["executable"]) for report in reports if report.get("executable")]
    chosen = [path for path in programs if path.stem == "bot"] or programs
    if len(chosen) != 1:
        raise InputError(f"{folder.name} must build one program, or one that is named bot")
    shutil.copyfile(chosen[0], output)


def _find_rust() -> tuple[Path, str]:
    for folder in os.get_exec_path():
        if rustc := shutil.which("rustc", path=folder):
            for target in _RUST_TARGETS:
                run = _run([rustc, "--print", "target-libdir", "--target", target])
                if run.returncode == 0 and Path(run.stdout.strip()).is_dir():
                    return Path(rustc).absolute(), target
    raise InputError(_INSTALL_RUST)


def _run(
    command: list[str], folder: Path | None = None, settings: dict[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=os.environ | (settings or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    except OSError as error:
        return subprocess.CompletedProcess(command, 1, "", f"{command[0]}: {error.strerror}")


def _failure(name: str, run: subprocess.CompletedProcess[str]) -> InputError:
    return InputError(
        "\n".join([f"{name} does not compile:", *run.stderr.splitlines()[:_LINES_SHOWN]])
    )
