"""Baselines, and the play of entries against them."""

from typing import Any

from sqlalchemy import JSON, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ladder.bots.models import Bot
from ladder.storage.base import IDS_NEVER_REUSED, Base, Key


class Baseline(Base):
    __tablename__ = "baselines"
    __table_args__ = IDS_NEVER_REUSED

    id: Mapped[Key]
    contest_id: Mapped[int] = mapped_column(ForeignKey("contests.id"), index=True)
    bot_id: Mapped[int] = mapped_column(ForeignKey("bots.id"))
    share: Mapped[float]
    """Of the points against it, which an entry needs."""
    points: Mapped[float]
    hidden: Mapped[bool]
    cap: Mapped[int]
    """The most deals that an entry plays against it."""

    bot: Mapped[Bot] = relationship(lazy="selectin")


class Evaluation(Base):
    """One program's play against one baseline."""

    __tablename__ = "evaluations"
    __table_args__ = (UniqueConstraint("baseline_id", "key"), IDS_NEVER_REUSED)

    id: Mapped[Key]
    baseline_id: Mapped[int] = mapped_column(ForeignKey("baselines.id"))
    key: Mapped[str]
    """See `ladder.grades.evaluations.key_of`."""
    is_practice: Mapped[bool]
    bot_id: Mapped[int] = mapped_column(ForeignKey("bots.id"))
    """The upload that plays for all that have this key."""
    seed: Mapped[str]
    rounds: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)
    """For each finished match: its id as `match`, and its `scores`."""
    match_id: Mapped[int | None] = mapped_column(ForeignKey("matches.id"))
    """The match that it is waiting for."""
    finished: Mapped[bool] = mapped_column(default=False, index=True)
