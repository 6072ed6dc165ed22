"""The latest comparison of a contest's entries."""

from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from ladder.storage.base import Base


class Comparison(Base):
    __tablename__ = "comparisons"

    contest_id: Mapped[int] = mapped_column(ForeignKey("contests.id"), primary_key=True)
    bot_ids: Mapped[list[int]] = mapped_column(JSON, default=list)
    """The entries that were compared."""
    pairs: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)
    """Each has a `score` and two `sides`: a `name`, a `bot`, and the matching `lines` by path."""
    pending: Mapped[bool] = mapped_column(default=True)
