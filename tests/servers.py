"""Real servers for the tests (`cardhall serve`, PostgreSQL, nginx), and a client of the routes."""

import glob
import itertools
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import requests

from tests.commands import COMMAND, environment

PASSWORD = "correct horse"
_NGINX_CONF = Path(__file__).parents[1] / "deploy" / "nginx.conf"
_numbers = itertools.count()


def wait_for(condition, seconds=90):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return value


def require(found, package):
    """Skips the test if a server or a browser is missing. In CI that is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"needs the system package {package}"
        )
    return found


def gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Client:
    def __init__(self, url, token=None, name=None):
        self.url, self.token, self.name = url, token, name

    def call(self, method, path, expect=None, **terms):
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        response = requests.request(
            method, f"{self.url}/api/v1{path}", headers=headers, timeout=60, **terms
        )
        assert response.status_code == expect if expect else response.ok, response.text
        return response

    def get(self, path, expect=200):
        return self.call("GET", path, expect).json()

    def post(self, path, body=None, expect=202):
        return self.call("POST", path, expect, json=body).json()

    def upload(self, source, name="mine", game="rummy", filename="bot.py", expect=202):
        form = {"game": game, "name": name}
        return self.call(
            "POST", "/bots", expect, data=form, files={"file": (filename, source)}
        ).json()

    def until(self, path, *statuses):
        return wait_for(lambda: (found := self.get(path))["status"] in statuses and found)

    def verdict(self, bot):
        return self.until(f"/bots/{bot['id']}", "active", "rejected", "retired")

    def activate(self, source, **terms):
        bot = self.verdict(self.upload(source, **terms))
        assert bot["status"] == "active", bot["error"]
        return bot

    def finished(self, match):
        match = self.until(f"/matches/{match['id']}", "finished", "failed")
        assert match["status"] == "finished", match["error"]
        return match

    def board(self, game="rummy"):
        return self.get(f"/games/{game}/leaderboard")["entries"]

    def house(self, name, game="rummy"):
        return next(e["bot_id"] for e in self.board(game) if e["name"] == f"house:{name}")

    def ranked(self, bot):
        return wait_for(
            lambda: next((e for e in self.board(bot["game"]) if e["bot_id"] == bot["id"]), None)
        )


class Service:
    """`cardhall serve`. Bots rest early, so that the tests do not wait behind the ladder."""

    def __init__(self, folder, *arguments, **settings):
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.settings = {"CARDHALL_REST_DEALS": "4", "CARDHALL_WEB_PROCESSES": "1", **settings}
        self.arguments = arguments or ("--workers", "2")
        self.port = 0

    def command(self):
        return ["serve", "--data", self.data, "--port", str(self.port), *self.arguments]

    def command_line(self):
        return [*COMMAND, *self.command()]

    def start(self):
        self.log = self.folder / f"serve-{next(_numbers)}.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                self.command_line(),
                stdout=log,
                stderr=log,
                env=environment(**self.settings),
                start_new_session=True,
            )

        def announced():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"http://[\d.]+:(\d+)|is running its", self.log.read_text())

        self.url, self.port = wait_for(announced).group(0, 1)
        self.public = Client(self.url)
        return self

    def user(self):
        name = f"user{next(_numbers)}"
        token = self.public.post("/users", {"name": name, "password": PASSWORD}, 201)["token"]
        return Client(self.url, token, name)

    def processes(self, name=None):
        found = []
        for process in psutil.Process(self.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                found += [process] * (name in (None, process.name()))
        return found

    def stop(self, how=signal.SIGINT):
        """Signals the process group, as a terminal does, and checks that nothing is left."""
        if self.process.poll() is None:
            everyone = self.processes()
            os.killpg(self.process.pid, how)
            self.process.wait(30)
            wait_for(lambda: all(map(gone, everyone)), 10)

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()
        print(self.log.read_text())
        assert "Traceback" not in self.log.read_text()


class Postgres:
    """A server on a Unix socket."""

    def __init__(self, folder):
        found = sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb")) or [shutil.which("initdb")]
        self.programs, self.folder = Path(require(found[-1], "postgresql")).parent, folder
        self.user = {"user": "nobody"} if os.geteuid() == 0 else {}  # It refuses to run as root.
        if self.user:
            shutil.chown(folder, **self.user)
        assert self.run("initdb", "-D", "data", "-U", "cardhall", "-E", "UTF8", "--no-sync") == 0

    def run(self, program, *arguments):
        command = [self.programs / program, *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, **self.user).returncode

    def start(self):
        options = ["-D", "data", "-k", self.folder, "-c", "listen_addresses=", "-F"]
        command = [self.programs / "postgres", *options]
        self.process = subprocess.Popen(
            command, cwd=self.folder, stderr=subprocess.DEVNULL, **self.user
        )
        wait_for(lambda: self.run("pg_isready", "-h", self.folder) == 0)

    def stop(self):
        """Stops it as a crash would, so the next start has to recover."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def new_database(self):
        name = f"test{next(_numbers)}"
        assert self.run("createdb", "-h", self.folder, "-U", "cardhall", name) == 0
        return f"postgresql://cardhall@/{name}?host={self.folder}"


@contextmanager
def postgres():
    with tempfile.TemporaryDirectory(prefix="pg-", dir="/tmp") as folder:
        server = Postgres(folder)
        try:
            server.start()
            yield server
        finally:
            server.stop()


@contextmanager
def nginx(folder, site_port):
    """Gives the address of deploy/nginx.conf in front of a site. It signs its own certificate."""
    program = require(shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin"), "nginx")
    make_certificate = "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(["openssl", *make_certificate.split(), *names], cwd=folder, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = _NGINX_CONF.read_text()
    for real, here in {
        "127.0.0.1:8000": f"127.0.0.1:{site_port}",
        "listen 80": f"listen unix:{folder}/plain",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/cardhall": str(folder),
    }.items():
        assert real in site
        site = site.replace(real, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "conf").write_text(
        "daemon off; master_process off; pid pid; events {}"
        f"http {{ access_log off; {folders}\n{site} }}"
    )
    with subprocess.Popen([program, "-p", folder, "-c", "conf", "-e", "stderr"]) as process:
        try:
            wait_for((folder / "pid").exists, 20)
            yield f"https://127.0.0.1:{port}"
        finally:
            process.terminate()
