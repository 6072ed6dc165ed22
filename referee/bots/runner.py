"""Loads one Python bot and calls it. Whatever goes wrong in its code comes out as a foul."""

import inspect
import posixpath
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import FrameType, ModuleType
from typing import Any

from referee.bots import context, messages
from referee.bots.entropy import Entropy, Overrides
from referee.bots.entry import ACT, find_entry
from referee.bots.importer import Importer
from referee.bots.moves import NotAMoveError, plain_move
from referee.bots.program import Program
from referee.bots.tracebacks import foul_for, locate
from referee.errors import FoulError
from referee.game import Call, Callback, Move
from referee.wording import brief

RESEED = "#reseed"
"""A call that goes to the bot's generators and not to its code."""
RESERVE_BYTES = 2 * 1024 * 1024
"""Held back, so that a bot that has used all its memory can still get a traceback."""


class Runner:
    """The caller puts `overrides`, `sys_values` and `importer` in place around each use."""

    not_fouls: tuple[type[BaseException], ...] = ()
    """Exceptions that are raised unchanged, such as Ctrl-C."""

    def __init__(
        self,
        program: Program,
        root: str,
        sink: messages.LogSink,
        stream: messages.PrintStream,
        ask_referee: Callable[[str], Any],
    ) -> None:
        self._program = program
        self._stream = stream
        self._entropy = Entropy(program.mentions_numpy)
        self._functions: dict[str, Callable[..., Any]] = {}
        self._last_frame: FrameType | None = None
        self._reserve = bytes(RESERVE_BYTES)
        self.entry = ""
        self.importer = Importer(program, root)
        self.trace_returns = False
        """Note the line that each move is returned from, at some cost in speed."""
        self.overrides: Overrides = [
            *self._entropy.overrides,
            (vars(messages), {"sink": sink}),
            (vars(context), {"context": context.Context(program.params, ask_referee)}),
        ]

    def find_entry(self, callbacks: Sequence[Callback], known: str = "") -> None:
        try:
            with warnings.catch_warnings(action="ignore"):
                self.entry = known or find_entry(self._program, callbacks, self.importer.root)
        except FoulError:
            raise
        except Exception as error:
            raise foul_for(self.importer, error) from None
        self.importer.choose_entry(self.entry)

    def sys_values(self) -> dict[str, Any]:
        """What `sys` holds under `python bot.py` in the entry's folder."""
        return {
            "argv": [posixpath.basename(self.entry)],
            "path": self.importer.search_path[:1],
            "stdout": self._stream,
            "stderr": self._stream,
        }

    def load(self, callbacks: Sequence[Callback], seed: int) -> list[str]:
        """Run the entry module, check its callbacks, and name those that it defines."""
        self._entropy.reseed(seed)
        try:
            module = self.importer.import_entry()
            problems = [self._register(module, c) for c in _expected(module, callbacks)]
        except BaseException as error:
            self._reserve = b""
            raise self._foul(error, None) from None
        _flush_stdout()
        self._stream.finish_line()
        if any(problems):
            raise FoulError("crash", "; ".join(filter(None, problems)))
        defined = list(self._functions)
        self._functions[RESEED] = self._entropy.reseed
        return defined

    def _register(self, module: ModuleType, callback: Callback) -> str:
        """Remember a callback's function, or return what is wrong with it."""
        function = vars(module).get(callback.name)
        if function is None:
            missing = f"{self.entry}: the callback {callback} is missing"
            return missing if callback.required else ""
        if not callable(function):
            return f"{self.entry}: {callback.name} must be a function, as in {callback}"
        self._functions[callback.name] = function
        if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
            return f"{self.origin(callback.name)}: {callback.name} must not be async or yield"
        try:
            signature = inspect.signature(function, follow_wrapped=False)
            signature.bind(*callback.parameters)
        except TypeError:
            return (
                f"{self.origin(callback.name)}: wrong signature: {callback.name} is called as "
                f"{callback}, but takes ({', '.join(signature.parameters)})"
            )
        except ValueError:  # Some built-in callables have no signature to check.
            pass
        return ""

    def run(self, calls: Sequence[Call], wants_move: bool) -> Move:
        """Make the calls in order. With `wants_move`, the last one's result is the move."""
        result = name = None
        try:
            for name, arguments in calls:
                if self.trace_returns:
                    sys.setprofile(self._note_frame)
                result = self._functions[name](*arguments)
            if sys.stdout is not self._stream:
                _flush_stdout()
            if self._stream.unfinished:
                self._stream.finish_line()
            if not wants_move:
                return None
            if type(result) is int and 0 <= result < 1000:
                return result
            try:
                return plain_move(result)
            except NotAMoveError as reason:
                problem = f"returned {brief(result)}: {reason}"
        except BaseException as error:
            self._reserve = b""
            raise self._foul(error, name) from None
        raise FoulError("illegal_move", f"{self.origin(str(name))}: {problem}")

    def _note_frame(self, frame: FrameType, event: str, argument: object) -> None:
        if event == "call" and self.importer.owns(frame.f_code.co_filename):
            self._last_frame = frame
            sys.setprofile(None)

    def origin(self, callback: str) -> str:
        """The line that the callback last returned from or, failing that, where it is defined."""
        code = getattr(inspect.unwrap(self._functions[callback]), "__code__", None)
        if code is None or not self.importer.owns(code.co_filename):
            return self.entry
        frame = self._last_frame
        line = frame.f_lineno if frame and frame.f_code is code else code.co_firstlineno
        return locate(self.importer, code.co_filename, line)

    def _foul(self, error: BaseException, callback: str | None) -> BaseException:
        if isinstance(error, self.not_fouls):
            return error
        foul = foul_for(self.importer, error)
        self._stream.finish_line()
        place = "" if foul.traceback else f"{self.entry}: "
        doing = f"in {callback}" if callback else "while loading"
        return FoulError(foul.kind, f"{place}{foul.message} ({doing})", foul.traceback)


def _expected(module: ModuleType, callbacks: Sequence[Callback]) -> Sequence[Callback]:
    names = vars(module)
    if ACT not in names or any(c.required and c.name in names for c in callbacks):
        return callbacks
    return [Callback(ACT, ("view",)), *(c for c in callbacks if not c.required)]


def _flush_stdout() -> None:
    """A bot may have wrapped it in a buffer, closed it, or set it to anything at all."""
    with suppress(Exception):
        sys.stdout.flush()
