"""Celery's file transport, fixed so that a reader never sees a half-written message."""

import os
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):  # type: ignore[misc]
    """The stock channel writes in place, and moves each message to /tmp to read it."""

    def _put(self, queue: str, payload: Any, **options: Any) -> None:
        path = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.{queue}.msg")
        draft = path.with_suffix(".draft")
        try:
            draft.write_text(dumps(payload))
            draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)  # On a full disk, each try would leave one behind.

    def _get(self, queue: str) -> Any:
        for name in sorted(os.listdir(self.data_folder_in)):
            if name.endswith(f".{queue}.msg"):
                path = Path(self.data_folder_in, name)
                try:
                    text = path.read_text()
                    path.unlink()  # Of two readers, only one succeeds.
                    return loads(text)
                except (FileNotFoundError, ValueError):
                    continue
        raise Empty


class Transport(filesystem.Transport):  # type: ignore[misc]
    Channel = Channel
    polling_interval = 0.05
