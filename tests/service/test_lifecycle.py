"""Starting, stopping and dying, on each database and broker."""

import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.commands import PLAIN_BOT, cardhall, environment
from tests.servers import Service, require, wait_for

pytestmark = pytest.mark.slow

SLOW_BOT = PLAIN_BOT + "\ndef newgame(you, hand):\n    sum(range(500_000))\n"


def long_match(author):
    bots = [author.activate(SLOW_BOT)["id"], author.house("greedy")]
    match = author.post("/matches", {"game": "rummy", "bots": bots, "deals": 100, "seed": "7"})
    return author.until(f"/matches/{match['id']}", "running")


def test_the_private_redis_works_in_any_folder_and_is_started_again(tmp_path):
    require(shutil.which("redis-server") or shutil.which("valkey-server"), "redis-server")
    # A path too long for a socket, and one that an address would have to escape.
    folder = tmp_path / ("a long & winding folder " * 4)
    folder.mkdir()
    with Service(folder, "--workers", "1") as service:
        (redis,) = [process for process in service.processes() if "server" in process.name()]
        redis.kill()
        service.user().activate(PLAIN_BOT)


def test_ctrl_c_queues_the_running_match_again_and_leaves_no_process(tmp_path):
    with Service(tmp_path, "--workers", "1") as service:
        match = long_match(service.user())
        service.stop(signal.SIGINT)
        assert service.process.returncode == 0
    with closing(sqlite3.connect(service.data / "cardhall.db")) as stored:
        query = "SELECT status, attempts, lease FROM matches m JOIN jobs ON match_id = m.id"
        assert stored.execute(f"{query} WHERE m.id = ?", [match["id"]]).fetchall() == [
            ("queued", 0, None)
        ]
    assert service.data.stat().st_mode & 0o077 == 0


def test_a_folder_in_use_is_refused(service):
    run = cardhall("serve", "--data", service.data, "--port", 0, expect=2)
    assert "another `cardhall serve` is using" in run.stderr


def test_a_port_in_use_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        run = cardhall("api", "--data", tmp_path, "--port", port, expect=2)
    assert run.stderr.startswith(f"Error: cannot listen on 127.0.0.1 port {port}: Address already")


def test_without_walls_the_service_refuses_to_start(tmp_path):
    """A container that forbids seccomp filters, made with a filter of our own."""
    program = (
        "import errno, pyseccomp as s, cardhall.cli.main\n"
        "f = s.SyscallFilter(s.ALLOW)\n"
        "f.add_rule(s.ERRNO(errno.EINVAL), 'prctl', s.Arg(0, s.EQ, 22))\n"
        "f.load()\n"
        "cardhall.cli.main.main()"
    )
    command = [sys.executable, "-c", program, "serve", "--data", tmp_path, "--port", "0"]
    run = subprocess.run(command, env=environment(), capture_output=True, text=True, timeout=60)
    assert run.returncode == 1
    assert "the kernel refused the seccomp filter" in run.stderr
    assert "Traceback" not in run.stderr


def test_matches_give_way_to_the_parts_that_people_wait_for(tmp_path):
    with Service(tmp_path, "--workers", "1") as service:
        long_match(service.user())
        (worker,) = service.processes("cardhall-worker")
        fork_server = wait_for(worker.children)[0]
        waited_for = [service.processes(f"cardhall-{n}")[0] for n in ("site", "checks", "tables")]
        assert fork_server.nice() == worker.nice() > max(part.nice() for part in waited_for)
