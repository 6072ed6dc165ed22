"""A form that was sent a short while ago."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from ladder.storage.base import Base


class Submission(Base):
    __tablename__ = "submissions"

    sha256: Mapped[str] = mapped_column(primary_key=True)
    """Of the form's address and fields, one of which is random."""
    expires: Mapped[float]
    location: Mapped[str | None]
    """Where to send a browser that repeats it. None until the first request has been answered."""
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    """Whom it signed in."""
