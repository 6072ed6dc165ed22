"""Runs commands in short turns, so that even a brief change in the machine's speed falls on all.

One after the other, two runs of some seconds can differ by a third on a shared machine.
"""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import NamedTuple

_LONGEST_TURN_SECONDS = 0.1


class Run(NamedTuple):
    output: bytes
    cpu_seconds: float
    """Of the command and all its descendants."""


def run_in_turns(commands: Mapping[str, Sequence[str]], rounds: int) -> dict[str, list[Run]]:
    """A first round, which is not counted, sizes the turns so that the commands end together."""
    taken = [_one_round(commands, dict.fromkeys(commands, 1.0))]
    for _ in range(rounds):
        taken.append(_one_round(commands, {n: run.cpu_seconds for n, run in taken[-1].items()}))
    return {name: [runs[name] for runs in taken[1:]] for name in commands}


def _one_round(commands: Mapping[str, Sequence[str]], shares: dict[str, float]) -> dict[str, Run]:
    runs: dict[str, Run] = {}
    with ExitStack() as cleanup:
        outputs = {name: cleanup.enter_context(tempfile.TemporaryFile()) for name in commands}
        running = {}
        for name, command in commands.items():
            running[name] = cleanup.enter_context(subprocess.Popen(command, stdout=outputs[name]))
            cleanup.callback(running[name].kill)
            os.kill(running[name].pid, signal.SIGSTOP)  # Its bots then wait for it.
        while running:
            for name, process in list(running.items()):
                os.kill(process.pid, signal.SIGCONT)
                time.sleep(_LONGEST_TURN_SECONDS * shares[name] / max(shares.values()))
                os.kill(process.pid, signal.SIGSTOP)
                ended, status, usage = os.wait4(process.pid, os.WNOHANG)
                if not ended:
                    continue
                running.pop(name).returncode = os.waitstatus_to_exitcode(status)
                if process.returncode:
                    raise subprocess.CalledProcessError(process.returncode, process.args)
                outputs[name].seek(0)
                runs[name] = Run(outputs[name].read(), usage.ru_utime + usage.ru_stime)
    return runs
