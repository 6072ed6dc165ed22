"""The host's end of a fork server process."""

import os
import pickle
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import Any

from sandbox.errors import ProgramError, SandboxError
from sandbox.host.filter import compiled_filter
from sandbox.host.library import Library, folder_holding
from sandbox.host.process import Pipes, Process
from sandbox.protocol import WAIT_RESULT

FIXED_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TZ": "UTC0",  # spelt out, so that the C library looks for no time-zone file
}
_BOOT = "import sys; sys.path += sys.argv[4:]; from sandbox.inside.fork_server import main; main()"
_TIMEOUT_SECONDS = 120


class ForkServer:
    """Starts at once and warms up in the background; `spawn` waits for it.

    `guest` is the module whose `serve()` each child runs. `preload` names modules to import before
    forking, and `packages` those that children may import from. For "MODULE:TEXT", the module's
    `preload(TEXT)` is called too. The fork server dies with the thread that made it.
    """

    def __init__(self, guest: str, preload: Sequence[str] = (), packages: Sequence[str] = ()):
        self._library = Library(packages)
        self._commanding = threading.Lock()
        folders = dict.fromkeys(map(folder_holding, ["sandbox", guest.split(".")[0], *packages]))
        # Some builds of Python cannot find their own libraries without this.
        inherited = {k: v for k, v in os.environ.items() if k == "LD_LIBRARY_PATH"}
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(_TIMEOUT_SECONDS)
        arguments = [str(os.getpid()), guest, "\n".join(preload), *folders]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-S", "-P", "-X", "utf8", "-c", _BOOT, *arguments],
                env=FIXED_ENVIRONMENT | inherited,
                cwd="/",
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                process_group=0,  # Ctrl-C is for the host, and must not look like a crash.
            )

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def spawn(self, memory_bytes: int, with_clock: bool = False) -> Process:
        """A child with its walls up, on the cores that the caller may use.

        `with_clock` is for a child that only compiles, and is sent no secret.
        """
        terms = ("fork", memory_bytes, compiled_filter(with_clock), os.sched_getaffinity(0))
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        stderr, their_stderr = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        os.set_blocking(requests, False)
        ours = Pipes(requests, replies, stderr)
        theirs = Pipes(their_requests, their_replies, their_stderr)
        try:
            pid = int(self._command(terms, theirs))
        except BaseException:
            _close(ours)
            raise
        finally:
            _close(theirs)
        process = Process(pid, ours, self._reap, self._library)
        process.set_budget(_TIMEOUT_SECONDS)
        try:
            process.missing_walls = process.exchange("ready?")
        except ProgramError as error:
            # No untrusted code has run yet, so the failure is Cardhall's.
            raise SandboxError(f"the walls cannot be raised: {error.message}") from None
        return process

    def _reap(self, pid: int) -> tuple[int, float]:
        status, user, user_us, system, system_us = WAIT_RESULT.unpack(self._command(("reap", pid)))
        return status, user + system + (user_us + system_us) / 1e6

    def _command(self, command: tuple[Any, ...], descriptors: Sequence[int] = ()) -> bytes:
        try:
            with self._commanding:
                socket.send_fds(self._control, [pickle.dumps(command)], descriptors)
                if reply := self._control.recv(4096):
                    return reply
        except OSError:
            pass
        except BaseException:
            self.close()  # Its late reply would be taken for the next one.
            raise
        last_line = self.close().strip().rpartition("\n")[2]
        raise SandboxError(
            f"the sandbox's fork server process died: {last_line or 'it was killed'}"
        )

    def close(self) -> str:
        """End the fork server, and its children with it. Returns what it wrote to stderr."""
        self._control.close()
        self._process.kill()
        self._process.wait()
        stderr = self._process.stderr
        if stderr is None or stderr.closed:
            return ""
        with stderr:
            return stderr.read().decode(errors="replace")


def _close(pipes: Pipes) -> None:
    for descriptor in pipes:
        os.close(descriptor)
