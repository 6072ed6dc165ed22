"""What each version of a game's rules was like when the service first ran it."""

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column

from ladder.storage.base import Base, Created, Key
from referee.records.specimen import Specimen


class StoredRules(Base):
    __tablename__ = "rules"

    game: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[Key]
    is_current: Mapped[bool]
    """Whether this is the version that the site last started with."""
    specimen: Mapped[Specimen] = mapped_column(JSON, deferred=True)
    code: Mapped[str]
    """A fingerprint of the rules' file; empty for a game that has none of its own."""
    created_at: Mapped[Created]
