"""A match's result as plain data: what `play --json` prints and `cardhall.play` returns."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cardhall.local.records import keep_record
from referee.bots.player import BotPlayer
from referee.bots.usage import BotUsage
from referee.chance import deal_seed
from referee.player import Player
from referee.records.record import Record
from referee.reports import foul_report
from referee.scoring import points
from referee.shares import Share, mean_payoffs, shares

DEFAULT_DEALS = 100
FOULS_SHOWN = 3


def foul_reports(record: Record, bots: Sequence[str], saved_as: Path | None) -> list[str]:
    """Each ends in a command that needs the record, so an unsaved one is kept in the cache."""
    path = str(saved_as or keep_record(record)) if record.results.fouls else ""
    return [foul_report(foul, path, bots[foul.bot]) for foul in record.results.fouls]


def cpu_as_json(usage: BotUsage) -> dict[str, float | None]:
    seconds = {"cpu_per_game": usage.cpu_per_game, "worst_cpu": usage.worst_cpu}
    return {name: round(value, 6) if usage.games else None for name, value in seconds.items()}


def match_as_json(
    record: Record, players: Sequence[Player], reports: Sequence[str]
) -> dict[str, Any]:
    match, results = record.match, record.results
    fouls = list(zip(results.fouls, reports, strict=True))
    totals, parts, payoffs = (
        points(match, results),
        shares(match, results),
        mean_payoffs(match, results),
    )
    return {
        "game": match.game.name,
        "seed": match.seed,
        "decisions": sum(player.decisions for player in players),
        "digest": record.digest(),
        "bots": [
            {
                "name": record.bots[bot],
                "points": totals[bot],
                **(parts[bot]._asdict() if parts else dict.fromkeys(Share._fields)),
                "mean_payoff": payoffs[bot],
                **cpu_as_json(player.usage if isinstance(player, BotPlayer) else BotUsage()),
                "log": player.log.text() if isinstance(player, BotPlayer) else "",
                "fouls": [
                    {"deal": foul.deal, "kind": foul.kind, "message": report}
                    for foul, report in fouls
                    if foul.bot == bot
                ],
            }
            for bot, player in enumerate(players)
        ],
        "games": games_as_json(record),
    }


def games_as_json(record: Record) -> list[dict[str, Any]]:
    return [
        {
            "deal": game.deal,
            "seed": deal_seed(record.match.seed, game.deal),
            "seats": record.match.seating(game.rotation),
            "payoffs": game.payoffs,
            "rounds": game.rounds,
        }
        for game in record.results.games
    ]
