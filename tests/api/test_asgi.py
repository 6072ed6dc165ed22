"""The adapter between the event loop and a WSGI application."""

import asyncio
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

from api import asgi

SCOPE = {
    "method": "POST",
    "raw_path": b"/caf%C3%A9",
    "query_string": b"",
    "http_version": "1.1",
    "server": ("here", 80),
    "client": ("10.0.0.1", 5),
    "headers": [],
}


def in_a_loop(coroutine):
    """In a thread, since the browser of an earlier test may have a loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


class Connection:
    def __init__(self, adapter, **scope):
        self.incoming, self.sent = asyncio.Queue(), asyncio.Queue(2)
        self.task = asyncio.create_task(adapter(SCOPE | scope, self.incoming.get, self.sent.put))

    async def write(self, body, more=False):
        await self.incoming.put({"type": "http.request", "body": body, "more_body": more})
        await asyncio.sleep(0)

    async def answer(self):
        return (await self.sent.get())["status"], (await self.sent.get())["body"]


def echo(environ, start_response):
    start_response("200 OK", [])
    return [environ["wsgi.input"].read(), environ.get("HTTP_X_FORWARDED_FOR", "").encode()]


def test_the_oldest_unfinished_bodies_make_room_for_new_ones(monkeypatch):
    monkeypatch.setattr(asgi, "_HELD_BODIES", 2)

    async def run():
        adapter = asgi.WsgiAdapter(echo, body_limit=10)
        connections = [Connection(adapter) for _ in range(3)]
        for connection in connections:
            await connection.write(b"12345678", more=True)
        for connection in connections:
            await connection.write(b"9")
        return [(await connection.answer())[0] for connection in connections]

    assert in_a_loop(run()) == [408, 200, 200]


def test_a_header_with_an_underscore_cannot_pass_for_the_proxys():
    async def run():
        headers = [
            (b"x-forwarded-for", b"a"),
            (b"x-forwarded-for", b"b"),
            (b"x_forwarded_for", b"c"),
        ]
        connection = Connection(asgi.WsgiAdapter(echo, 10), headers=headers)
        await connection.write(b"from ")
        return await connection.answer()

    assert in_a_loop(run()) == (200, b"from a,b")


def test_unread_downloads_hold_no_thread_and_end_when_their_clients_leave():
    made = itertools.count()

    def endless(environ, start_response):
        start_response("200 OK", [])
        while next(made) >= 0:
            yield bytes(100_000)

    async def run():
        adapter = asgi.WsgiAdapter(endless, 10)
        connections = [Connection(adapter) for _ in range(20)]
        for connection in connections:
            await connection.write(b"")
            assert (await connection.answer())[0] == 200
        for connection in connections:
            await connection.incoming.put({"type": "http.disconnect"})
            while not connection.task.done():
                await asyncio.sleep(0.001)
                if connection.sent.full():
                    await connection.sent.get()

    in_a_loop(run())
    assert next(made) <= 20 * 6


def test_requests_take_turns_but_a_slow_one_holds_up_no_other(monkeypatch):
    released, begun = threading.Event(), []

    def waiting(environ, start_response):
        begun.append(environ["PATH_INFO"])
        if environ["PATH_INFO"] == "/slow":
            released.wait(30)
        return echo(environ, start_response)

    async def run(turn_seconds, seconds):
        monkeypatch.setattr(asgi, "_TURN_SECONDS", turn_seconds)
        adapter = asgi.WsgiAdapter(waiting, 10, take_turns=True)
        slow, quick = (Connection(adapter, raw_path=path) for path in (b"/slow", b"/quick"))
        await slow.write(b"")
        await quick.write(b"")
        await asyncio.wait([quick.task], timeout=seconds)
        has_overtaken = "/quick" in begun
        released.set()
        assert [(await each.answer())[0] for each in (slow, quick)] == [200, 200]
        released.clear()
        begun.clear()
        return has_overtaken

    assert not in_a_loop(run(turn_seconds=30, seconds=0.05))
    assert in_a_loop(run(turn_seconds=0.01, seconds=30))
