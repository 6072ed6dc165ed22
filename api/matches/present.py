"""Matches as the visitor may see them, for routes and pages alike."""

from datetime import UTC, datetime

from flask import url_for

from api.bots.present import name_fields
from api.identity import owns
from api.matches.schemas import FoulOut, MatchBot, MatchOut
from ladder.matches.models import FINISHED, Entry, StoredMatch
from referee.bots.log import Message
from referee.match import Foul
from referee.reports import foul_report


def present_match(stored: StoredMatch, with_logs: bool = False) -> MatchOut:
    hidden = ("seed", "bots", "created_at")
    return MatchOut(
        **{name: getattr(stored, name) for name in MatchOut.model_fields if name not in hidden},
        seed=stored.seed if stored.status == FINISHED else None,
        bots=[_match_bot(entry, with_logs) for entry in stored.entries],
        created_at=datetime.fromtimestamp(stored.created_at, UTC),
    )


def own_messages(entry: Entry) -> list[Message]:
    return list(map(Message._make, entry.messages())) if owns(entry.bot) else []


def _match_bot(entry: Entry, with_logs: bool) -> MatchBot:
    own = owns(entry.bot)
    record = url_for("matches.get_record", match_id=entry.match_id, _external=True)
    return MatchBot(
        **name_fields(entry.bot),
        bot_id=entry.bot_id,
        points=entry.points,
        cpu_seconds=entry.cpu_seconds and round(entry.cpu_seconds, 2),
        fouls=[
            FoulOut(
                deal=foul.deal,
                rotation=foul.rotation,
                kind=foul.kind,
                message=foul_report(foul, record, entry.bot.filename) if own else None,
            )
            for foul in (Foul(**fields) for fields in entry.fouls)
        ],
        log="".join(f"{m.text}\n" for m in own_messages(entry)) if own and with_logs else None,
    )
