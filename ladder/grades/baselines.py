"""Setting and removing a contest's baselines."""

from dataclasses import dataclass

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from ladder.accounts.models import User
from ladder.bots.bots import name_from, queue_upload, touch_ladder
from ladder.bots.models import ACTIVE, REJECTED, Bot
from ladder.contests.models import Contest
from ladder.contests.organising import own_contest
from ladder.errors import ConflictError, NotFoundError
from ladder.grades.models import Baseline, Evaluation
from ladder.ratings.models import Ladder
from ladder.storage.database import settings_of
from referee.bots.limits import Limits
from referee.errors import InputError

DEFAULT_CAP = 1600
_MOST_BASELINES = 20


@dataclass(frozen=True)
class BaselineTerms:
    bot: str | tuple[str, bytes]
    """The name of a house bot or of a baseline that is set already, or a file."""
    share: float
    points: float
    hidden: bool = False
    cap: int | None = None


def baselines_of(session: Session, contest: Contest) -> list[Baseline]:
    ours = select(Baseline).where(Baseline.contest_id == contest.id)
    return list(session.scalars(ours.order_by(Baseline.id)))


def counted_baselines(session: Session, contest: Contest) -> list[Baseline]:
    return [each for each in baselines_of(session, contest) if each.bot.status != REJECTED]


def set_baseline(session: Session, contest_id: int, user: User, terms: BaselineTerms) -> Baseline:
    """A baseline of the same name is replaced. If its bot is the same, what was played is kept."""
    contest, most = own_contest(session, contest_id, user), settings_of(session).challenge_deals
    cap = min(DEFAULT_CAP, most) if terms.cap is None else terms.cap
    if not 0 < terms.share < 1:
        raise InputError(f"a share is between 0 and 1, such as 0.6 for 60%, not {terms.share:g}")
    if not 0 <= terms.points <= 10**6:
        raise InputError(f"a baseline's points are 0 to 1,000,000, not {terms.points:g}")
    if not 2 <= cap <= most:
        raise InputError(f"a baseline's cap is 2 to {most:,} deals, not {cap:,}")
    existing = {each.bot.name: each for each in baselines_of(session, contest)}
    bot = _bot(session, contest, terms.bot, existing)
    if (baseline := existing.get(bot.name)) is None:
        if len(existing) >= _MOST_BASELINES:
            raise ConflictError(f"a contest has at most {_MOST_BASELINES} baselines")
        baseline = Baseline(contest_id=contest.id)
    elif (baseline.bot_id, baseline.cap) == (bot.id, cap):
        session.execute(
            update(Evaluation).filter_by(baseline_id=baseline.id).values(finished=False)
        )
    else:
        session.execute(delete(Evaluation).filter_by(baseline_id=baseline.id))
    baseline.bot, baseline.cap, baseline.hidden = bot, cap, terms.hidden
    baseline.share, baseline.points = terms.share, terms.points
    session.add(baseline)
    session.flush()
    contest.grades_released = False  # They are about to change.
    touch_ladder(session, contest.ladder)
    return baseline


def _bot(
    session: Session,
    contest: Contest,
    given: str | tuple[str, bytes],
    existing: dict[str, Baseline],
) -> Bot:
    if not isinstance(given, str):
        # No ladder of this name is stored, so the bot is neither rated nor listed.
        apart = Ladder(name=f"baselines {contest.id}", game=contest.game, contest_id=contest.id)
        limits, name = Limits(**contest.limits), name_from(given[0])
        return queue_upload(session, limits, contest.organiser, apart, name, *given)
    if given in existing:
        return existing[given].bot
    ours = (Bot.ladder == contest.ladder, Bot.status == ACTIVE, Bot.name.startswith("house:"))
    house = {bot.name: bot for bot in session.scalars(select(Bot).where(*ours))}
    if given not in house:
        raise InputError(f"a baseline is a file or one of {', '.join(house)}, not {given[:60]!r}")
    return house[given]


def find_baseline(session: Session, contest: Contest, name: str) -> Baseline:
    for baseline in baselines_of(session, contest):
        if baseline.bot.name == name:
            return baseline
    raise NotFoundError(f"contest {contest.id} has no baseline {name[:60]!r}")


def remove_baseline(session: Session, contest_id: int, user: User, name: str) -> None:
    baseline = find_baseline(session, own_contest(session, contest_id, user), name)
    session.execute(delete(Evaluation).filter_by(baseline_id=baseline.id))
    session.delete(baseline)
