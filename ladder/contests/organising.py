"""What the organiser changes: the terms, the deadline, the invite code and the staff."""

from dataclasses import replace
from typing import Any

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from ladder.accounts.accounts import ORGANISER, get_user
from ladder.accounts.models import User
from ladder.bots.bots import touch_ladder
from ladder.bots.models import Bot
from ladder.contests.access import is_staff, require_organiser
from ladder.contests.contests import get_contest, require_not_cancelled
from ladder.contests.cost import Costs
from ladder.contests.entries import final_entries
from ladder.contests.models import CANCELLED, OPEN, SHORT, Contest, Entrant, Staff
from ladder.contests.terms import apply_terms, new_code, set_budget, set_deadline, terms_of
from ladder.errors import ConflictError, NotFoundError
from ladder.jobs.cancelling import cancel_matches
from ladder.matches.models import FINISHED, Entry, StoredMatch
from ladder.storage.database import now, settings_of
from referee.errors import InputError


def own_contest(session: Session, contest_id: int, user: User) -> Contest:
    """The contest, locked, if the user organises it and it is not cancelled."""
    contest = require_organiser(get_contest(session, contest_id, lock=True), user)
    return require_not_cancelled(contest)


def may_edit_terms(session: Session, contest: Contest) -> bool:
    uploads = select(Bot.id).where(Bot.ladder == contest.ladder, ~Bot.name.startswith("house:"))
    return contest.status == OPEN and session.scalar(uploads.limit(1)) is None


def edit_terms(session: Session, contest_id: int, user: User, changes: dict[str, Any]) -> Contest:
    """Options and limits that are not named keep their values."""
    if {name for name, value in changes.items() if value != {}} == {"final_deals"}:
        return change_budget(session, contest_id, user, changes["final_deals"])
    contest = own_contest(session, contest_id, user)
    if not may_edit_terms(session, contest):
        raise ConflictError(
            f"contest {contest.id} has an entry or has closed, so its terms stand; "
            "you can still change the final's budget, and extend the deadline "
            f"(`cardhall contest extend {contest.id} DEADLINE`)"
        )
    merged = {key: getattr(contest, key) | changes.get(key, {}) for key in ("options", "limits")}
    terms = replace(terms_of(contest), **changes | merged)
    apply_terms(contest, terms, settings_of(session), now(session))
    sizes = select(func.count()).where(Entrant.contest_id == contest.id, Entrant.team_id > 0)
    largest = max(session.scalars(sizes.group_by(Entrant.team_id)), default=1)
    if largest > contest.team_size:
        raise ConflictError(f"a team has {largest} members already, so team_size cannot be less")
    touch_ladder(session, contest.ladder)
    return contest


def change_budget(session: Session, contest_id: int, user: User, deals: int | None) -> Contest:
    """Unlike the other terms it may change after entries, since only they show the cost."""
    contest = _before_final(own_contest(session, contest_id, user))
    set_budget(contest, deals)
    return contest


def budget_for_hours(session: Session, contest_id: int, user: User, hours: float) -> int:
    """It only reads, so that no lock is held while it searches."""
    contest = _before_final(require_organiser(get_contest(session, contest_id), user))
    entries = final_entries(session, contest)
    return Costs(session, contest, entries, len(entries)).budget_for(hours)


def _before_final(contest: Contest) -> Contest:
    if require_not_cancelled(contest).status not in (OPEN, SHORT):
        raise ConflictError(f"the final of contest {contest.id} has begun, so its budget stands")
    return contest


def extend(session: Session, contest_id: int, user: User, deadline: str) -> Contest:
    """Moves the deadline later. This also reopens a contest that closed with too few entries."""
    contest = own_contest(session, contest_id, user)
    if contest.status not in (OPEN, SHORT):
        raise ConflictError(
            f"the final of contest {contest.id} has begun, so its deadline stands; "
            "a student or a team can still get an extension"
        )
    before, in_words = contest.deadline, contest.deadline_text
    set_deadline(contest, deadline, now(session))
    if contest.deadline < before:
        raise InputError(f"entrants count on the deadline {in_words}, so it can only move later")
    contest.status, contest.reopened_after_download = OPEN, contest.sources_downloaded
    contest.grades_released = False
    touch_ladder(session, contest.ladder)
    session.execute(update(Bot).where(Bot.ladder == contest.ladder, Bot.late).values(late=False))
    return contest


def cancel(session: Session, contest_id: int, user: User) -> Contest:
    """Uploads stay, and a final's matches stay sealed."""
    contest = require_organiser(get_contest(session, contest_id, lock=True), user)
    if contest.status == FINISHED:
        raise ConflictError(f"the results of contest {contest.id} are published, so they stand")
    contest.status = CANCELLED
    ours = select(Entry.match_id).join(Bot).where(Bot.contest_id == contest.id)
    cancel_matches(session, StoredMatch.id.in_(ours), "its contest was cancelled")
    return contest


def replace_invite_code(session: Session, contest_id: int, user: User) -> Contest:
    """A contest that took no code takes one from now on."""
    contest = own_contest(session, contest_id, user)
    contest.invite_code = new_code()
    return contest


def staff_names(session: Session, contest: Contest) -> list[str]:
    helpers = select(User.name).join(Staff).where(Staff.contest_id == contest.id)
    return sorted(session.scalars(helpers))


def set_staff(session: Session, contest_id: int, user: User, name: str, remove: bool) -> Contest:
    contest, helper = own_contest(session, contest_id, user), get_user(session, name)
    if helper.id == contest.organiser_id:
        raise ConflictError(f"{helper.name} organises contest {contest.id}, and so is always staff")
    row = session.get(Staff, (contest.id, helper.id))
    if remove and row is None:
        raise NotFoundError(f"{helper.name} is not on the staff of contest {contest.id}")
    if remove:
        session.delete(row)
    elif row is None:
        session.add(Staff(contest_id=contest.id, user_id=helper.id))
    return contest


def hand_over(session: Session, contest_id: int, user: User, name: str) -> Contest:
    """The former organiser stays on the staff."""
    contest, heir = own_contest(session, contest_id, user), get_user(session, name)
    if heir.suspended or not (ORGANISER in heir.roles or is_staff(session, contest, heir.id)):
        raise ConflictError(
            f"a contest can go only to an organiser or one of its staff; {heir.name} is neither, "
            "or is suspended"
        )
    if heir.id != user.id:
        session.execute(delete(Staff).filter_by(contest_id=contest.id, user_id=heir.id))
        session.add(Staff(contest_id=contest.id, user_id=user.id))
        # The baselines go too, so that they outlive the former organiser's account.
        baselines = (Bot.contest_id == contest.id, Bot.ladder != contest.ladder)
        session.execute(update(Bot).where(*baselines).values(owner_id=heir.id))
        contest.organiser = heir
        session.flush()
    return contest
