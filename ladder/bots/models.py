"""Bots and their uploads."""

from typing import TYPE_CHECKING

from sqlalchemy import (
    ForeignKey,
    Index,
    UniqueConstraint,
    true,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ladder.accounts.models import HOUSE, User
from ladder.storage.base import IDS_NEVER_REUSED, Base, Compressed, Created, Key

if TYPE_CHECKING:
    from ladder.contests.models import Contest
    from ladder.ratings.models import BotRating


CHECKING, ACTIVE, REJECTED, RETIRED = "checking", "active", "rejected", "retired"


class Bot(Base):
    """One version of a bot. Its source never changes."""

    __tablename__ = "bots"
    __table_args__ = (
        UniqueConstraint("owner_id", "ladder", "name", "version"),
        Index(None, "ladder", "status"),
        IDS_NEVER_REUSED,
    )

    id: Mapped[Key]
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    game: Mapped[str]
    ladder: Mapped[str]
    """The name of the one ladder that it plays on."""
    contest_id: Mapped[int | None] = mapped_column(ForeignKey("contests.id"))
    name: Mapped[str]
    folded_name: Mapped[str] = mapped_column(
        default=lambda context: context.get_current_parameters()["name"].casefold()
    )
    """For searching."""
    version: Mapped[int]
    status: Mapped[str]
    error: Mapped[str | None]
    warning: Mapped[str | None]
    filename: Mapped[str]
    language: Mapped[str | None]
    """The name of its runtime, once a worker has recognised the upload."""
    sha256: Mapped[str]
    fingerprint: Mapped[str | None]
    """Of a house bot's code. See `ladder.bots.fingerprints`."""
    program_sha256: Mapped[str | None]
    """Of its unpacked files, so that two archives of the same files have the same one."""
    created_at: Mapped[Created]
    deals: Mapped[int] = mapped_column(default=0)
    """Its rated deals, counted once for each seat that it held."""
    fouled_deals: Mapped[int] = mapped_column(default=0)
    """How many of those deals it lost by its own fouls and forfeits."""
    cpu_seconds: Mapped[float] = mapped_column(default=0)
    """Used over all its rated deals."""
    fouling_streak: Mapped[int] = mapped_column(default=0)
    """How many of its latest rated matches each had a foul of its own."""
    pause_reason: Mapped[str | None]
    """While this is set, an active bot keeps its place but gets no rated matches."""
    disabled: Mapped[bool] = mapped_column(default=False)
    """A disabled bot never runs again. An admin disabled it, or its source was deleted."""
    may_import_private: Mapped[bool] = mapped_column(default=False, server_default=true())
    """True for a version that was stored while bots could still import all of `referee`."""
    late: Mapped[bool] = mapped_column(default=False)
    """Whether it came after its contest's deadline, under an extension."""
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
    """A bot's large columns, kept apart because every result updates the bot's own row."""

    __tablename__ = "uploads"

    bot_id: Mapped[int] = mapped_column(ForeignKey("bots.id"), primary_key=True)
    content: Mapped[bytes]
    """Byte for byte what was sent."""
    rehearsal: Mapped[bytes | None] = mapped_column(Compressed)
    """The record of a rehearsal that ended in a foul."""
    listing: Mapped[bytes | None] = mapped_column(Compressed, deferred=True)
    """Its files and their text. See `ladder.bots.listings`."""
