"""Matches, each bot's part in them, and their records."""

import json
from typing import Any

from sqlalchemy import (
    JSON,
    ForeignKey,
    Index,
    UniqueConstraint,
    false,
    text,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ladder.bots.models import Bot
from ladder.storage.base import IDS_NEVER_REUSED, Base, Compressed, Created, Key

QUEUED, RUNNING, FINISHED, FAILED = "queued", "running", "finished", "failed"
PUBLIC, PRIVATE, STAFF_ONLY, SEALED = "public", "private", "staff only", "sealed"


class StoredMatch(Base):
    __tablename__ = "matches"
    __table_args__ = (
        Index(None, "visibility", "id"),
        UniqueConstraint("duel_id", "number"),
        UniqueConstraint("contest_id", "number"),
        IDS_NEVER_REUSED,
    )

    id: Mapped[Key]
    game: Mapped[str]
    options: Mapped[dict[str, int]] = mapped_column(JSON)
    seed: Mapped[str]
    deals: Mapped[int]
    block_size: Mapped[int]
    rated: Mapped[bool]
    visibility: Mapped[str] = mapped_column(default=PUBLIC)
    """See `ladder.matches.visibility`."""
    duel_id: Mapped[int | None] = mapped_column(ForeignKey("duels.id"))
    contest_id: Mapped[int | None] = mapped_column(ForeignKey("contests.id"))
    """Set for a match of the final."""
    number: Mapped[int | None]
    """Its place in its duel or its final, from 0."""
    outcome: Mapped[bytes | None] = mapped_column(Compressed, deferred=True)
    """A `referee.records.outcome.Outcome`, once a match with a number is finished."""
    status: Mapped[str] = mapped_column(default=QUEUED, index=True)
    error: Mapped[str | None]
    cancelled: Mapped[bool] = mapped_column(default=False)
    """A cancelled match has the status FAILED, but is no failure of the server."""
    digest: Mapped[str | None]
    decisions: Mapped[int | None]
    requester_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    rerun_of: Mapped[int | None] = mapped_column(ForeignKey("matches.id"))
    difference: Mapped[str | None]
    """For a rerun, where it first differs from the original."""
    created_at: Mapped[Created]
    finished_at: Mapped[float | None]

    entries: Mapped[list["Entry"]] = relationship(order_by="Entry.position", lazy="selectin")


class Entry(Base):
    """One bot's part in a match."""

    __tablename__ = "entries"
    __table_args__ = (
        Index(None, "bot_id", "match_id"),
        *(
            Index(
                f"ix_entries_{flag}",
                "bot_id",
                "match_id",
                sqlite_where=text(f"{flag} = 1"),
                postgresql_where=text(flag),
            )
            for flag in ("lost", "fouled")
        ),
    )

    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"), primary_key=True)
    position: Mapped[Key]
    bot_id: Mapped[int] = mapped_column(ForeignKey("bots.id"))
    points: Mapped[float | None]
    cpu_seconds: Mapped[float | None]
    fouls: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)
    """The fields of each `referee.match.Foul`."""
    lost: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Whether another bot took more points."""
    fouled: Mapped[bool] = mapped_column(default=False, server_default=false())
    log: Mapped[bytes | None] = mapped_column(Compressed, deferred=True)
    """JSON: a list of `referee.bots.log.Message`."""

    bot: Mapped[Bot] = relationship(lazy="joined", innerjoin=True)

    def messages(self) -> list[Any]:
        return list(json.loads(self.log or b"[]"))


class StoredRecord(Base):
    __tablename__ = "records"

    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"), primary_key=True)
    content: Mapped[bytes] = mapped_column(Compressed)
