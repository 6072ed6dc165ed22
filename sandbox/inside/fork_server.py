"""The fork server's main program: import what children need, then fork and reap on command."""

import array
import faulthandler
import gc
import os
import pickle
import signal
import sys
from _socket import CMSG_SPACE, socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from os import _exit
from typing import NoReturn

from sandbox.inside import channel, kernel, walls
from sandbox.offered import EXTENSIONS
from sandbox.protocol import STDERR_FD


def main() -> None:
    gc.disable()  # Imports leave next to nothing to collect.
    host_pid, guest, preload = sys.argv[1:4]
    kernel.die_with_parent(int(host_pid))
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    # As a KeyboardInterrupt, a SIGINT from outside would pass for the program's own crash.
    for number in (signal.SIGCHLD, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)
    for name in EXTENSIONS:
        with suppress(ImportError):
            import_module(name)
    for item in preload.splitlines():
        name, _, argument = item.partition(":")
        module = import_module(name)
        if argument:
            module.preload(argument)
    serve = import_module(guest).serve
    faulthandler.enable(STDERR_FD, all_threads=False)
    walls.raise_inherited_walls()
    # Children then neither walk nor copy the pages that these objects lie on.
    gc.freeze()
    gc.enable()
    _serve_commands(socket(fileno=0), serve)


def _serve_commands(control: socket, serve: Callable[[], None]) -> None:
    fork_server_pid = os.getpid()
    while True:
        message, attached, _, _ = control.recvmsg(65536, CMSG_SPACE(64))
        if not message:
            return
        verb, *terms = pickle.loads(message)
        if verb == "fork":
            pipes = array.array("i", attached[0][2])
            memory_bytes, bpf, cores = terms
            os.sched_setaffinity(0, cores)
            if (pid := os.fork()) == 0:
                _run_child(fork_server_pid, pipes, memory_bytes, bpf, serve)
            for descriptor in pipes:
                os.close(descriptor)
            control.send(b"%d" % pid)
        else:
            # A child stays unreaped until now, so its id cannot pass to another process.
            os.kill(terms[0], signal.SIGKILL)
            kernel.reap_and_forget(terms[0], control.fileno())


def _run_child(
    fork_server_pid: int,
    pipes: Sequence[int],
    memory_bytes: int,
    bpf: bytes,
    serve: Callable[[], None],
) -> NoReturn:
    try:
        walls.keep_only_pipes(pipes)
        channel.open_requests()
        walls.raise_walls(fork_server_pid, memory_bytes, bpf)
        channel.receive()
        channel.answer(walls.missing)
        serve()
    except MemoryError:
        channel.fail_for_memory()
    except BaseException as error:
        channel.fail("crash", str(error) or type(error).__name__)
    finally:
        _exit(1)
