"""Jobs, and the processes that run them."""

from sqlalchemy import (
    ForeignKey,
    Index,
    func,
)
from sqlalchemy.orm import Mapped, mapped_column

from ladder.storage.base import IDS_NEVER_REUSED, Base, Compressed, Created, Key


class Job(Base):
    """A check, a match, a trial, or bots' moves at a table. Storing the result deletes the row.

    A job that names none of the four lists the files of uploads that have no listing yet. In the
    queue of matches it looks for copied code in a contest, and in the urgent queue it gives hints.
    """

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "share", "queue", "waiting_since"), IDS_NEVER_REUSED)

    id: Mapped[Key]
    bot_id: Mapped[int | None] = mapped_column(ForeignKey("bots.id"), unique=True)
    match_id: Mapped[int | None] = mapped_column(ForeignKey("matches.id"), unique=True)
    table_id: Mapped[int | None] = mapped_column(
        ForeignKey("tables.id", ondelete="CASCADE"), unique=True
    )
    trial_id: Mapped[int | None] = mapped_column(ForeignKey("trials.id"), index=True)
    queue: Mapped[str]
    share: Mapped[str] = mapped_column(default="service")
    """Whom it is charged to. See `ladder.jobs.shares`."""
    seconds_used: Mapped[float] = mapped_column(default=0)
    seconds_left: Mapped[float] = mapped_column(default=1)
    """An estimate of the time that it still needs from a worker."""
    progress: Mapped[float] = mapped_column(default=0)
    is_long: Mapped[bool] = mapped_column(default=False)
    """Whether it is known to need a worker that has room to pause it."""
    attempts: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]
    """Why the last attempt failed."""
    waiting_since: Mapped[Created]
    """When it was queued, or last had a turn."""
    worker: Mapped[str | None]
    """The name of the process that last claimed it."""
    lease: Mapped[str | None]
    held_until: Mapped[float | None] = mapped_column(index=True)
    """Set while a worker holds the job, and while a failed one waits to be tried again."""


HAS_NO_SUBJECT = func.coalesce(Job.bot_id, Job.match_id, Job.table_id, Job.trial_id).is_(None)


class StoredPiece(Base):
    """A `ladder.jobs.pieces.Piece`."""

    __tablename__ = "pieces"

    job_id: Mapped[int] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    legs_done: Mapped[Key]
    """The legs of this piece and of all before it."""
    content: Mapped[bytes] = mapped_column(Compressed)


class Share(Base):
    """The workers' time that a user, a contest or a ladder has had. See `ladder.jobs.shares`."""

    __tablename__ = "shares"

    name: Mapped[str] = mapped_column(primary_key=True)
    clock: Mapped[float] = mapped_column(default=0, index=True)
    seconds: Mapped[float] = mapped_column(default=0)
    hour: Mapped[int] = mapped_column(default=0)
    """The hour of its last turn, counted from 1970."""
    this_hour: Mapped[float] = mapped_column(default=0)
    last_hour: Mapped[float] = mapped_column(default=0)


class Process(Base):
    """A worker or a scheduler that has recently sent a heartbeat."""

    __tablename__ = "processes"

    key: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    role: Mapped[str]
    alive_until: Mapped[float]


class WorkerVersion(Base):
    """The one row holds the version that workers must have. See `ladder.jobs.processes`."""

    __tablename__ = "edition"

    id: Mapped[Key]
    text: Mapped[str]
