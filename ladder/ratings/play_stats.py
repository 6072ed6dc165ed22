"""What rated play shows besides a rating: totals of head-to-head results, fouls and CPU."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ladder.bots.models import ACTIVE, Bot
from ladder.matches.models import StoredMatch
from ladder.ratings.models import Meeting
from ladder.ratings.payoffs import add_payoffs
from referee.records.record import Record
from referee.scoring import OFFENDER, observe, pair_score

MATCHES_TO_PAUSE = 3
"""A bot that fouls in this many rated matches in a row is paused."""


def add_play_stats(session: Session, stored: StoredMatch, record: Record) -> None:
    """The caller has locked the ladder's row, and has filled in the match's entries."""
    observations = Counter(observe(record.match, record.results))
    deals_by_pattern = [
        (pattern, deals * times) for (pattern, deals), times in observations.items()
    ]
    for entry in stored.entries:
        bot = entry.bot
        session.refresh(bot)  # It was loaded before the lock was taken.
        bot.deals += stored.deals
        bot.fouled_deals += sum(n for p, n in deals_by_pattern if p[entry.position] == OFFENDER)
        bot.cpu_seconds += entry.cpu_seconds or 0
        if not bot.is_house:
            _note_fouls(bot, stored.id, [foul["kind"] for foul in entry.fouls])
        session.flush()

    add_payoffs(session, record, [entry.bot_id for entry in stored.entries])
    scores: dict[tuple[int, int], Counter[float | None]] = defaultdict(Counter)
    for one, other in permutations(stored.entries, 2):
        if one.bot_id != other.bot_id:
            for pattern, deals in deals_by_pattern:
                score = pair_score(pattern, one.position, other.position)
                scores[one.bot_id, other.bot_id][score] += deals
    for (bot_id, opponent_id), counts in scores.items():
        meeting = session.get(Meeting, (bot_id, opponent_id))
        if meeting is None:
            meeting = Meeting(bot_id=bot_id, opponent_id=opponent_id, wins=0, draws=0, losses=0)
            session.add(meeting)
        meeting.wins += counts[1]
        meeting.draws += counts[0.5]
        meeting.losses += counts[0]


def _note_fouls(bot: Bot, match_id: int, kinds: Sequence[str]) -> None:
    bot.fouling_streak = bot.fouling_streak + 1 if kinds else 0
    if bot.fouling_streak >= MATCHES_TO_PAUSE and bot.status == ACTIVE and not bot.pause_reason:
        bot.pause_reason = (
            f"it fouled in {MATCHES_TO_PAUSE} rated matches in a row, last in match {match_id} "
            f"({', '.join(dict.fromkeys(kinds))}); upload a mended version, or resume this one"
        )


def head_to_head(bot_id: int) -> Select[Meeting]:
    """The newest opponents first, which is the order of the table's key."""
    return select(Meeting).where(Meeting.bot_id == bot_id).order_by(Meeting.opponent_id.desc())
