"""Tables, their seats, and hints."""

import secrets
import time
from typing import Any

from sqlalchemy import (
    JSON,
    ForeignKey,
    Index,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ladder.storage.base import IDS_NEVER_REUSED, Base, Compressed, Key


class StoredTable(Base):
    """A game for people: its seed and its moves."""

    __tablename__ = "tables"
    __table_args__ = (Index(None, "finished", "changed_at"), IDS_NEVER_REUSED)

    id: Mapped[Key]
    host_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    game: Mapped[str]
    rules_version: Mapped[int] = mapped_column(server_default="1")
    options: Mapped[dict[str, int]] = mapped_column(JSON)
    seed: Mapped[str]
    moves: Mapped[list[list[Any]]] = mapped_column(JSON)
    """One list of moves for each rotation. Only a solitaire has more than one."""
    invitation: Mapped[str]
    listed: Mapped[bool]
    finished: Mapped[bool] = mapped_column(default=False)
    notices: Mapped[list[str]] = mapped_column(JSON, default=list)
    error: Mapped[str | None]
    """Why the server failed to run its bots."""
    rematch_id: Mapped[int | None]
    revision: Mapped[str]
    """Random, so only someone who was shown the table can ask whether it has changed."""
    changed_at: Mapped[float]

    seats: Mapped[list["Seat"]] = relationship(
        order_by="Seat.position", lazy="selectin", cascade="all, delete-orphan"
    )

    def touch(self) -> None:
        self.revision, self.changed_at = secrets.token_hex(12), time.time()


class Seat(Base):
    """Held by a bot, by a user or a guest, or by nobody."""

    __tablename__ = "seats"

    table_id: Mapped[int] = mapped_column(
        ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True
    )
    position: Mapped[Key]
    name: Mapped[str | None]
    """None while the seat is open."""
    user_id: Mapped[int | None] = mapped_column(
        ForeignKey("users.id", ondelete="SET NULL"), index=True
    )
    guest: Mapped[str | None] = mapped_column(index=True)
    """A hash of the secret in a guest's browser. An open seat remembers who left it."""
    bot_id: Mapped[int | None] = mapped_column(ForeignKey("bots.id"))
    since: Mapped[int] = mapped_column(default=0)
    """How many moves had been made when its holder sat down."""
    reports: Mapped[bytes | None] = mapped_column(Compressed, deferred=True)
    """JSON that maps each bot that sat here to its messages and its failure, for its owner to read.
    """
    holders: Mapped[list[dict[str, Any]] | None] = mapped_column(JSON(none_as_null=True))
    """See `ladder.tables.holders`."""


class Hint(Base):
    """The last hint that a seat asked for."""

    __tablename__ = "hints"

    table_id: Mapped[int] = mapped_column(
        ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True
    )
    position: Mapped[Key]
    rotation: Mapped[int]
    made: Mapped[int]
    """How many moves had been made."""
    answer: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    """None until a worker has asked the bot."""
