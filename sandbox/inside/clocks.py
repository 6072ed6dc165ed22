"""Reports a foul when a bot reads a clock. The kernel blocks the read but cannot report it."""

import ctypes
import datetime
import gc
import sys
import time
from collections.abc import Callable
from typing import Any, NoReturn

from sandbox.inside.rebinding import Rebinding

_READERS = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime")
_NOW_BY_DEFAULT = {"localtime": 0, "gmtime": 0, "ctime": 0, "asctime": 0, "strftime": 1}
"""These read the clock when they get no more than this many arguments."""
_TIMESTAMP_USERS = frozenset(
    {"logging", "gzip", "zipfile", "tarfile", "queue", "threading", "unittest", "numpy"}
)
"""These libraries record timestamps without the bot asking. They get a fixed time, not a foul."""
_FIXED_TIME = 946_684_800
"""The start of 2000, since a zip cannot hold a date before 1980."""
_ADVICE = "a bot has no clock, but referee.time_left() gives the CPU seconds left for this game"
_type_modified = ctypes.pythonapi.PyType_Modified


class ClockGuard:
    """Made in the fork server and installed in each child."""

    def __init__(self, forbid: Callable[[str], NoReturn]) -> None:
        self._forbid = forbid
        functions = {"sleep": self._reader("sleep", 0)}
        for name in _READERS:
            functions[name] = self._reader(name, float(_FIXED_TIME))
            functions[f"{name}_ns"] = self._reader(f"{name}_ns", _FIXED_TIME * 10**9)
        for name, too_few in _NOW_BY_DEFAULT.items():
            functions[name] = self._converter(name, getattr(time, name), too_few)
        # A built-in that is stored in a class does not become a method, so these must not either.
        self._functions = {name: staticmethod(function) for name, function in functions.items()}
        self._rebinding = Rebinding(time, functions)

    def install(self) -> None:
        self._rebinding.apply(self._functions)
        self._replace_methods(datetime.date, "today")
        self._replace_methods(datetime.datetime, "now", "utcnow")

    def _reader(self, name: str, stamp: float) -> Callable[..., Any]:
        def read(*arguments: object) -> float:
            caller = sys._getframe(1).f_globals.get("__name__", "").partition(".")[0]
            if name == "sleep" or caller not in _TIMESTAMP_USERS:
                self._forbid(f"called time.{name}; {_ADVICE}")
            return stamp

        return read

    def _converter(self, name: str, real: Callable[..., Any], too_few: int) -> Callable[..., Any]:
        def convert(*arguments: object) -> Any:
            if len(arguments) <= too_few or arguments[-1] is None:
                self._forbid(f"called time.{name} for the present time; {_ADVICE}")
            return real(*arguments)

        return convert

    def _replace_methods(self, kind: type, *names: str) -> None:
        def method(name: str) -> Any:
            act = f"called {kind.__name__}.{name}; {_ADVICE}"
            return staticmethod(lambda *a, **k: self._forbid(act))

        # Built-in types refuse setattr, so their namespace is reached behind its read-only proxy.
        gc.get_referents(vars(kind))[0].update({name: method(name) for name in names})
        _type_modified(ctypes.py_object(kind))
