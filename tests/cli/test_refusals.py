"""Files past a limit, a redirecting server and a debugger each end a command cleanly."""

import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.commands import PLAIN_BOT, cardhall, write_bot


@pytest.mark.parametrize(
    ("start", "size", "cause"),
    [(b'{"format":1', 3 * 2**30, "larger than 2 GiB"), (b"", 2**30, "not a Cardhall record")],
)
def test_replay_refuses_a_huge_file(tmp_path, start, size, cause):
    with (path := tmp_path / "match.json").open("wb") as file:
        file.write(start)
        file.truncate(size)
    assert cause in cardhall("replay", path, expect=2).stderr


@pytest.mark.slow
def test_audit_refuses_a_schedule_far_longer_than_its_records(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "bundle.zip", "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr("final.json", json.dumps({"format": 1, "schedule": [[]] * 2_000_000}))
    assert "final.json is too large" in cardhall("audit", path, expect=2).stderr


class ToHttps(BaseHTTPRequestHandler):
    """As the first block of deploy/nginx.conf. The address is never followed."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(301)
        self.send_header("Location", f"https://localhost{self.path}")
        self.end_headers()


def test_login_over_http_says_to_use_the_https_address():
    with HTTPServer(("127.0.0.1", 0), ToHttps) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        told = cardhall("login", address, "--name", "ada", typed="secret\n", expect=2).stderr
    assert "use the https address: cardhall login https://localhost\n" in told


def test_quitting_the_debugger_is_an_interrupt(tmp_path):
    bot = write_bot(tmp_path, PLAIN_BOT.replace("return 1", "breakpoint()\n    return 1"))
    command = ("play", "rummy", bot, "house:greedy", "--trusted")
    assert "(Pdb) 1\n" in cardhall(*command, typed="p round\nq\n", expect=130).stderr
