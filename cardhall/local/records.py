"""Saving records on this machine."""

import os
from pathlib import Path

from referee.errors import InputError
from referee.records.record import Record


def check_writable(path: Path) -> None:
    """Refuses a bad path early, so that a long match is not played for nothing."""
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        why = "it is a folder" if path.is_dir() else "its folder is missing, or it is read-only"
        raise InputError(f"cannot write {path}: {why}")


def save(content: bytes, path: Path) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def save_record(record: Record, path: Path) -> None:
    save(record.dump(), path)


def keep_record(record: Record) -> str:
    """Save a record in the user's cache, so that the command in a foul's report works as it is."""
    try:
        cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
        folder = Path(cache or Path.home() / ".cache", "cardhall")
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{record.checksum()[:12]}.json"
        path.write_bytes(record.dump())
    except (OSError, RuntimeError):
        return "FILE_FROM_--record"
    return str(path)
