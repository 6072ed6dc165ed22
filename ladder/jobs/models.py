"""Jobs, and the processes that run them."""

from sqlalchemy import (
    ForeignKey,
    Index,
)
from sqlalchemy.orm import Mapped, mapped_column

from ladder.storage.base import IDS_NEVER_REUSED, Base, Created, Key


class Job(Base):
    """An upload's check, a match, or bots' moves at a table. Storing the result deletes the row.

    A job that names none of the three lists the files of uploads that have no listing yet.
    """

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "queue", "id"), IDS_NEVER_REUSED)

    id: Mapped[Key]
    bot_id: Mapped[int | None] = mapped_column(ForeignKey("bots.id"), unique=True)
    match_id: Mapped[int | None] = mapped_column(ForeignKey("matches.id"), unique=True)
    table_id: Mapped[int | None] = mapped_column(
        ForeignKey("tables.id", ondelete="CASCADE"), unique=True
    )
    queue: Mapped[str]
    attempts: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]
    """Why the last attempt failed."""
    created_at: Mapped[Created]
    worker: Mapped[str | None]
    """The name of the process that last claimed it."""
    lease: Mapped[str | None]
    held_until: Mapped[float | None] = mapped_column(index=True)
    """Set while a worker holds the job, and while a failed one waits to be tried again."""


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
