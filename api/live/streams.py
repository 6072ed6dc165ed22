"""Serves the addresses of events. A stream lives in the event loop, and holds no thread."""

import asyncio
from contextlib import suppress

from api.asgi import Message, Receive, Send, body_message, until_disconnect
from api.live.topics import EVENTS, Topic, topics_at
from api.live.watcher import Watcher
from ladder.storage.database import Database

_HEARTBEAT_SECONDS = 20
"""Well within the minute after which nginx gives up on a silent response."""
_HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),  # Or nginx would hold the events back.
]


class Streams:
    def __init__(self, database: Database, key: str) -> None:
        self._watcher, self._key = Watcher(database), key

    def topics_of(self, scope: Message) -> list[Topic]:
        """Empty for any request but one for a stream."""
        is_stream = scope["method"] == "GET" and scope["path"].startswith(EVENTS)
        return topics_at(scope["path"], self._key) if is_stream else []

    async def serve(self, topics: list[Topic], receive: Receive, send: Send) -> None:
        """Sends each topic's mark at once, and again whenever it changes."""
        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        changed, sent, text = asyncio.Event(), dict[Topic, str](), "retry: 1000\n\n"
        gone = asyncio.ensure_future(until_disconnect(receive))
        gone.add_done_callback(lambda _: changed.set())
        try:
            with self._watcher.following(topics, changed):
                while not gone.done():
                    changed.clear()
                    for topic in topics:
                        if (mark := self._watcher.marks.get(topic)) and mark != sent.get(topic):
                            sent[topic] = mark
                            text += f"data: {mark}\n\n"
                    await send(body_message((text or ":\n\n").encode()))
                    text = ""
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_HEARTBEAT_SECONDS):
                            await changed.wait()
        finally:
            gone.cancel()
