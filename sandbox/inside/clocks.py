"""Calls the foul on reading a clock. The kernel only withholds the time, and calls none."""

import ctypes
import datetime
import gc
import sys
import time
from collections.abc import Callable
from typing import Any, NoReturn

_READERS = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime")
_NOW_BY_DEFAULT = {"localtime": 0, "gmtime": 0, "ctime": 0, "asctime": 0, "strftime": 1}
"""These read the clock when they get no more than this many arguments."""
_type_modified = ctypes.pythonapi.PyType_Modified


def guard_clocks(forbid: Callable[[str], NoReturn]) -> None:
    def reader(name: str, zero: float) -> Callable[..., float]:
        def read(*arguments: object) -> float:
            # `logging` and `gzip` stamp what they write; that is not the program's doing.
            caller = sys._getframe(1).f_globals.get("__name__", "").partition(".")[0]
            if name == "sleep" or caller not in ("logging", "gzip", "zipfile", "queue", "numpy"):
                forbid(f"called time.{name}; a bot has no clock")
            return zero

        return read

    def converter(name: str, real: Callable[..., Any], too_few: int) -> Callable[..., Any]:
        def convert(*arguments: object) -> Any:
            if len(arguments) <= too_few or arguments[-1] is None:
                forbid(f"called time.{name} for the present time; a bot has no clock")
            return real(*arguments)

        return convert

    def method(name: str) -> Any:
        return staticmethod(lambda *a, **k: forbid(f"called {name}; a bot has no clock"))

    replaced = {"sleep": reader("sleep", 0)}
    for name in _READERS:
        replaced |= {name: reader(name, 0.0), f"{name}_ns": reader(f"{name}_ns", 0)}
    for name, too_few in _NOW_BY_DEFAULT.items():
        replaced[name] = converter(name, getattr(time, name), too_few)
    vars(time).update(replaced)
    # Built-in types refuse setattr, so their namespace is reached behind its read-only proxy.
    for kind, names in ((datetime.date, ["today"]), (datetime.datetime, ["now", "utcnow"])):
        namespace = gc.get_referents(vars(kind))[0]
        namespace.update({name: method(f"{kind.__name__}.{name}") for name in names})
        _type_modified(ctypes.py_object(kind))
