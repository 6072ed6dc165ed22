"""Queues and finds trials."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.accounts.models import User
from ladder.accounts.throttle import spend
from ladder.bots.bots import check_upload_size, lock_owner
from ladder.contests.models import Contest
from ladder.errors import ConflictError, NotFoundError
from ladder.jobs.cancelling import delete_trials
from ladder.jobs.jobs import CHECKS
from ladder.jobs.models import Job
from ladder.jobs.shares import USER, share_of
from ladder.matches.matches import require_enabled
from ladder.matches.models import Entry
from ladder.storage.database import now, settings_of
from ladder.trials.models import Trial
from referee.bots.limits import Limits
from referee.bots.uploads import safe_filename

_KEPT_FOR_A_USER = 20
_KEPT_SECONDS = 86400
_MOST_WAITING = 3


def try_draft(
    session: Session, user: User, game: str, contest: Contest | None, filename: str, content: bytes
) -> Trial:
    filename = safe_filename(filename)
    check_upload_size(filename, content, limits_for(session, contest))
    draft = {"filename": filename, "content": content, "contest_id": contest and contest.id}
    return _queue(session, Trial(user_id=user.id, game=game, **draft))


def limits_for(session: Session, contest: Contest | None) -> Limits:
    return Limits(**contest.limits) if contest else settings_of(session).limits


def ask_for_messages(session: Session, user: User, entry: Entry, deal: int, rotation: int) -> Trial:
    """The caller has checked that the user may read the bot, and that it played this game."""
    require_enabled(entry.bot)
    place = {"match_id": entry.match_id, "position": entry.position, "deal": deal}
    return _queue(session, Trial(user_id=user.id, game=entry.bot.game, rotation=rotation, **place))


def _queue(session: Session, trial: Trial) -> Trial:
    lock_owner(session, trial.user_id)
    own = select(Trial.id).where(Trial.user_id == trial.user_id).order_by(Trial.id.desc())
    if len(session.scalars(own.where(~Trial.is_over)).all()) >= _MOST_WAITING:
        raise ConflictError(f"you have {_MOST_WAITING} trials waiting; let one of them end first")
    spend(session, "challenges", trial.user_id)
    oldest = session.scalars(own.offset(_KEPT_FOR_A_USER - 1)).all()
    delete_trials(session, Trial.id.in_(oldest))
    session.add(trial)
    session.flush()
    session.add(Job(trial_id=trial.id, queue=CHECKS, share=share_of(USER, trial.user_id)))
    return trial


def get_trial(session: Session, user: User, trial_id: int) -> Trial:
    if (trial := session.get(Trial, trial_id)) is None or trial.user_id != user.id:
        raise NotFoundError(
            f"you have no trial {trial_id}; your last {_KEPT_FOR_A_USER} are kept, for a day"
        )
    return trial


def run_again(session: Session, entry: Entry, deal: int, rotation: int) -> Trial | None:
    """The latest trial that gave this game's messages, whichever of the bot's owners asked."""
    same = select(Trial).filter_by(
        match_id=entry.match_id, position=entry.position, deal=deal, rotation=rotation
    )
    return session.scalar(same.where(Trial.log.is_not(None)).order_by(Trial.id.desc()).limit(1))


def delete_expired(session: Session) -> None:
    delete_trials(session, Trial.created_at < now(session) - _KEPT_SECONDS)
