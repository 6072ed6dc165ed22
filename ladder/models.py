"""The tables. A change here needs a migration. Times are seconds since 1970, in UTC."""

import json
import secrets
import time
import zlib
from typing import Annotated, Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

CHECKING, ACTIVE, REJECTED, RETIRED = "checking", "active", "rejected", "retired"
QUEUED, RUNNING, FINISHED, FAILED = "queued", "running", "finished", "failed"
OPEN, SHORT, STALLED = "open", "short", "stalled"
"""A contest may also be running or finished. One that is short has too few entries."""
PUBLIC, PRIVATE, SEALED = "public", "private", "sealed"
HOUSE = "house"
"""The user who owns the house bots."""
PROVISIONAL_DEALS = 100

Key = Annotated[int, mapped_column(primary_key=True)]
Created = Annotated[float, mapped_column(default=time.time)]
_IDS_NEVER_REUSED = {"sqlite_autoincrement": True}


class Compressed(TypeDecorator[bytes]):
    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else zlib.compress(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return None if value is None else zlib.decompress(value)


class Base(DeclarativeBase):
    # SQLite can alter a constraint only if it has a name.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {  # noqa: RUF012
        int: BigInteger().with_variant(Integer, "sqlite"),
        float: Double,
        str: Text,
    }


class User(Base):
    __tablename__ = "users"
    __table_args__ = _IDS_NEVER_REUSED

    id: Mapped[Key]
    name: Mapped[str]
    folded_name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    roles: Mapped[list[str]] = mapped_column(JSON, default=list)
    suspended: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]


class Token(Base):
    __tablename__ = "tokens"
    __table_args__ = _IDS_NEVER_REUSED

    id: Mapped[Key]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    sha256: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str] = mapped_column(default="")
    created_at: Mapped[Created]


class Bot(Base):
    """One version of a bot. Its source never changes."""

    __tablename__ = "bots"
    __table_args__ = (
        UniqueConstraint("owner_id", "ladder", "name", "version"),
        Index(None, "ladder", "status"),
        _IDS_NEVER_REUSED,
    )

    id: Mapped[Key]
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    game: Mapped[str]
    ladder: Mapped[str]
    """The name of the one ladder that it plays on."""
    contest_id: Mapped[int | None] = mapped_column(ForeignKey("contests.id"))
    name: Mapped[str]
    version: Mapped[int]
    status: Mapped[str]
    error: Mapped[str | None]
    warning: Mapped[str | None]
    filename: Mapped[str]
    sha256: Mapped[str]
    created_at: Mapped[Created]
    deals: Mapped[int] = mapped_column(default=0)
    """Its rated deals, counted once for each seat that it held."""
    fouled_deals: Mapped[int] = mapped_column(default=0)
    """Those of them that it lost by its own fouls and forfeits."""
    cpu_seconds: Mapped[float] = mapped_column(default=0)
    """Used over all its rated deals."""
    fouling_streak: Mapped[int] = mapped_column(default=0)
    """How many of its latest rated matches each had a foul of its own."""
    pause_reason: Mapped[str | None]
    """While this is set, an active bot keeps its place but gets no rated matches."""
    disabled: Mapped[bool] = mapped_column(default=False)
    """It never runs again: an admin said so, or its source was deleted."""
    rehearsal_deal: Mapped[int | None]
    """The deal of `Upload.rehearsal` in which it fouled."""

    owner: Mapped[User] = relationship(lazy="joined", innerjoin=True)
    rating: Mapped["BotRating | None"] = relationship(lazy="joined")
    upload: Mapped["Upload"] = relationship()
    contest: Mapped["Contest | None"] = relationship()

    @property
    def is_house(self) -> bool:
        return self.owner.folded_name == HOUSE

    @property
    def cpu_per_deal(self) -> float | None:
        return self.cpu_seconds / self.deals if self.deals else None


class Upload(Base):
    """A bot's bulky parts, apart from the row that every result updates."""

    __tablename__ = "uploads"

    bot_id: Mapped[int] = mapped_column(ForeignKey("bots.id"), primary_key=True)
    content: Mapped[bytes]
    """Byte for byte what was sent."""
    rehearsal: Mapped[bytes | None] = mapped_column(Compressed)
    """The record of a rehearsal that ended in a foul."""


class StoredMatch(Base):
    __tablename__ = "matches"
    __table_args__ = (
        Index(None, "visibility", "id"),
        UniqueConstraint("duel_id", "number"),
        UniqueConstraint("contest_id", "number"),
        _IDS_NEVER_REUSED,
    )

    id: Mapped[Key]
    game: Mapped[str]
    options: Mapped[dict[str, int]] = mapped_column(JSON)
    seed: Mapped[str]
    deals: Mapped[int]
    block_size: Mapped[int]
    rated: Mapped[bool]
    visibility: Mapped[str] = mapped_column(default=PUBLIC)
    """See `ladder.visibility`."""
    duel_id: Mapped[int | None] = mapped_column(ForeignKey("duels.id"))
    contest_id: Mapped[int | None] = mapped_column(ForeignKey("contests.id"))
    """Set for a match of the final."""
    number: Mapped[int | None]
    """Its place in its duel or its final, from 0."""
    outcome: Mapped[bytes | None] = mapped_column(Compressed, deferred=True)
    """A `referee.records.outcome.Outcome`, once a match with a number is finished."""
    status: Mapped[str] = mapped_column(default=QUEUED, index=True)
    error: Mapped[str | None]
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
    __table_args__ = (Index(None, "bot_id", "match_id"),)

    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"), primary_key=True)
    position: Mapped[Key]
    bot_id: Mapped[int] = mapped_column(ForeignKey("bots.id"))
    points: Mapped[float | None]
    cpu_seconds: Mapped[float | None]
    fouls: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)
    """The fields of each `referee.match.Foul`."""
    log: Mapped[bytes | None] = mapped_column(Compressed, deferred=True)
    """JSON: a list of `referee.bots.log.Message`."""

    bot: Mapped[Bot] = relationship(lazy="joined", innerjoin=True)

    def messages(self) -> list[Any]:
        return list(json.loads(self.log or b"[]"))


class StoredRecord(Base):
    __tablename__ = "records"

    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"), primary_key=True)
    content: Mapped[bytes] = mapped_column(Compressed)


class Duel(Base):
    __tablename__ = "duels"
    __table_args__ = (Index(None, "requester_id", "id"), _IDS_NEVER_REUSED)

    id: Mapped[Key]
    requester_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    new_id: Mapped[int] = mapped_column(ForeignKey("bots.id"))
    old_id: Mapped[int] = mapped_column(ForeignKey("bots.id"))
    filler_id: Mapped[int] = mapped_column(ForeignKey("bots.id"))
    seed: Mapped[str]
    options: Mapped[dict[str, int]] = mapped_column(JSON)
    cap: Mapped[int]
    status: Mapped[str] = mapped_column(default=RUNNING, index=True)
    error: Mapped[str | None]
    queued: Mapped[int] = mapped_column(default=0)
    judged: Mapped[int] = mapped_column(default=0)
    """These two count blocks."""
    score: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    """The fields of a `referee.duel.Score`."""
    created_at: Mapped[Created]

    new: Mapped[Bot] = relationship(foreign_keys=new_id, lazy="selectin")
    old: Mapped[Bot] = relationship(foreign_keys=old_id, lazy="selectin")


class Contest(Base):
    __tablename__ = "contests"
    __table_args__ = _IDS_NEVER_REUSED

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
    """In the whole final, once it has begun."""
    queued: Mapped[int] = mapped_column(default=0)
    standings: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list, deferred=True)
    """The fields of each `ladder.final.scoreboard.Placed`."""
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


class Job(Base):
    """A check, a match or bots' moves at a table. The row goes when the work is stored."""

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "queue", "id"), _IDS_NEVER_REUSED)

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
    rung_at: Mapped[float | None]
    worker: Mapped[str | None]
    """The name of the process that last claimed it."""
    lease: Mapped[str | None]
    held_until: Mapped[float | None] = mapped_column(index=True)
    """Set while a worker holds the job, and while a failed one waits to be tried again."""


class StoredTable(Base):
    """A game for people: its seed and its moves."""

    __tablename__ = "tables"
    __table_args__ = (Index(None, "finished", "changed_at"), _IDS_NEVER_REUSED)

    id: Mapped[Key]
    host_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    game: Mapped[str]
    options: Mapped[dict[str, int]] = mapped_column(JSON)
    seed: Mapped[str]
    moves: Mapped[list[list[Any]]] = mapped_column(JSON)
    """For each rotation: only a solitaire has more than one."""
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
    """How many moves had been made when the bot sat down."""
    reports: Mapped[bytes | None] = mapped_column(Compressed, deferred=True)
    """JSON: by the id of each bot that sat here, its messages and its foul's, for its owner."""


class Process(Base):
    """A worker or a scheduler that has lately reported."""

    __tablename__ = "processes"

    key: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    role: Mapped[str]
    alive_until: Mapped[float]


class Edition(Base):
    """One row. See `ladder.fleet`."""

    __tablename__ = "edition"

    id: Mapped[Key]
    text: Mapped[str]


class Allowance(Base):
    """A bucket of `ladder.throttle`."""

    __tablename__ = "allowances"

    key: Mapped[str] = mapped_column(primary_key=True)
    full_at: Mapped[float]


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

    @property
    def provisional(self) -> bool:
        return self.deals < PROVISIONAL_DEALS
