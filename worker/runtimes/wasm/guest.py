"""Runs inside a sandboxed child: compiles one module, or runs one that was compiled."""

from base64 import b64encode
from contextlib import suppress

from wasmtime import Module

from referee.bots.entry import ACT
from referee.bots.limits import Limits
from referee.bots.messages import PRINT_LEVEL
from referee.errors import FoulError
from sandbox.inside import channel
from worker.runtimes.wasm.engine import compile_module, engine
from worker.runtimes.wasm.instance import Instance
from worker.runtimes.wasm.requests import Compile, Question, Terms
from worker.seats.guest import open_log_sink
from worker.seats.requests import Load

_PIECE_BYTES = 720_000
_TRAPPING = b'(module (memory (export "memory") 1) (func (export "_start") unreachable))'


def serve() -> None:
    try:
        request = channel.receive()
        _compile(request) if isinstance(request, Compile) else _run(*request)
    except FoulError as foul:
        channel.fail(foul.kind, foul.message, foul.traceback)


def _compile(request: Compile) -> None:
    compiled = compile_module(*request).serialize()
    for start in range(0, len(compiled) + _PIECE_BYTES, _PIECE_BYTES):
        channel.answer(b64encode(compiled[start : start + _PIECE_BYTES]).decode())
        channel.receive()


def _run(load: Load, compiled: bytes, terms: Terms) -> None:
    sink, receive, answer = open_log_sink(load), channel.receive, channel.answer

    def exchange(move: str | None) -> Question:
        answer([load.entry, [ACT]] if move is None else move)
        while (question := receive()) is None:
            answer(instance.fuel.used())
        return question  # type: ignore[no-any-return]

    def log(line: str) -> None:
        if sink.level >= PRINT_LEVEL:
            sink.write(PRINT_LEVEL, line)

    instance = Instance(
        Module.deserialize(engine(terms.memory_bytes), compiled), terms, exchange, log
    )
    instance.run()


def _warm_up() -> None:
    """In the fork server. At first use wasmtime asks the kernel for what a child is refused."""
    size, text = Limits().memory_bytes, _TRAPPING
    module = Module.deserialize(engine(size), compile_module(text, size).serialize())
    with suppress(FoulError):
        Instance(module, Terms("", {}, 0, size, 1, 1, 1), lambda move: (None, b""), print).run()


_warm_up()
