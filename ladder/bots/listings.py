"""What an upload holds. A worker stores it, so that the web process never opens an upload."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session

from ladder.accounts.models import HOUSE, User
from ladder.bots.models import CHECKING, Bot, Upload
from ladder.jobs.jobs import CHECKS
from ladder.jobs.models import HAS_NO_SUBJECT, Job


class ListedFile(NamedTuple):
    path: str
    size: int
    text: str | None
    """None if the file is not text."""


class Listing(NamedTuple):
    files: Sequence[ListedFile] = ()
    """Empty if the upload could not be opened, or was deleted."""
    is_single_file: bool = False
    program_sha256: str | None = None

    def dump(self) -> bytes:
        return json.dumps(self._asdict(), ensure_ascii=False).encode(errors="replace")


def get_listing(session: Session, bot_id: int) -> Listing | None:
    """None until a worker has opened the upload."""
    stored = session.scalar(select(Upload.listing).where(Upload.bot_id == bot_id))
    if stored is None:
        return None
    data = json.loads(stored)
    return Listing([ListedFile(*file) for file in data["files"]], data["is_single_file"])


def store_listing(session: Session, bot_id: int, listing: Listing, language: str | None) -> None:
    """Never replaces a listing, so a worker cannot bring back one that was deleted meanwhile."""
    session.execute(
        update(Bot)
        .where(Bot.id == bot_id)
        .values(language=language, program_sha256=listing.program_sha256)
    )
    unlisted = update(Upload).where(Upload.bot_id == bot_id, Upload.listing.is_(None))
    session.execute(unlisted.values(listing=listing.dump()))


def unlisted_bots() -> Select[int]:
    """The ids, newest first, of users' bots that have no listing and no check to come."""
    unlisted = (Upload.listing.is_(None), Bot.status != CHECKING, User.folded_name != HOUSE)
    return select(Bot.id).join(Bot.upload).join(Bot.owner).where(*unlisted).order_by(Bot.id.desc())


def queue_listing_job(session: Session) -> None:
    """Asks a worker to list some of the unlisted uploads, unless one has been asked already."""
    is_queued = session.scalar(select(Job.id).where(HAS_NO_SUBJECT).limit(1))
    if not is_queued and session.scalar(unlisted_bots().limit(1)):
        session.add(Job(queue=CHECKS))
