"""What a page can follow. Each topic has a mark, read from the database, that changes when it does.

Whatever shows a thing to someone may hand them the address of its events. The address is signed,
so the stream itself needs no identity. To add a kind of topic, add its query to `KINDS`.
"""

from collections.abc import Collection
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from flask import current_app
from itsdangerous import BadSignature, Signer
from sqlalchemy import Connection, Select, Text, bindparam, cast, func, select

from api.context import API
from ladder.bots.models import Bot
from ladder.contests.models import Contest
from ladder.duels.models import Duel
from ladder.matches.models import QUEUED, RUNNING, StoredMatch
from ladder.ratings.models import BotRating
from ladder.tables.models import StoredTable

EVENTS = f"{API}/events/"
GONE = "gone"
"""The mark of something that does not exist."""

Topic: TypeAlias = tuple[str, int]
"""A kind and an id."""


class Kind(NamedTuple):
    query: Select[str]
    """For the parameter `ids`: one text of "ID MARK" with semicolons between.

    A row for each topic would take several times as long to fetch.
    """
    seconds: float
    """The least time between two runs of the query."""


def _kind(key: Any, *columns: Any, seconds: float = 0.25) -> Kind:
    entry: Any = cast(key, Text)
    for column in columns:
        entry += " " + func.coalesce(cast(column, Text), "-", type_=Text)
    entries = select(func.aggregate_strings(entry, ";")).select_from(key.class_)
    return Kind(entries.where(key.in_(bindparam("ids", expanding=True))), seconds)


def _progress(parent: Any, key: Any) -> tuple[Any, Any]:
    """A series of matches has moved on when another is queued, or fewer are left to play."""
    # The sum keeps the query on the index of statuses, and off a final's many finished matches.
    unplayed = (parent + 0 == key) & StoredMatch.status.in_([QUEUED, RUNNING])
    return (
        select(func.max(StoredMatch.number)).where(parent == key).scalar_subquery(),
        select(func.count()).select_from(StoredMatch).where(unplayed).scalar_subquery(),
    )


KINDS = {
    "table": _kind(StoredTable.id, StoredTable.revision, seconds=0),
    "bot": _kind(
        Bot.id, Bot.status, select(BotRating.deals).filter_by(bot_id=Bot.id).scalar_subquery()
    ),
    "duel": _kind(Duel.id, Duel.status, *_progress(StoredMatch.duel_id, Duel.id)),
    "contest": _kind(
        Contest.id,
        Contest.status,
        Contest.deadline,
        *_progress(StoredMatch.contest_id, Contest.id),
        seconds=0.5,
    ),
}
_IDS_A_QUERY = 5000


def read_marks(connection: Connection, kind: str, ids: Collection[int]) -> dict[int, str]:
    marks, ordered = dict.fromkeys(ids, GONE), list(ids)
    for start in range(0, len(ordered), _IDS_A_QUERY):
        found = connection.scalar(KINDS[kind].query, {"ids": ordered[start : start + _IDS_A_QUERY]})
        for entry in found.split(";") if found else ():
            number, _, mark = entry.partition(" ")
            marks[int(number)] = mark
    return marks


def _signer(key: str) -> Signer:
    return Signer(key, salt="events")


def events_address(**ids: int | None) -> str:
    """For topics that the visitor may see, as in `events_address(contest=3, bot=7)`."""
    topics = ",".join(f"{kind}-{number}" for kind, number in ids.items() if number is not None)
    return _signed(topics, current_app.config["SECRET_KEY"])


@lru_cache(1000)
def _signed(topics: str, key: str) -> str:
    return EVENTS + _signer(key).sign(topics).decode()


def topics_at(path: str, key: str) -> list[Topic]:
    """Empty unless `events_address` made the path."""
    try:
        topics = _signer(key).unsign(path.removeprefix(EVENTS).encode(errors="replace")).decode()
    except BadSignature:
        return []
    parts = (topic.partition("-") for topic in topics.split(","))
    return [(kind, int(number)) for kind, _, number in parts if kind in KINDS]
