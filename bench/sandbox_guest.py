"""The guest without the added walls, for bench.sandbox to compare with. Never run a stranger here.

The seccomp filter, the memory cap and the CPU budget remain.
"""

import os

from sandbox.inside import guard, imports, kernel, walls
from worker.runtimes.python.guest import serve

__all__ = ["serve"]

for module, names in (
    (kernel, ["hide_clock_pages", "stop_cycle_counter", "enter_landlock"]),
    (walls, ["_become_nobody"]),
    (guard, ["install"]),
    (imports, ["check_imports"]),
    (os, ["chdir"]),  # Without the guard, a bot's folder does not exist.
):
    for name in names:
        getattr(module, name)  # A wall that has been renamed must not stay up unnoticed.
        setattr(module, name, lambda *ignored: None)
