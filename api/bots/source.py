"""Chooses what a bot's pages show of its listing."""

import re
from typing import NamedTuple

from flask import request

from api.context import reader
from api.identity import require_owner
from ladder.bots.listings import ListedFile, Listing, get_listing
from ladder.bots.models import Bot
from ladder.errors import NotFoundError
from worker.runtimes.registry import LANGUAGES, RUNTIMES

# A traceback says "bot.py, line 6", and a compiler "bot.c:6:".
_ERROR_PLACE = re.compile(r"^(?:\w+: )?(.{1,400}?)(?:, line |:)(\d{1,9})\b", re.MULTILINE)


class ShownSource(NamedTuple):
    listing: Listing
    file: ListedFile | None
    """None if no file is text."""
    error_line: int | None
    is_unverified: bool
    """Whether what plays is a program that its author built, perhaps from other source."""


class ChangedFile(NamedTuple):
    path: str
    before: ListedFile | None
    after: ListedFile | None


def own_listing(bot: Bot) -> Listing | None:
    return get_listing(reader(), require_owner(bot).id)


def shown_source(bot: Bot) -> ShownSource | None:
    """The file named by `?file=`, else the one that a rejection names, else the first source."""
    if (listing := own_listing(bot)) is None:
        return None
    texts = [file for file in listing.files if file.text is not None]
    lines = _error_lines(bot.error or "", [file.path for file in texts])
    if wanted := request.args.get("file"):
        texts = [file for file in texts if file.path == wanted]
        if not texts:
            raise NotFoundError(f"bot {bot.id} has no text file {wanted[:100]!r}")

    def preference(file: ListedFile) -> tuple[bool, bool, bool]:
        return file.path in lines, bool(file.text), file.path.endswith(tuple(LANGUAGES.values()))

    file = max(texts, key=preference, default=None)
    runtime = RUNTIMES.get(bot.language or "")
    line = lines.get(file.path) if file else None
    return ShownSource(listing, file, line, is_unverified=bool(runtime and runtime.is_binary))


def _error_lines(error: str, paths: list[str]) -> dict[str, int]:
    """The line that the error names first, under each path that may be its file."""
    if not (place := _ERROR_PLACE.search(error)):
        return {}
    named, line = place[1], int(place[2])
    return {
        path: line
        for path in paths
        if f"/{path}".endswith(f"/{named}") or named.endswith(f" {path.rpartition('/')[2]}")
    }


def changed_files(old: Listing, new: Listing) -> list[ChangedFile]:
    before = {file.path: file for file in old.files}
    after = {file.path: file for file in new.files}
    if old.is_single_file and new.is_single_file:
        before = {new.files[0].path: old.files[0]}  # Compared even if it was renamed.
    pairs = (ChangedFile(path, before.get(path), after.get(path)) for path in after | before)
    return [pair for pair in pairs if _content(pair.before) != _content(pair.after)]


def _content(file: ListedFile | None) -> str | int | None:
    """Of a file that is not text, only the size is known."""
    if file is None:
        return None
    return file.size if file.text is None else file.text
