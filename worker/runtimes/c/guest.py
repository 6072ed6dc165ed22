"""Runs inside a sandboxed child: receives one compiled C player, and calls it for the referee."""

import sys
from collections.abc import Callable
from ctypes import c_int
from traceback import walk_stack
from typing import Any, NoReturn

from referee.bots.runner import RESEED
from sandbox.c.elf import Image
from sandbox.c.loaded import LoadedProgram
from sandbox.c.names import SOURCE_FOLDER
from sandbox.c.vetting import Mentions, check_calls, check_needs
from sandbox.errors import ProgramError
from sandbox.inside import channel
from worker.runtimes.c.requests import LoadC, Vet
from worker.seats.guest import open_log_sink
from worker.seats.requests import NATIVE_CALL, ORIGIN

_POINTER = "cardhall_{}"
"""What a game's header exports for each callback."""
_List = c_int * 128
"""Longer than any hand, so that a player may use the end of one as scratch space."""


def serve() -> None:
    request = channel.receive()
    if isinstance(request, Vet):
        try:
            _vet(request)
        except ProgramError as error:
            channel.fail(error.kind, error.message)
        channel.answer(None)
        channel.receive()
    else:
        _answer_requests(request.load.entry, _load(request))


def _vet(request: Vet) -> None:
    file, mentions = request.file, Mentions(request.preprocessed)
    check_calls(file, mentions)
    if not request.image:
        return
    image = Image(request.image)
    if any(_POINTER.format(callback.name) not in image.exports for callback in request.callbacks):
        raise ProgramError("crash", f'{file}: the line #include "{request.header}" is missing')
    missing = [callback for callback in request.callbacks if callback.name in image.needs]
    if problems := [f"{file}: the callback {c} is missing" for c in missing if c.required]:
        raise ProgramError("crash", "; ".join(problems))
    check_needs(file, mentions, sorted(set(image.needs) - {c.name for c in missing}))


def _load(request: LoadC) -> dict[str, Callable[..., Any]]:
    load, sink = request.load, open_log_sink(request.load)
    names = [callback.name for callback in load.callbacks]

    def on_message(level: int, text: bytes) -> None:
        sink.write(level, text.decode(errors="replace").removesuffix("\n"))
        program.log_level.value = sink.level

    def on_fault(kind: str, file: bytes, line: int, text: bytes) -> NoReturn:
        codes = (frame.f_code for frame, _ in walk_stack(sys._getframe()))
        doing = next(
            (f"in {c.co_name}" for c in codes if c.co_filename == NATIVE_CALL), "while loading"
        )
        name = file.decode(errors="replace").removeprefix(SOURCE_FOLDER)
        place = load.program.place(name if name in load.program.files else load.entry, line)
        channel.fail(kind, f"{place}: {text.decode(errors='replace')} ({doing})")

    try:
        program = LoadedProgram(
            request.build.runtime,
            request.build.image,
            names,
            request.heap_bytes,
            on_message,
            on_fault,
        )
    except MemoryError:
        on_fault("memory", b"", 0, b"its static data goes over the memory limit")
    except ValueError as error:
        on_fault("crash", b"", 0, str(error).encode())
    program.log_level.value = sink.level
    program.reseed(load.seed)
    program.construct()
    found = {name: program.function_behind(_POINTER.format(name)) for name in names}
    functions = {name: _caller(name, function) for name, function in found.items() if function}
    own_shutdown: Callable[[int], Any] = functions.get("shutdown", lambda you: None)

    def shutdown(you: int) -> None:
        own_shutdown(you)
        if held := program.held_bytes.value:
            amount = f"{held:,} byte{'s' * (held != 1)}"
            channel.fail("leak", f"{load.entry}: still held {amount} when shutdown returned")

    functions["shutdown"] = shutdown
    channel.answer([load.entry, list(functions)])
    return functions | {RESEED: program.reseed}


def _caller(name: str, function: Callable[..., int]) -> Callable[..., Any]:
    """Wraps the call in a frame with the callback's name, so that a crash's stack shows it."""

    def call(*arguments: Any) -> int:
        return function(*[value if type(value) is int else _List(*value) for value in arguments])

    call.__code__ = call.__code__.replace(co_name=name, co_filename=NATIVE_CALL)
    return call


def _answer_requests(file: str, functions: dict[str, Callable[..., Any]]) -> None:
    receive, answer = channel.receive, channel.answer
    while True:
        calls, form = receive()
        if form == ORIGIN:
            answer(file)
            continue
        for name, arguments in calls:
            result = functions[name](*arguments)
        answer(result if form else None)
