"""Connections that stall, in any phase, hold up nobody else."""

import socket
from contextlib import ExitStack

import pytest
import requests

from tests.servers import Service
from worker.open_files import raise_open_file_limit

pytestmark = pytest.mark.slow

POST = b"POST /api/v1/users HTTP/1.1\r\nHost: here\r\n"
STALLS = {
    "silent": b"",
    "in the headers": POST,
    "in the body": POST + b'Content-Length: 100\r\n\r\n{"name',
    "in a chunk": POST + b"Transfer-Encoding: chunked\r\n\r\n9\r\n{",
    "in a body over the limit": POST + b"Content-Length: 999999999\r\n\r\n{",
    "not reading": b"GET /static/vendor/editor.js HTTP/1.1\r\nHost: here\r\n\r\n" * 3,
}


def stall(stack, service, sent):
    connection = stack.enter_context(socket.socket())
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    connection.settimeout(20)
    connection.connect(("127.0.0.1", int(service.port)))
    connection.sendall(sent)
    return connection


@pytest.mark.parametrize("how", STALLS)
def test_the_site_answers_beside_500_stalled_connections(service, how):
    require_answers(service, how)


def test_the_same_holds_on_postgresql(tmp_path, new_postgres_database):
    with Service(tmp_path, "--workers", "1", CARDHALL_DATABASE_URL=new_postgres_database()) as site:
        require_answers(site, "in the body")


def require_answers(service, how):
    raise_open_file_limit()
    with ExitStack() as stack:
        for _ in range(500):
            stall(stack, service, STALLS[how])
        # Less than the time after which the server drops them.
        assert requests.get(f"{service.url}/healthz", timeout=15).ok
        assert service.user().get("/tables?mine=true")["items"] == []


def test_a_slow_request_is_answered_once_it_is_whole(service):
    body = b'{"name": "slowcoach", "password": "correct horse"}'
    with ExitStack() as stack:
        slow = stall(stack, service, POST + b"Content-Length: %d\r\n\r\n%b" % (len(body), body[:9]))
        assert requests.get(f"{service.url}/healthz", timeout=15).ok
        slow.sendall(body[9:])
        assert slow.recv(100).startswith(b"HTTP/1.1 201")
