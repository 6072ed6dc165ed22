"""Record files: reading one from a path or an address, and saving one."""

import os
import re
from pathlib import Path

from cardhall.cli.output import counting_games
from referee.errors import InputError
from referee.records.record import Record, parse
from referee.records.replay import verified


def read_record(source: str) -> Record:
    record, claimed = parse(_download(source) if re.match("https?://", source) else _read(source))
    with counting_games(len(record.results.games)) as on_games:
        return verified(record, claimed, on_games)


def _read(source: str) -> bytes:
    try:
        return Path(source).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from None


def _download(url: str) -> bytes:
    from urllib.request import Request

    from cardhall.cli.server import fetch, stored_login

    # The address of a match, or of its page, will do for that of its record.
    url = re.sub(
        r"(/api/v1)?/matches/(\d+)(/record)?/?([?#].*)?$", r"/api/v1/matches/\2/record", url
    )
    try:
        request = Request(url)
    except ValueError as error:
        raise InputError(f"cannot reach {url}: {error}") from None
    return fetch(request, stored_login())  # The token opens one's private matches.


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
