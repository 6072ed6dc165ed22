"""Contests, and their staff, entrants and teams."""

from typing import Any

from sqlalchemy import (
    JSON,
    ForeignKey,
    UniqueConstraint,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ladder.accounts.models import User
from ladder.contests.schedule import Schedule
from ladder.storage.base import IDS_NEVER_REUSED, Base, Created, Key
from referee.match import new_seed

OPEN, SHORT, STALLED, CANCELLED = "open", "short", "stalled", "cancelled"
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
    final_deals: Mapped[int | None]
    """The most deals that an entrant plays on average. With None, the final is a round robin."""
    deadline: Mapped[float]
    deadline_text: Mapped[str]
    """ISO 8601, in the organiser's time zone."""
    invite_code: Mapped[str | None]
    seed: Mapped[str]
    status: Mapped[str] = mapped_column(default=OPEN, index=True)
    matches: Mapped[int] = mapped_column(default=0)
    """The number of matches in the final, once it has begun."""
    paired: Mapped[int] = mapped_column(default=0, server_default="0")
    """How many of them have their entrants."""
    queued: Mapped[int] = mapped_column(default=0)
    method: Mapped[int] = mapped_column(default=0, server_default="0")
    """The `ladder.contests.schedule.METHOD` with which its final began."""
    pairings: Mapped[list[list[int]] | None] = mapped_column(JSON, deferred=True)
    """In a final of rounds, the table of each match so far."""
    history: Mapped[list[list[list[float]]] | None] = mapped_column(JSON, deferred=True)
    """After a final of rounds: for each round and finalist, the Elo, its interval and the deals."""
    standings: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list, deferred=True)
    """The fields of each `ladder.contests.scoreboard.Placed`."""
    finalist_ids: Mapped[list[int]] = mapped_column(JSON, default=list)
    """The final's bots in the order of their names, frozen when it begins."""
    private: Mapped[bool] = mapped_column(default=False)
    team_size: Mapped[int] = mapped_column(default=1)
    staff_read_early: Mapped[bool] = mapped_column(default=True)
    """False where entrants joined on the promise that nobody reads entries before the deadline."""
    sources_downloaded: Mapped[bool] = mapped_column(default=False)
    reopened_after_download: Mapped[bool] = mapped_column(default=False)
    platform: Mapped[str | None]
    """Where the roster came from, which decides the shape of the grades file."""
    grading_seed: Mapped[str] = mapped_column(default=new_seed)
    """Never published: releasing the grades, which shows its deals, replaces it."""
    grades_released: Mapped[bool] = mapped_column(default=False)
    graded_revision: Mapped[int] = mapped_column(default=-1)
    """The ladder's revision when its entries were last matched with the baselines."""
    created_at: Mapped[Created]

    organiser: Mapped[User] = relationship(lazy="selectin")

    @property
    def schedule(self) -> Schedule:
        """For a final that has begun."""
        return Schedule(self.seed, len(self.finalist_ids), self.seats, self.deals, self.final_deals)

    @property
    def ladder(self) -> str:
        return f"contest {self.id}"


class Staff(Base):
    """A user who helps the organiser."""

    __tablename__ = "staff"

    contest_id: Mapped[int] = mapped_column(ForeignKey("contests.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)


class Team(Base):
    """Entrants who share an entry.

    Its uploads belong to an account of its own, which nobody can sign in to. So they are versions
    of one bot, whoever sends them and whoever leaves.
    """

    __tablename__ = "teams"

    account_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    contest_id: Mapped[int] = mapped_column(ForeignKey("contests.id"), index=True)
    code: Mapped[str | None]
    """What a student needs in order to join it. None for a team that the roster fixes."""

    account: Mapped[User] = relationship(lazy="selectin")


class Entrant(Base):
    """Someone who has joined a contest, or is on its roster."""

    __tablename__ = "entrants"
    __table_args__ = (UniqueConstraint("contest_id", "user_id"), IDS_NEVER_REUSED)

    id: Mapped[Key]
    contest_id: Mapped[int] = mapped_column(ForeignKey("contests.id"))
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"), index=True)
    """None until a student on the roster claims their place."""
    team_id: Mapped[int | None] = mapped_column(ForeignKey("teams.account_id"))
    full_name: Mapped[str | None]
    email: Mapped[str | None]
    student_id: Mapped[str | None]
    details: Mapped[dict[str, str]] = mapped_column(JSON, default=dict)
    """The roster's other columns that a platform wants back with the grades."""
    link_sha256: Mapped[str | None] = mapped_column(index=True)
    link_expires: Mapped[float | None]
    link_mailed: Mapped[bool] = mapped_column(default=False)
    made_account: Mapped[bool] = mapped_column(default=False)
    """Whether the link made the account. Only then may the organiser reset its password."""
    extension: Mapped[float | None]
    extension_text: Mapped[str | None]
    override_points: Mapped[float | None]
    override_note: Mapped[str | None]
    created_at: Mapped[Created]

    user: Mapped[User | None] = relationship(lazy="selectin")
    team: Mapped[Team | None] = relationship(lazy="selectin")

    @property
    def owner(self) -> User | None:
        """The account that this entrant's uploads belong to."""
        return self.team.account if self.team else self.user

    @property
    def owner_id(self) -> int | None:
        return self.team_id or self.user_id

    @property
    def on_roster(self) -> bool:
        return bool(self.student_id or self.email or self.full_name or self.details)

    @property
    def label(self) -> str:
        """What staff know them by."""
        name = self.user.name if self.user else None
        return self.full_name or name or self.email or self.student_id or f"entrant {self.id}"
