"""Ladders, the totals of rated play, and the ratings fitted to them."""

from sqlalchemy import (
    ForeignKey,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ladder.bots.models import Bot
from ladder.contests.models import Contest
from ladder.storage.base import Base

PROVISIONAL_DEALS = 100


class Ladder(Base):
    """A game's public ladder, which has the game's name, or the practice ladder of a contest."""

    __tablename__ = "ladders"

    name: Mapped[str] = mapped_column(primary_key=True)
    game: Mapped[str]
    contest_id: Mapped[int | None] = mapped_column(ForeignKey("contests.id"))
    revision: Mapped[int] = mapped_column(default=1)
    """Goes up with each change to the totals or to who is active."""
    fitted_revision: Mapped[int] = mapped_column(default=0)

    contest: Mapped[Contest | None] = relationship()


class Total(Base):
    """How often one line-up gave one outcome in rated play: a `referee.stats.Tally`."""

    __tablename__ = "totals"

    ladder: Mapped[str] = mapped_column(primary_key=True)
    bots: Mapped[str] = mapped_column(primary_key=True)
    pattern: Mapped[str] = mapped_column(primary_key=True)
    deals: Mapped[int]
    squares: Mapped[int]


class Meeting(Base):
    """One bot's rated deals against another. Each pair has a row in both directions."""

    __tablename__ = "meetings"

    bot_id: Mapped[int] = mapped_column(ForeignKey("bots.id"), primary_key=True)
    opponent_id: Mapped[int] = mapped_column(ForeignKey("bots.id"), primary_key=True)
    wins: Mapped[int]
    draws: Mapped[int]
    losses: Mapped[int]

    opponent: Mapped[Bot] = relationship(foreign_keys=opponent_id, lazy="joined", innerjoin=True)


class PayoffTotal(Base):
    """A bot's payoffs in rated play: a `referee.payoffs.PayoffSums`."""

    __tablename__ = "payoff_totals"

    bot_id: Mapped[int] = mapped_column(ForeignKey("bots.id", ondelete="CASCADE"), primary_key=True)
    deals: Mapped[int]
    total: Mapped[float]
    squares: Mapped[float]


class BotRating(Base):
    """The latest fit. It can always be made again from the totals."""

    __tablename__ = "ratings"

    bot_id: Mapped[int] = mapped_column(ForeignKey("bots.id"), primary_key=True)
    elo: Mapped[float]
    low: Mapped[float]
    high: Mapped[float]
    deals: Mapped[int]
    rank: Mapped[int | None]
    best_rank: Mapped[int | None]
    worst_rank: Mapped[int | None]
    tied: Mapped[bool]
    """Whether another bot has the same rank."""
    mean_payoff: Mapped[float | None]
    payoff_low: Mapped[float | None]
    payoff_high: Mapped[float | None]

    @property
    def provisional(self) -> bool:
        return self.deals < PROVISIONAL_DEALS
