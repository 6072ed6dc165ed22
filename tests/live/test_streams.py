"""Events from running services: on one machine, on several, and behind deploy/nginx.conf."""

import shutil
import socket
import subprocess
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest
import requests

from tests.servers import Client, Service, require, wait_for

pytestmark = pytest.mark.slow

NGINX_CONF = Path(__file__).parents[2] / "deploy" / "nginx.conf"


@contextmanager
def events(address, **terms):
    with closing(requests.get(address, stream=True, timeout=15, **terms)) as response:
        assert response.headers["Content-Type"] == "text/event-stream"
        lines = response.iter_lines(chunk_size=None)
        yield (line[6:].decode() for line in lines if line.startswith(b"data: "))


def follow_a_table(user, site, **terms):
    """The user plays at their own address, and the events come from `site`."""
    table = user.post("/tables", {"game": "rummy", "seats": ["me", "open"]}, 201)
    path = f"/tables/{table['id']}"
    with events(site + table["events"], **terms) as marks:
        assert next(marks) == table["revision"]
        moved = user.post(f"{path}/moves", {"protocol": 1, "step": 0, "move": 1}, 200)
        assert next(marks) == moved["revision"]
        user.post(f"{path}/close", expect=200)
        assert next(marks) == "gone"
    return table


def test_a_table_announces_each_revision(service):
    table = follow_a_table(service.user(), service.url)
    Client(service.url).get(f"/events/table-{table['id']}", expect=404)


def test_a_change_on_one_machine_reaches_a_stream_on_another(tmp_path, new_postgres_database):
    class Site(Service):
        def command(self):
            return ["api", "--port", "0"]

    shared = {"CARDHALL_DATABASE_URL": new_postgres_database(), "CARDHALL_SECRET_KEY": "shared"}
    with Site(tmp_path, **shared) as one, Site(tmp_path, **shared) as other:
        follow_a_table(one.user(), other.url)


def test_events_pass_through_nginx(service, tmp_path):
    nginx = require(shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin"), "nginx")
    make_certificate = "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(["openssl", *make_certificate.split(), *names], cwd=tmp_path, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = NGINX_CONF.read_text()
    for real, here in {
        "127.0.0.1:8000": f"127.0.0.1:{service.port}",
        "listen 80": f"listen unix:{tmp_path}/plain",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/cardhall": str(tmp_path),
    }.items():
        assert real in site
        site = site.replace(real, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (tmp_path / "conf").write_text(
        "daemon off; master_process off; pid pid; events {}"
        f"http {{ access_log off; {folders}\n{site} }}"
    )
    with ExitStack() as stack:
        command = [nginx, "-p", tmp_path, "-c", "conf", "-e", "stderr"]
        stack.callback(stack.enter_context(subprocess.Popen(command)).terminate)
        wait_for((tmp_path / "pid").exists, 20)
        follow_a_table(
            service.user(), f"https://127.0.0.1:{port}", verify=tmp_path / "fullchain.pem"
        )
