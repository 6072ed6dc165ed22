"""Leaderboards and head-to-head results, for routes and pages alike."""

from api.bots.present import name_fields, play_stats_fields, rating_fields
from api.context import page_of
from api.ratings.schemas import BoardEntry, BoardPaging, Leaderboard, Opponent, Payoff
from api.schemas import paged
from ladder.bots.models import Bot
from ladder.ratings.models import Meeting
from ladder.ratings.standings import leaderboard


def present_board_entry(stored: Bot) -> BoardEntry:
    return BoardEntry(
        bot_id=stored.id,
        **name_fields(stored),
        **rating_fields(stored),
        **play_stats_fields(stored),
        **{name: getattr(stored.rating, name) for name in Payoff.model_fields},
    )


def present_opponent(meeting: Meeting) -> Opponent:
    return Opponent(
        **name_fields(meeting.opponent),
        bot_id=meeting.opponent_id,
        wins=meeting.wins,
        draws=meeting.draws,
        losses=meeting.losses,
    )


def leaderboard_page(ladder: str, paging: BoardPaging) -> Leaderboard:
    rows, more = page_of(leaderboard(ladder), paging.page, paging.per_page)
    return Leaderboard(entries=list(map(present_board_entry, rows)), **paged(paging, more))
