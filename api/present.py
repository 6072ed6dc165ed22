"""Stored rows as the visitor may see them. Routes and pages alike get them only from here."""

import io
from datetime import UTC, datetime
from typing import Any

from flask import Response, send_file, url_for

from api import schemas
from api.identity import owns, require_owner
from ladder.models import ACTIVE, FINISHED, Bot, Entry, Meeting, StoredMatch
from referee.bots.log import Message
from referee.match import Foul
from referee.reports import foul_report, replay_advice


def named(bot: Bot) -> dict[str, Any]:
    return {"name": bot.name, "owner": bot.owner.name, "version": bot.version}


def _rated(bot: Bot) -> dict[str, Any]:
    values = {name: getattr(bot.rating, name) for name in schemas.Rated.model_fields}
    return values | {name: round(values[name], 1) for name in ("elo", "low", "high")}


def _conduct(bot: Bot) -> dict[str, Any]:
    return {
        "foul_rate": bot.fouled_deals / bot.deals if bot.deals else None,
        "cpu_seconds": round(bot.cpu_seconds, 2),
        "cpu_seconds_per_deal": bot.cpu_per_deal and round(bot.cpu_per_deal, 6),
        "paused": bot.status == ACTIVE and bot.pause_reason is not None,
    }


def bot(stored: Bot) -> schemas.BotOut:
    error = stored.error
    if stored.rehearsal_deal is not None:
        record = url_for("v1.get_rehearsal", bot_id=stored.id, _external=True)
        error = f"{error}\n{replay_advice(record, stored.filename, 0, stored.rehearsal_deal)}"
    return schemas.BotOut(
        **named(stored),
        **_conduct(stored),
        id=stored.id,
        game=stored.game,
        contest=stored.contest_id,
        status=stored.status,  # type: ignore[arg-type]
        error=error if owns(stored) else None,
        warning=stored.warning if owns(stored) else None,
        pause_reason=stored.pause_reason if owns(stored) and stored.status == ACTIVE else None,
        rating=schemas.Rated(**_rated(stored)) if stored.rating else None,
        created_at=datetime.fromtimestamp(stored.created_at, UTC),
    )


def board_entry(stored: Bot) -> schemas.BoardEntry:
    return schemas.BoardEntry(
        bot_id=stored.id, **named(stored), **_rated(stored), **_conduct(stored)
    )


def opponent(meeting: Meeting) -> schemas.Opponent:
    return schemas.Opponent(
        **named(meeting.opponent),
        bot_id=meeting.opponent_id,
        wins=meeting.wins,
        draws=meeting.draws,
        losses=meeting.losses,
    )


def match(stored: StoredMatch, with_logs: bool = False) -> schemas.MatchOut:
    hidden = ("seed", "bots", "created_at")
    return schemas.MatchOut(
        **{
            name: getattr(stored, name)
            for name in schemas.MatchOut.model_fields
            if name not in hidden
        },
        seed=stored.seed if stored.status == FINISHED else None,
        bots=[_match_bot(entry, with_logs) for entry in stored.entries],
        created_at=datetime.fromtimestamp(stored.created_at, UTC),
    )


def own_messages(entry: Entry) -> list[Message]:
    return list(map(Message._make, entry.messages())) if owns(entry.bot) else []


def _match_bot(entry: Entry, with_logs: bool) -> schemas.MatchBot:
    own = owns(entry.bot)
    record = url_for("v1.get_record", match_id=entry.match_id, _external=True)
    return schemas.MatchBot(
        **named(entry.bot),
        bot_id=entry.bot_id,
        points=entry.points,
        cpu_seconds=entry.cpu_seconds and round(entry.cpu_seconds, 2),
        fouls=[
            schemas.FoulOut(
                deal=foul.deal,
                rotation=foul.rotation,
                kind=foul.kind,
                message=foul_report(foul, record, entry.bot.filename) if own else None,
            )
            for foul in (Foul(**fields) for fields in entry.fouls)
        ],
        log="".join(f"{m.text}\n" for m in own_messages(entry)) if own and with_logs else None,
    )


def download(content: bytes, name: str, kind: str = "application/json") -> Response:
    return send_file(io.BytesIO(content), kind, as_attachment=True, download_name=name)


def source(stored: Bot) -> Response:
    content = require_owner(stored).upload.content
    response = download(content, stored.filename, "application/octet-stream")
    response.headers["Cache-Control"] = "private, no-store"
    return response
