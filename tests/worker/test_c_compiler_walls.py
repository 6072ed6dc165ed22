"""The compiler's walls, tried by a program that plays a compiler in a stranger's hands."""

import errno
import os
import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest

from sandbox.c import jail
from sandbox.c.compiler import Compiler
from sandbox.c.selftest import examine_compiler
from sandbox.c.sources import Sources
from sandbox.c.toolchain import NoCompilerError
from sandbox.errors import SandboxError
from tests import c_players
from tests.c_players import FIXTURES, needs_cc
from tests.commands import ROOT, environment

pytestmark = needs_cc
open_folder = c_players.open_folder
ENDLESS = b"#if __INCLUDE_LEVEL__ < 100\n#include __FILE__\n#include __FILE__\n#endif\n"


@pytest.fixture(scope="module")
def compiler():
    return Compiler()


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def compiling_under(pid):
    """The compile server, the driver and cc1, once all three run."""

    def chain():
        for process in psutil.Process(pid).children(recursive=True):
            if process.name() == "cc1" and "-E" in process.cmdline():
                return [process.parent().parent(), process.parent(), process]
        return None

    def patiently():
        try:
            return chain()
        except psutil.Error:
            return None

    return wait_for(patiently)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_a_compiler_in_a_strangers_hands_gets_nowhere(compiler, open_folder, monkeypatch):
    monkeypatch.setenv("CARDHALL_SECRET", "1")
    rogue, canary = open_folder / "rogue", open_folder / "canary"
    subprocess.run(["cc", FIXTURES / "rogue_compiler.c", "-o", rogue], check=True)
    rogue.chmod(0o755)
    canary.write_text("untouched")
    canary.chmod(0o666)
    toolchain = compiler.toolchain._replace(runnable=(*compiler.toolchain.runnable, str(rogue)))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [str(rogue), str(canary), str(listener.getsockname()[1]), str(os.getpid())]
        outcome = jail.run_confined(toolchain, command, {}, 5)
    results = dict(line.split() for line in outcome.messages.splitlines())
    assert int(results.pop("user")) == (os.geteuid() or 65534)
    assert {act: errno.errorcode.get(int(code), "done") for act, code in results.items()} == {
        **dict.fromkeys(["scratch", "header", "no_secret"], "done"),
        **dict.fromkeys(["read", "write", "remove", "create", "list", "shell"], "EACCES"),
        **dict.fromkeys(["chmod", "truncate", "link", "network", "signal"], "ENOSYS"),
        **dict.fromkeys(["signal_by_file", "leave_group", "leave_session"], "ENOSYS"),
        "memory": "ENOMEM",
    }
    assert canary.read_text() == "untouched"


@pytest.mark.parametrize("victim", range(3), ids=["compile server", "driver", "cc1"])
def test_a_compiler_killed_from_outside_is_our_fault(compiler, victim):
    chain = []

    def kill():
        chain.extend(compiling_under(os.getpid()))
        chain[victim].kill()

    killer = threading.Thread(target=kill)
    killer.start()
    with pytest.raises(SandboxError, match="killed from outside"):
        compiler.preprocess(Sources({"bot.c": ENDLESS}, ["bot.c"], {}), 60)
    killer.join()
    wait_for(lambda: all(map(is_gone, chain)))


@pytest.mark.slow
def test_nothing_outlives_a_killed_worker(open_folder):
    program = (
        "from sandbox.c.compiler import Compiler; compiler = Compiler(); print(flush=True);"
        "from sandbox.c.sources import Sources;"
        f"compiler.preprocess(Sources({{'bot.c': {ENDLESS!r}}}, ['bot.c'], {{}}), 100)"
    )
    terms = {"cwd": ROOT, "env": environment(TMPDIR=str(open_folder)), "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **terms) as worker:
        try:
            worker.stdout.readline()
            chain = compiling_under(worker.pid)
            assert list(open_folder.iterdir())
        finally:
            worker.kill()
    wait_for(lambda: all(map(is_gone, chain)))
    assert not list(open_folder.iterdir())


def test_without_landlock_c_is_refused():
    program = """
import errno, pyseccomp
from sandbox.c.selftest import examine_compiler
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
rules.load()
print(examine_compiler())
"""
    said = subprocess.check_output([sys.executable, "-c", program], env=environment(), text=True)
    assert "holds=False" in said
    assert "cannot be confined without Landlock" in said


def test_a_cc_that_cannot_run_behind_the_walls_is_named(open_folder, monkeypatch):
    (open_folder / "cc").write_text("#!/bin/sh\nexit 1\n")
    (open_folder / "cc").chmod(0o755)
    monkeypatch.setenv("PATH", str(open_folder))
    with pytest.raises(NoCompilerError, match=f"{open_folder}/cc cannot be run"):
        Compiler()


@pytest.mark.slow
def test_the_self_test_passes_here_and_notices_an_open_wall(compiler, monkeypatch):
    assert examine_compiler().holds
    everything = compiler.toolchain._replace(readable=("/",))
    monkeypatch.setattr("sandbox.c.compiler.find_toolchain", lambda: everything)
    assert "could read a file outside" in examine_compiler().detail
