"""Duels as their participants see them."""

from datetime import UTC, datetime

from sqlalchemy.orm import Session

from api.bots.present import name_fields
from api.duels.schemas import Duellist, DuelOut
from ladder.duels import duels
from ladder.duels.models import Duel
from ladder.matches.models import RUNNING
from referee.duel import report_of


def present_duel(session: Session, duel: Duel) -> DuelOut:
    return DuelOut(
        **{name: getattr(duel, name) for name in ("id", "status", "error", "options", "cap")},
        **report_of(duels.score_of(duel), duel.cap, duel.judged_by),
        cancelled=duel.cancelled,
        game=duel.new.game,
        new=Duellist(bot_id=duel.new_id, **name_fields(duel.new)),
        old=Duellist(bot_id=duel.old_id, **name_fields(duel.old)),
        seed=None if duel.status == RUNNING else duel.seed,
        matches=duels.match_ids(session, duel),
        created_at=datetime.fromtimestamp(duel.created_at, UTC),
    )
