"""A duel and its score so far."""

from typing import Any

from sqlalchemy import (
    JSON,
    ForeignKey,
    Index,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ladder.bots.models import Bot
from ladder.matches.models import RUNNING
from ladder.storage.base import IDS_NEVER_REUSED, Base, Created, Key


class Duel(Base):
    __tablename__ = "duels"
    __table_args__ = (Index(None, "requester_id", "id"), IDS_NEVER_REUSED)

    id: Mapped[Key]
    requester_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    new_id: Mapped[int] = mapped_column(ForeignKey("bots.id"))
    old_id: Mapped[int] = mapped_column(ForeignKey("bots.id"))
    filler_id: Mapped[int] = mapped_column(ForeignKey("bots.id"))
    seed: Mapped[str]
    options: Mapped[dict[str, int]] = mapped_column(JSON)
    cap: Mapped[int]
    judged_by: Mapped[str] = mapped_column(default="deals", server_default="deals")
    """A `referee.duel.Measure`."""
    status: Mapped[str] = mapped_column(default=RUNNING, index=True)
    error: Mapped[str | None]
    cancelled: Mapped[bool] = mapped_column(default=False)
    queued: Mapped[int] = mapped_column(default=0)
    judged: Mapped[int] = mapped_column(default=0)
    """`queued` and `judged` count the duel's blocks of deals."""
    score: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    """The fields of a `referee.duel.Score`."""
    created_at: Mapped[Created]

    new: Mapped[Bot] = relationship(foreign_keys=new_id, lazy="selectin")
    old: Mapped[Bot] = relationship(foreign_keys=old_id, lazy="selectin")
