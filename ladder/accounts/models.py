"""Users, their tokens, their sessions and their rate limits."""

from sqlalchemy import (
    JSON,
    ForeignKey,
)
from sqlalchemy.orm import Mapped, mapped_column

from ladder.storage.base import IDS_NEVER_REUSED, Base, Created, Key

HOUSE = "house"
"""The user who owns the house bots."""
DELETED, HIDDEN = "deleted:", "hidden:"
"""With a user's id, these replace a name. Users cannot choose a name with a colon."""


class User(Base):
    __tablename__ = "users"
    __table_args__ = IDS_NEVER_REUSED

    id: Mapped[Key]
    name: Mapped[str]
    folded_name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    roles: Mapped[list[str]] = mapped_column(JSON, default=list)
    suspended: Mapped[bool] = mapped_column(default=False)
    email: Mapped[str | None] = mapped_column(index=True)
    """In lower case. Set only once a mailed link or the sign-on provider has proved it."""
    sso_subject: Mapped[str | None] = mapped_column(index=True, unique=True)
    """The sign-on provider's issuer, and its name for this person."""
    reset_sha256: Mapped[str | None] = mapped_column(index=True)
    reset_expires: Mapped[float | None]
    created_at: Mapped[Created]

    @property
    def is_hidden(self) -> bool:
        """Whether an admin hid the name."""
        return self.name.startswith(HIDDEN)

    @property
    def sign_in_name(self) -> str:
        return self.folded_name if self.is_hidden else self.name


class Token(Base):
    __tablename__ = "tokens"
    __table_args__ = IDS_NEVER_REUSED

    id: Mapped[Key]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    sha256: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str] = mapped_column(default="")
    created_at: Mapped[Created]


class BrowserSession(Base):
    """A signed-in browser. Its cookie works only while this row exists."""

    __tablename__ = "sessions"

    sha256: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    created_at: Mapped[Created]


class Allowance(Base):
    """A bucket of `ladder.accounts.throttle`."""

    __tablename__ = "allowances"

    key: Mapped[str] = mapped_column(primary_key=True)
    full_at: Mapped[float]
