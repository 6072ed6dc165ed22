"""A private run of a bot, which is kept for a day."""

import json
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from ladder.storage.base import IDS_NEVER_REUSED, Base, Compressed, Created, Key
from referee.bots.log import Message


class Trial(Base):
    """With a `match_id` it takes a stored bot through one recorded game. Else it plays a draft."""

    __tablename__ = "trials"
    __table_args__ = IDS_NEVER_REUSED

    id: Mapped[Key]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    game: Mapped[str]
    created_at: Mapped[Created]

    filename: Mapped[str | None]
    content: Mapped[bytes | None] = mapped_column(deferred=True)
    """The draft, until it has been played."""
    contest_id: Mapped[int | None] = mapped_column(ForeignKey("contests.id"))
    """Whose table and limits the draft plays under."""

    match_id: Mapped[int | None] = mapped_column(ForeignKey("matches.id"), index=True)
    position: Mapped[int | None]
    deal: Mapped[int | None]
    rotation: Mapped[int | None]

    is_over: Mapped[bool] = mapped_column(default=False)
    error: Mapped[str | None]
    record: Mapped[bytes | None] = mapped_column(Compressed, deferred=True)
    fouls: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)
    """The fields of each of the bot's own `referee.match.Foul`."""
    log: Mapped[bytes | None] = mapped_column(Compressed, deferred=True)

    def messages(self) -> list[Message]:
        return list(map(Message._make, json.loads(self.log or b"[]")))
