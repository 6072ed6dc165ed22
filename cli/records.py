"""Record files: reading one from a path or an address, and saving one."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from referee.errors import InputError
from referee.record import Record
from referee.replay import load

_MAX_DOWNLOAD_BYTES = 512 * 1024 * 1024


def read_record(source: str) -> Record:
    if re.match("https?://", source):
        return load(_download(source))
    try:
        return load(Path(source).read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from None


def _download(url: str) -> bytes:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import urlopen

    # The address of a match, or of its page, will do for that of its record.
    url = re.sub(r"(/api/v1)?/matches/(\d+)/?([?#].*)?$", r"/api/v1/matches/\2/record", url)
    try:
        with urlopen(url, timeout=60) as response:
            data: bytes = response.read(_MAX_DOWNLOAD_BYTES)
            return data
    except HTTPError as error:
        cause = error.reason
        with suppress(ValueError, TypeError, KeyError, OSError):
            cause = json.loads(error.read(4096))["message"]
        raise InputError(f"{url} answers {error.code}: {cause}") from None
    except (OSError, ValueError, HTTPException) as error:
        raise InputError(f"cannot reach {url}: {getattr(error, 'reason', error)}") from None


def check_writable(path: Path) -> None:
    """Before a long match rather than after it."""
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
