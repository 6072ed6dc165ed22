"""Watches the marks of the topics that this process's streams follow.

It asks the database, so it sees the changes of every process and machine, and no writer has to
announce one. While nothing is committed, a tick is one trivial query.
"""

import asyncio
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy.exc import SQLAlchemyError

from api.live.topics import KINDS, Topic, read_marks
from ladder.storage.changes import ChangeWatch
from ladder.storage.database import Database

_TICK_SECONDS = 0.03
_OUTAGE_PAUSE_SECONDS = 1
_REST_AFTER_QUERY = 10
"""A query waits this many times the CPU time that it last took, so that many topics stay cheap."""


class Watcher:
    """Use it from the event loop. Its own thread runs only while something is followed."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.marks: dict[Topic, str] = {}
        self._followers: dict[Topic, set[asyncio.Event]] = {}
        self._lock = threading.Lock()
        self._known: dict[str, dict[int, str | None]] = {kind: {} for kind in KINDS}
        """The marks as the thread last read them, and None for a new topic. Under the lock."""
        self._stale: set[str] = set()
        self._is_running = False

    @contextmanager
    def following(self, topics: Iterable[Topic], changed: asyncio.Event) -> Iterator[None]:
        """Sets `changed` whenever `marks` has something new for one of the topics."""
        topics = set(topics)
        with self._lock:
            for kind, number in topics:
                self._followers.setdefault((kind, number), set()).add(changed)
                self._known[kind].setdefault(number, None)
                self._stale.add(kind)
            if not self._is_running:
                self._is_running, loop = True, asyncio.get_running_loop()
                threading.Thread(target=self._run, args=[loop], daemon=True).start()
        try:
            yield
        finally:
            with self._lock:
                for topic in topics:
                    self._followers[topic].remove(changed)
                    if not self._followers[topic]:
                        del self._followers[topic], self._known[topic[0]][topic[1]]
                        self.marks.pop(topic, None)

    def _announce(self, marks: dict[Topic, str]) -> None:
        for topic, mark in marks.items():
            for changed in self._followers.get(topic, ()):
                self.marks[topic] = mark
                changed.set()

    def _run(self, loop: asyncio.AbstractEventLoop) -> None:
        watch, due = ChangeWatch(self._database), dict.fromkeys(KINDS, 0.0)
        while self._is_needed():
            try:
                if watch.changed():
                    self._stale.update(KINDS)
                for kind in [kind for kind in KINDS if kind in self._stale and self._known[kind]]:
                    if time.monotonic() >= due[kind]:
                        started = time.thread_time()
                        if news := self._read(kind):
                            with suppress(RuntimeError):  # The loop has closed.
                                loop.call_soon_threadsafe(self._announce, news)
                        rest = _REST_AFTER_QUERY * (time.thread_time() - started)
                        due[kind] = time.monotonic() + max(rest, KINDS[kind].seconds)
            except SQLAlchemyError:  # The pages' own requests report an outage.
                self._stale.update(KINDS)
                time.sleep(_OUTAGE_PAUSE_SECONDS)
            time.sleep(_TICK_SECONDS)
        watch.close()

    def _is_needed(self) -> bool:
        with self._lock:
            self._is_running = bool(self._followers)
            return self._is_running

    def _read(self, kind: str) -> dict[Topic, str]:
        """The marks that have changed."""
        known = self._known[kind]
        with self._lock:
            self._stale.discard(kind)
            ids = list(known)
        with self._database.engine.connect() as connection:
            marks = read_marks(connection, kind, ids)
        with self._lock:
            news = {n: mark for n, mark in marks.items() if known.get(n, mark) != mark}
            known.update(news)
        return {(kind, number): mark for number, mark in news.items()}
