"""The self-test passes here, and fails when a wall is taken down."""

import json
import os
import platform
import struct
import subprocess
import sys
import sysconfig

import pytest

from sandbox.errors import SandboxError
from sandbox.host import filter as allow_list
from sandbox.host import fork_server as fork_server
from sandbox.host import selftest
from sandbox.host.process import Process
from tests.commands import ROOT, environment
from tests.playing import play

ALLOW_EVERYTHING = struct.pack("HBBI", 0x06, 0, 0, 0x7FFF0000)


def broken(required=True):
    return {w.name for w in selftest.examine_walls() if not w.holds and w.required == required}


def test_the_walls_hold_here():
    missing = {wall.name for wall in selftest.require_walls()}
    assert ("separate user" in missing) == (os.geteuid() != 0)
    assert ("cycle counter" in missing) == (platform.machine() != "x86_64")


def test_without_a_filter_no_work_is_taken(monkeypatch):
    monkeypatch.setattr(fork_server, "compiled_filter", lambda with_clock: ALLOW_EVERYTHING)
    names = "files.*network.*new processes.*other programs.*threads.*signals"
    with pytest.raises(SandboxError, match=f"do not hold: {names}"):
        selftest.require_walls()


def test_one_hole_in_the_filter_is_found(monkeypatch):
    monkeypatch.setattr(allow_list, "_ALLOWED", (*allow_list._ALLOWED, "socket", "close"))
    monkeypatch.setattr(fork_server, "compiled_filter", allow_list.compiled_filter.__wrapped__)
    assert broken() == {"network"}


def test_a_filter_that_the_kernel_refuses_is_explained(monkeypatch):
    monkeypatch.setattr(fork_server, "compiled_filter", lambda with_clock: bytes(8))
    with pytest.raises(SandboxError, match="cannot be raised: the kernel refused the seccomp"):
        selftest.require_walls()


@pytest.mark.slow
def test_lost_limits_and_a_leaked_variable_are_found(monkeypatch):
    monkeypatch.setattr(selftest, "_MEMORY_BYTES", 2**30)
    monkeypatch.setattr(Process, "_check", lambda process: None)
    monkeypatch.setitem(fork_server.FIXED_ENVIRONMENT, "CARDHALL_DATABASE_URL", "secret")
    assert broken() == {"memory cap", "CPU budget", "environment"}


def test_lost_optional_walls_are_found(monkeypatch):
    monkeypatch.setattr(selftest, "_GUEST", "tests.worker.fixtures.guests.without_added_walls")
    assert broken(required=False) == {"clock", "cycle counter", "Landlock", "separate user"}


def test_a_kernel_that_seals_its_clock_pages_still_runs_programs(monkeypatch):
    monkeypatch.setattr(selftest, "_GUEST", "tests.worker.fixtures.guests.sealed_clock")
    assert {"clock", "cycle counter"} <= {wall.name for wall in selftest.require_walls()}


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="every other test already runs without root")
def test_it_works_the_same_without_root():
    def run(python, *arguments):
        path = f"{ROOT}:{sysconfig.get_path('purelib')}"
        terms = {"user": 65534, "group": 65534, "extra_groups": [], "cwd": "/"}
        return subprocess.check_output(
            [python, *arguments], env=environment(PYTHONPATH=path), **terms
        )

    for python in (sys.executable, f"/usr/bin/python{sysconfig.get_python_version()}"):
        try:
            run(python, "-c", "import cardhall, click")
            break
        except (OSError, subprocess.CalledProcessError):
            continue
    else:
        pytest.skip("no other user can run this interpreter and read this checkout")

    report = json.loads(run(python, "-m", "cardhall", "doctor", "--json"))
    as_root = {wall.name for wall in selftest.require_walls()}
    assert {w["name"] for w in report["walls"] if not w["holds"]} == as_root | {"separate user"}
    match = "play rummy house:random house:random --seed 7 --deals 1 --json"
    digest = json.loads(run(python, "-m", "cardhall", *match.split()))["digest"]
    assert digest == play("rummy", ["random", "random"]).digest()
