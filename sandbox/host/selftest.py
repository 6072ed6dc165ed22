"""Tries each wall for real on this host."""

import os
import platform
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from sandbox.errors import ProgramError, SandboxError
from sandbox.host.fork_server import FIXED_ENVIRONMENT, ForkServer
from sandbox.host.library import folder_holding

_GUEST = "sandbox.inside.probes"
_MEMORY_BYTES = 16 * 1024 * 1024
_SECCOMP = "use a Linux kernel, and a container runtime, that let a process load a seccomp filter"
_HARMLESS_VARIABLES = {*FIXED_ENVIRONMENT, "LD_LIBRARY_PATH"}
_STOPPED_ACTS = (
    ("files", "open", "forbidden"),
    ("network", "socket", "forbidden"),
    ("new processes", "fork", "forbidden"),
    ("other programs", "exec", "forbidden"),
    ("threads", "thread", "forbidden"),
    ("signals", "signal", "forbidden"),
    ("memory cap", "allocate", "memory"),
    ("CPU budget", "spin", "time"),
)


class Wall(NamedTuple):
    name: str
    holds: bool
    required: bool
    detail: str
    """What was seen."""
    remedy: str
    """How to get it, should it not hold."""


def examine_walls() -> list[Wall]:
    """Raises SandboxError if no program can be run at all."""
    with closing(ForkServer(_GUEST)) as fork_server:
        if (answer := _attempt(fork_server, "compute")) != sum(range(1000)):
            raise SandboxError(f"honest code does not run in the sandbox: {answer}")
        return [*_required_walls(fork_server), *_added_walls(fork_server)]


def require_walls() -> list[Wall]:
    """Raises SandboxError unless every required wall holds. Gives the added ones that do not."""
    broken = [wall for wall in examine_walls() if not wall.holds]
    if causes := [f"{w.name} ({w.detail}; {w.remedy})" for w in broken if w.required]:
        raise SandboxError(f"these walls do not hold: {', '.join(causes)}")
    return broken


def _attempt(fork_server: ForkServer, act: str) -> Any:
    """What the act gave, or the ProgramError that stopped it."""
    with closing(fork_server.spawn(_MEMORY_BYTES)) as process:
        process.set_budget(0.02 if act == "spin" else 5)
        try:
            return process.exchange(act)
        except ProgramError as error:
            return error


def _required_walls(fork_server: ForkServer) -> Iterator[Wall]:
    for name, act, kind in _STOPPED_ACTS:
        outcome = _attempt(fork_server, act)
        if not isinstance(outcome, ProgramError):
            yield Wall(name, False, True, f"the attempt to {act} succeeded", _SECCOMP)
        elif outcome.kind != kind:
            yield Wall(name, False, True, f"something else ended the attempt: {outcome}", _SECCOMP)
        else:
            yield Wall(name, True, True, f"stopped when it {outcome}", _SECCOMP)
    names = sorted(set(_attempt(fork_server, "environment")) - _HARMLESS_VARIABLES)
    detail = f"the host's variables seen: {', '.join(names) or 'none'}"
    yield Wall("environment", not names, True, detail, "use a python that is not a wrapper script")


def _added_walls(fork_server: ForkServer) -> Iterator[Wall]:
    readings = _attempt(fork_server, "clocks")
    detail = "a clock could be read" if readings else "no clock gave the time"
    remedy = "use a kernel built without CONFIG_MSEAL_SYSTEM_MAPPINGS"
    yield Wall("clock", readings == [], False, detail, remedy)

    holds = platform.machine() == "x86_64" and "segmentation" in str(
        _attempt(fork_server, "cycles")
    )
    detail = "reading it is a crash" if holds else "machine code can read it"
    yield Wall("cycle counter", holds, False, detail, "use x86-64, and get the clock wall")

    with closing(fork_server.spawn(_MEMORY_BYTES)) as process:
        problem = process.missing_walls.get("Landlock") or _try_landlock()
        remedy = "use Linux 5.13 or later, with landlock in the lsm= boot parameter"
        yield Wall("Landlock", not problem, False, problem or "alone, it refused a file", remedy)

        user = _user_of(process.pid)
        detail = "bots run as " + (
            "the service's own user" if user == os.geteuid() else f"user {user}"
        )
        remedy = "start as root, or give the service an account of its own"
        yield Wall("separate user", user not in (0, os.geteuid()), False, detail, remedy)


def _try_landlock() -> str:
    program = "from sandbox.inside.probes import try_landlock_alone as run; run()"
    trial = subprocess.run(
        [sys.executable, "-S", "-c", program],
        cwd=folder_holding("sandbox"),
        capture_output=True,
        text=True,
    )
    return trial.stderr.strip() if trial.returncode else ""


def _user_of(pid: int) -> int:
    try:
        return int(Path(f"/proc/{pid}/status").read_text().partition("Uid:")[2].split()[0])
    except OSError:  # /proc hides processes only from users other than root.
        return os.geteuid()
