"""Spreads independent pieces of sandboxed work over cores, and gives the results in order.

Each process is a fork with fork servers of its own. It dies with its parent, as a fork server and
its bots do with theirs, so however the command ends, nothing is left.
"""

import os
import signal
from collections.abc import Callable, Generator
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any, NoReturn, TypeAlias, TypeVar

from sandbox.errors import SandboxError
from sandbox.inside.kernel import die_with_parent
from worker.seats.fork_servers import ForkServers

T = TypeVar("T")
Work: TypeAlias = Callable[[int, ForkServers], T]
"""Does the piece with this number. What it returns or raises must survive pickling."""

_PIECES_AHEAD = 2
"""For each process. This bounds the results that wait in memory for a slow piece before them."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0))


def map_in_parallel(
    work: Work[T], pieces: int, cores: int, game: str, fork_servers: ForkServers
) -> Generator[T, None, None]:
    """Close the generator to stop early. One piece or one core needs no new process."""
    if min(pieces, cores) <= 1:
        yield from (work(piece, fork_servers) for piece in range(pieces))
        return
    pids: dict[Connection, int] = {}
    try:
        for _ in range(min(pieces, cores)):
            _start_process(pids, work, game)
        yield from _in_order(list(pids), pieces)
    finally:
        for pid in pids.values():
            os.kill(pid, signal.SIGKILL)
        for connection, pid in pids.items():
            os.waitpid(pid, 0)
            connection.close()


def _in_order(idle: list[Connection], pieces: int) -> Generator[Any, None, None]:
    ahead, handed_out = _PIECES_AHEAD * len(idle), 0
    busy: dict[Any, int] = {}
    done: dict[int, tuple[Any, Exception | None]] = {}
    for piece in range(pieces):
        try:
            while piece not in done:
                while idle and handed_out < min(pieces, piece + ahead):
                    idle[-1].send(handed_out)
                    busy[idle.pop()] = handed_out
                    handed_out += 1
                for connection in wait(busy):
                    assert isinstance(connection, Connection)
                    done[busy.pop(connection)] = connection.recv()
                    idle.append(connection)
        except (EOFError, OSError):
            raise SandboxError("a process that was playing part of the match was killed") from None
        result, error = done.pop(piece)
        if error:
            raise error
        yield result


def _start_process(pids: dict[Connection, int], work: Work[Any], game: str) -> None:
    parent, (ours, theirs) = os.getpid(), Pipe()
    # Ctrl-C waits until the fork is on the list, and has left the terminal's process group.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        if (pid := os.fork()) == 0:
            _run_process(parent, theirs, work, game)
        pids[ours] = pid
    finally:
        theirs.close()
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _run_process(parent: int, connection: Connection, work: Work[Any], game: str) -> NoReturn:
    try:
        die_with_parent(parent)
        os.setpgid(0, 0)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        fork_servers = ForkServers([game])
        while True:
            piece = connection.recv()
            try:
                connection.send((work(piece, fork_servers), None))
            except Exception as error:
                connection.send((None, error))
    finally:
        os._exit(1)
