"""Bots as the visitor may see them, for routes and pages alike."""

from datetime import UTC, datetime
from typing import Any

from flask import Response, url_for

from api.bots.schemas import BotOut, Rated
from api.downloads import download
from api.identity import owns, require_owner
from ladder.bots.models import ACTIVE, Bot
from referee.reports import replay_advice


def name_fields(bot: Bot) -> dict[str, Any]:
    return {"name": bot.name, "owner": bot.owner.name, "version": bot.version}


def rating_fields(bot: Bot) -> dict[str, Any]:
    values = {name: getattr(bot.rating, name) for name in Rated.model_fields}
    return values | {name: round(values[name], 1) for name in ("elo", "low", "high")}


def play_stats_fields(bot: Bot) -> dict[str, Any]:
    return {
        "foul_rate": bot.fouled_deals / bot.deals if bot.deals else None,
        "cpu_seconds": round(bot.cpu_seconds, 2),
        "cpu_seconds_per_deal": bot.cpu_per_deal and round(bot.cpu_per_deal, 6),
        "paused": bot.status == ACTIVE and bot.pause_reason is not None,
    }


def present_bot(stored: Bot) -> BotOut:
    error = stored.error
    if stored.rehearsal_deal is not None:
        record = url_for("bots.get_rehearsal", bot_id=stored.id, _external=True)
        error = f"{error}\n{replay_advice(record, stored.filename, 0, stored.rehearsal_deal)}"
    return BotOut(
        **name_fields(stored),
        **play_stats_fields(stored),
        id=stored.id,
        game=stored.game,
        contest=stored.contest_id,
        status=stored.status,  # type: ignore[arg-type]
        error=error if owns(stored) else None,
        warning=stored.warning if owns(stored) else None,
        pause_reason=stored.pause_reason if owns(stored) and stored.status == ACTIVE else None,
        rating=Rated(**rating_fields(stored)) if stored.rating else None,
        created_at=datetime.fromtimestamp(stored.created_at, UTC),
    )


def source_download(stored: Bot) -> Response:
    content = require_owner(stored).upload.content
    response = download(content, stored.filename, "application/octet-stream")
    response.headers["Cache-Control"] = "private, no-store"
    return response
