"""Requests and answers cross the pipes whole, on both sides of each shortcut."""

from collections import Counter
from contextlib import closing

import pytest

from sandbox.host.fork_server import ForkServer
from sandbox.protocol import SHORT_REQUEST_BYTES


@pytest.fixture(scope="module")
def echo():
    with closing(ForkServer("tests.sandbox.echo_guest")) as fork_server:
        process = fork_server.spawn(64 * 1024 * 1024)
        yield process.exchange
        process.close()


def test_requests_of_every_size(echo):
    around_a_short_one = range(SHORT_REQUEST_BYTES - 30, SHORT_REQUEST_BYTES + 30)
    for size in [*range(300), *around_a_short_one, 65_536, 200_000]:
        assert echo("x" * size) == "x" * size
        assert echo(bytes(size)) == "00" * size


def test_a_request_that_is_not_plain_data(echo):
    assert echo([Counter("aab")]) == [{"a": 2, "b": 1}]


def test_answers_keep_their_types_when_they_come_again(echo):
    answers = [None, 0, 1, True, False, 1.0, "1", "true", "", '"\\\n♣\ud800', -1, 512, [1, "T1"]]
    assert repr([echo(answer) for answer in answers * 2]) == repr(answers * 2)


def test_a_list_is_never_shared_between_answers(echo):
    for _ in range(3):
        flat, nested, keyed = echo([7]), echo([[7]]), echo([{"a": 7}])
        assert (flat, nested, keyed) == ([7], [[7]], [{"a": 7}])
        for part in (flat, nested[0], keyed[0]):
            part.clear()


def test_a_program_cannot_make_the_host_remember_without_end(echo):
    assert all(echo(f"card {number}") == f"card {number}" for number in range(3000))
    assert len(echo.__self__._known_answers) == 2000
