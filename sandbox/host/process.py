"""The host's end of one child: requests, replies and the CPU budget."""

import marshal
import math
import os
import pickle
import re
import select
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from sandbox.errors import ProgramError, SandboxError
from sandbox.host.alarm import ALARM, CHECK_MS
from sandbox.host.checkpoints import checkpoint, watch
from sandbox.host.exit_cause import exit_cause, frames_in
from sandbox.host.library import Library
from sandbox.host.memory import private_bytes
from sandbox.host.replies import ReplyParser, parse_reply, tampered
from sandbox.protocol import (
    ANSWER,
    HEADER,
    MAX_REPLY_BYTES,
    MESSAGE,
    QUESTION,
    QUICK_ANSWERS,
    SHORT_REQUEST_BYTES,
)

_BLOCKED_CHECKS = 20
"""Asleep for this many checks in a row, a child can only be waiting for a request."""
_STARVED_CHECKS = 1200
_MAX_IMPORTS = 2000
_MAX_NAME = 200
_MAX_KNOWN_ANSWERS = 2000
_is_one_answer = re.compile(re.escape(ANSWER) + rb".*\n").fullmatch
_QUICK = {line: value for value, line in QUICK_ANSWERS.items()}


class Pipes(NamedTuple):
    requests: int
    replies: int
    stderr: int


class Process:
    """After any error from `exchange` the child is gone."""

    def __init__(
        self, pid: int, pipes: Pipes, reap: Callable[[int], tuple[int, float]], library: Library
    ) -> None:
        self.pid = pid
        self.cpu_seconds = 0.0
        """Known once the child is gone."""
        self.missing_walls: dict[str, str] = {}
        """The optional walls that this host lacks, each with the reason."""
        self.while_waiting: Callable[[], None] = lambda: None
        """Called often while an answer is slow to come. It may raise, which ends the child."""
        self._pipes, self._reap, self._library = pipes, reap, library
        self._requests, self._replies = pipes.requests, pipes.replies
        self._known_answers: dict[bytes, Any] = dict(_QUICK)
        self._closed = False
        self._status: int | None = None
        self._parser = ReplyParser()
        self._imports = 0
        self._deadline = math.inf
        self._clock = (~pid << 3) | 2  # what clock_getcpuclockid(3) gives
        poller = select.poll()
        poller.register(pipes.replies, select.POLLIN)
        self._poll = poller.poll
        self.listen(lambda level, text: None, 0)

    def listen(
        self,
        on_message: Callable[[int, str], None],
        log_bytes: int,
        on_question: Callable[[str], object] = lambda question: None,
    ) -> None:
        """Take the child's messages and questions. One that keeps to `log_bytes` is not refused."""
        self._on_message, self._on_question = on_message, on_question
        self._message_bytes_left = 16 * log_bytes + MAX_REPLY_BYTES

    def set_budget(self, seconds: float) -> None:
        """Start a new budget of CPU time, less any overrun since the last answer."""
        self._budget = seconds
        self._cpu_seen = self._cpu_time()
        self._deadline = min(self._cpu_seen, self._deadline) + seconds
        # One thread cannot use more CPU time than passes, so no check is due before then.
        self._check_at = time.monotonic() + self._deadline - self._cpu_seen
        self._idle_checks = 0

    def cpu_used(self) -> float:
        return max(self.cpu_seconds, self._cpu_seen) if self._closed else self._cpu_time()

    def set_paused(self, is_paused: bool) -> None:
        """Nothing checks the budget between requests, so pause a child that must wait long."""
        if self._closed:  # Its pid may be another's by now.
            return
        with suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGSTOP if is_paused else signal.SIGCONT)

    def memory_bytes(self) -> int | None:
        """The memory that it has to itself, or None where /proc hides the child."""
        try:
            return private_bytes(self.pid)
        except OSError:
            return None

    def seconds_left(self) -> float:
        return self._deadline - self._cpu_time()

    def exchange(self, request: object) -> Any:
        """Send a request and return its answer, which is any JSON."""
        try:
            self._send(request)
            chunk = ALARM.read(self._replies, 256, self._check)
            if chunk is None:
                chunk = os.read(self._replies, 256) if self._poll(CHECK_MS) else None
            elif chunk and (ALARM.time_bound < self._check_at or time.monotonic() < self._check_at):
                if chunk in self._known_answers:
                    answer = self._known_answers[chunk]
                    return answer.copy() if type(answer) is list else answer
                if _is_one_answer(chunk):
                    return self._parse_and_cache(chunk)
            return self._answer_from(chunk)
        except BaseException:
            self.close()
            raise

    def exchange_in_turns(self, request: object) -> Any:
        """As `exchange`, with checkpoints while it waits. For long work, such as compiling."""
        watch(self)
        try:
            self._send(request)
            while not self._poll(CHECK_MS):
                self._check()
                checkpoint()
            return self._answer_from(os.read(self._replies, 65536))
        except BaseException:
            self.close()
            raise

    def _parse_and_cache(self, line: bytes) -> Any:
        """A card or a meld comes again and again, so it is parsed once."""
        answer = parse_reply(line[:-1])[1]
        is_flat = line.count(b"[") < 2 and b"{" not in line  # So that `copy` shares nothing.
        if is_flat and len(self._known_answers) < _MAX_KNOWN_ANSWERS:
            self._known_answers[line] = answer.copy() if type(answer) is list else answer
        return answer

    def _send(self, request: Any) -> None:
        try:
            # Later versions of marshal spend time on finding repeats.
            short = marshal.dumps(request, 2)
            if len(short) <= SHORT_REQUEST_BYTES:
                os.write(self._requests, short)
                return
        except (ValueError, BlockingIOError, BrokenPipeError):
            pass  # It is not plain data, or the pipe is not ready. Pickling handles both.
        payload = pickle.dumps(request, 5)
        data: bytes | memoryview = HEADER.pack(len(payload)) + payload
        while True:
            try:
                sent = os.write(self._requests, data)
            except BlockingIOError:
                sent = 0
            except BrokenPipeError:
                return  # The child is dead, and the next read reports the cause.
            if sent == len(data):
                return
            data = memoryview(data)[sent:]
            poller = select.poll()
            poller.register(self._requests, select.POLLOUT)
            if not poller.poll(CHECK_MS):
                self._check()

    def _answer_from(self, chunk: bytes | None) -> Any:
        answers: list[Any] = []
        while True:
            if chunk == b"":
                raise self._died()
            lines = self._parser.feed(chunk) if chunk else ()
            if chunk is None or time.monotonic() >= self._check_at:
                self._check()
            has_asked = False
            for line in lines:
                tag, value = parse_reply(line)
                if tag == QUESTION:
                    # One at a time, so that a question costs the child about as much as the host.
                    if has_asked:
                        raise tampered("a flood of questions")
                    has_asked = True
                    self._send(self._on_question(value))
                    continue
                if tag == ANSWER:
                    if answers:
                        raise tampered("more than one answer to a question")
                    answers.append(value)
                    continue
                self._message_bytes_left -= len(line)
                if self._message_bytes_left < 0:
                    raise tampered("a flood of messages")
                if tag == MESSAGE:
                    self._on_message(*value)
                else:
                    self._serve_import(value)
            # A message may trail the answer, since a finalizer can print at any moment.
            if answers and not self._parser.unfinished:
                return answers[0]
            chunk = os.read(self._replies, 65536) if self._poll(CHECK_MS) else None

    def _serve_import(self, name: str) -> None:
        self._imports += 1
        if self._imports > _MAX_IMPORTS:
            raise ProgramError("forbidden", f"tried to import over {_MAX_IMPORTS:,} modules")
        self._send(self._library.find(name) if len(name) < _MAX_NAME else None)

    def _check(self) -> None:
        """Judge by CPU time, so that a busy host costs the program nothing."""
        self.while_waiting()
        used = self._cpu_time()
        if used > self._deadline:
            raise self._out_of_time(f"used more than its {self._budget:g} s of CPU time")
        self._check_at = time.monotonic() + self._deadline - used
        self._idle_checks = self._idle_checks + 1 if used == self._cpu_seen else 0
        self._cpu_seen = used
        if self._idle_checks >= _BLOCKED_CHECKS and self._is_asleep() and self._cpu_time() == used:
            raise self._out_of_time("stopped to wait for something that never comes")
        if self._idle_checks >= _STARVED_CHECKS:
            raise SandboxError("a sandboxed process got no CPU time for a minute")

    def _cpu_time(self) -> float:
        try:
            return time.clock_gettime(self._clock)
        except OSError:
            raise SandboxError("a sandboxed process vanished with its fork server") from None

    def _is_asleep(self) -> bool:
        try:
            with open(f"/proc/{self.pid}/stat", "rb") as stat:
                return stat.read().rpartition(b")")[2].split()[0] == b"S"
        except OSError:
            # /proc may hide the child. Then only a long time without CPU use counts as sleep.
            return self._idle_checks >= _STARVED_CHECKS // 2

    def _out_of_time(self, cause: str) -> ProgramError:
        # The signal makes the child print its stack, even in the middle of a C function.
        with suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGABRT)
        poller = select.poll()
        poller.register(self._replies, select.POLLHUP)
        poller.poll(1000)
        return ProgramError("time", cause, frames=frames_in(self._read_stderr()))

    def _died(self) -> ProgramError | SandboxError:
        stderr = self._read_stderr()
        self.close()
        if self._status is None:
            return SandboxError("the sandbox's fork server process died")
        return exit_cause(self._status, stderr)

    def _read_stderr(self) -> bytes:
        try:
            return os.read(self._pipes.stderr, 65536)
        except BlockingIOError:
            return b""

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        ALARM.stop()
        # Without its fork server a child is dead already.
        with suppress(SandboxError):
            self._status, self.cpu_seconds = self._reap(self.pid)
        for descriptor in self._pipes:
            os.close(descriptor)
