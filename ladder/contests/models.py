"""Contests and the users who have joined them."""

from typing import Any

from sqlalchemy import (
    JSON,
    ForeignKey,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ladder.accounts.models import User
from ladder.storage.base import IDS_NEVER_REUSED, Base, Created, Key

OPEN, SHORT, STALLED = "open", "short", "stalled"
"""A contest may also be running or finished.

`SHORT` means too few entries, and `STALLED` that the server failed to play some of the final's
matches.
"""


class Contest(Base):
    __tablename__ = "contests"
    __table_args__ = IDS_NEVER_REUSED

    id: Mapped[Key]
    name: Mapped[str]
    organiser_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    game: Mapped[str]
    options: Mapped[dict[str, int]] = mapped_column(JSON)
    limits: Mapped[dict[str, Any]] = mapped_column(JSON)
    """Every field of `referee.bots.limits.Limits`."""
    seats: Mapped[int]
    deals: Mapped[int]
    deadline: Mapped[float]
    deadline_text: Mapped[str]
    """ISO 8601, in the organiser's time zone."""
    invite_code: Mapped[str | None]
    seed: Mapped[str]
    status: Mapped[str] = mapped_column(default=OPEN, index=True)
    matches: Mapped[int] = mapped_column(default=0)
    """The number of matches in the final, once it has begun."""
    queued: Mapped[int] = mapped_column(default=0)
    standings: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list, deferred=True)
    """The fields of each `ladder.contests.scoreboard.Placed`."""
    created_at: Mapped[Created]

    organiser: Mapped[User] = relationship(lazy="selectin")

    @property
    def ladder(self) -> str:
        return f"contest {self.id}"


class Entrant(Base):
    """A user who has joined a contest."""

    __tablename__ = "entrants"

    contest_id: Mapped[int] = mapped_column(ForeignKey("contests.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    created_at: Mapped[Created]
