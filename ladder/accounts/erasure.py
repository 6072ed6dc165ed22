"""Deletes an account. Its matches stay, without its name, as other bots' ratings depend on them."""

from sqlalchemy import select, tuple_, update
from sqlalchemy.orm import Session

from ladder.accounts.credentials import sign_out_everywhere
from ladder.accounts.models import DELETED, User
from ladder.admin.moderation import withdraw
from ladder.bots.listings import Listing
from ladder.bots.models import Bot, Upload
from ladder.contests.erasure import frozen_entries, leave_contests
from ladder.jobs.cancelling import cancel_work_of_user, delete_trials
from ladder.matches.models import Entry
from ladder.tables.erasure import remove_from_tables
from ladder.trials.models import Trial


def delete_account(session: Session, user_id: int) -> None:
    """tests/accounts/test_accounts.py lists each table that this erases or keeps, and why."""
    teams = leave_contests(session, user_id)
    cancel_work_of_user(session, user_id, "the account was deleted")
    for owner_id in (user_id, *teams):
        _erase_bots(session, owner_id)
    remove_from_tables(session, user_id)
    sign_out_everywhere(session, user_id)
    user = session.get_one(User, user_id)
    user.name = user.folded_name = f"{DELETED}{user_id}"
    user.password_hash, user.roles, user.suspended = None, [], True
    user.email = user.sso_subject = user.reset_sha256 = None


def _erase_bots(session: Session, owner_id: int) -> None:
    own = select(Bot.id).where(Bot.owner_id == owner_id)
    withdraw(session, session.scalars(select(Bot).where(Bot.id.in_(own))).all())
    private = dict.fromkeys(["error", "warning", "pause_reason", "rehearsal_deal"])
    session.execute(update(Bot).where(Bot.owner_id == owner_id).values(**private))
    kept = frozen_entries(session).intersection(session.scalars(own))
    session.execute(
        update(Upload)
        .where(Upload.bot_id.in_(own), Upload.bot_id.not_in(kept))
        .values(content=b"", rehearsal=None, listing=Listing().dump())
    )
    session.execute(update(Entry).where(Entry.bot_id.in_(own)).values(log=None))
    played = select(Entry.match_id, Entry.position).where(Entry.bot_id.in_(own))
    delete_trials(session, tuple_(Trial.match_id, Trial.position).in_(played))
    for match_id, position, fouls in session.execute(
        select(Entry.match_id, Entry.position, Entry.fouls).where(Entry.bot_id.in_(own))
    ).all():
        if fouls:  # A traceback quotes the source.
            entry = session.get_one(Entry, (match_id, position))
            entry.fouls = [foul | {"message": "", "traceback": ""} for foul in fouls]
