"""Plays entries against baselines. All state is in the rows, so any scheduler can continue."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ladder.bots.models import CHECKING, REJECTED, Bot
from ladder.contests.contests import get_contest
from ladder.contests.entries import standing_entries
from ladder.contests.models import CANCELLED, OPEN, Contest
from ladder.grades.baselines import counted_baselines
from ladder.grades.models import Baseline, Evaluation
from ladder.grades.verdicts import FIRST_LOOK, Verdict, judge, looks, scores_of
from ladder.matches.matches import queue_match
from ladder.matches.models import (
    FAILED,
    FINISHED,
    PRIVATE,
    QUEUED,
    RUNNING,
    STAFF_ONLY,
    StoredMatch,
)
from ladder.ratings.models import Ladder
from ladder.settings import Settings
from ladder.storage.database import Database
from referee.chance import derive
from referee.games import game_names, get_game
from referee.match import Match, new_seed
from referee.records.outcome import Outcome

_PRACTICE_CAP = 2 * FIRST_LOOK
_QUEUED_PER_WORKER = 8


def key_of(bot: Bot, is_practice: bool) -> str:
    """Identical files share one graded evaluation, since a bot need not play the same way twice.

    Practice is for each upload, because its owner reads the logs.
    """
    return f"bot {bot.id}" if is_practice else bot.program_sha256 or bot.sha256


def evaluations_of(session: Session, contest: Contest) -> dict[tuple[int, str], Evaluation]:
    ours = select(Evaluation).join(Baseline).where(Baseline.contest_id == contest.id)
    return {(each.baseline_id, each.key): each for each in session.scalars(ours)}


def verdict_of(evaluation: Evaluation, baseline: Baseline) -> Verdict | None:
    rounds = [played["scores"] for played in evaluation.rounds]
    return judge(rounds, baseline.share, _cap(evaluation, baseline))


def _cap(evaluation: Evaluation, baseline: Baseline) -> int:
    return min(baseline.cap, _PRACTICE_CAP) if evaluation.is_practice else baseline.cap


def advance_grading(database: Database, settings: Settings) -> None:
    depth = _QUEUED_PER_WORKER * max(settings.workers, 1)
    with database.read() as session:
        changed = select(Ladder.contest_id).where(
            Ladder.contest_id == Contest.id, Ladder.revision != Contest.graded_revision
        )
        unfinished = select(Baseline.contest_id).join(Evaluation).where(~Evaluation.finished)
        graded = select(Contest.id, changed.exists()).where(
            Contest.status != CANCELLED,
            Contest.game.in_(game_names()),
            Contest.id.in_(select(Baseline.contest_id)),
            changed.exists() | Contest.id.in_(unfinished),
        )
        rows = session.execute(graded).all()
        due = [found for found, is_changed in rows if is_changed or _ready(session, found, depth)]
    for contest_id in due:
        with database.write() as session:
            contest = get_contest(session, contest_id, lock=True)
            revision = session.get_one(Ladder, contest.ladder).revision
            if revision != contest.graded_revision:
                _plan(session, contest)
                contest.graded_revision = revision
            for evaluation in _ready(session, contest_id, depth):
                _advance(session, contest, evaluation)


def _plan(session: Session, contest: Contest) -> None:
    """Starts what the standing entries lack, and drops what no entry is waiting for."""
    existing, baselines = evaluations_of(session, contest), counted_baselines(session, contest)
    wanted: dict[tuple[int, str], tuple[Bot, bool]] = {}
    for bot in standing_entries(session, contest).values():
        for baseline in baselines if not bot.disabled else ():
            if not baseline.hidden and (contest.status == OPEN or bot.late):
                wanted[baseline.id, key_of(bot, True)] = (bot, True)
            if contest.status != OPEN:
                wanted.setdefault((baseline.id, key_of(bot, False)), (bot, False))
    for place, evaluation in existing.items():
        if not evaluation.finished and place not in wanted:
            session.delete(evaluation)
        elif not evaluation.finished and session.get_one(Bot, evaluation.bot_id).disabled:
            evaluation.bot_id, evaluation.match_id = wanted[place][0].id, None
    for (baseline_id, key), (bot, is_practice) in wanted.items():
        if (baseline_id, key) not in existing:
            seed = new_seed() if is_practice else contest.grading_seed
            terms = {"bot_id": bot.id, "is_practice": is_practice, "seed": seed}
            session.add(Evaluation(baseline_id=baseline_id, key=key, **terms))


def _ready(session: Session, contest_id: int, depth: int) -> list[Evaluation]:
    """Those whose match has ended, and as many new ones as the queue has room for."""
    ours = select(Evaluation).join(Baseline).filter_by(contest_id=contest_id)
    ours = ours.where(~Evaluation.finished).order_by(Evaluation.id)
    playing = ours.join(StoredMatch, StoredMatch.id == Evaluation.match_id)
    waiting = playing.where(StoredMatch.status.in_([QUEUED, RUNNING])).subquery()
    room = max(depth - session.scalars(select(func.count()).select_from(waiting)).one(), 0)
    checked = Baseline.bot.has(Bot.status.not_in([CHECKING, REJECTED]))
    idle = ours.where(Evaluation.match_id.is_(None), checked).limit(room)
    return [*session.scalars(playing.where(StoredMatch.status == FINISHED)), *session.scalars(idle)]


def _advance(session: Session, contest: Contest, evaluation: Evaluation) -> None:
    baseline = session.get_one(Baseline, evaluation.baseline_id)
    if evaluation.match_id:
        outcome = Outcome.load(session.get_one(StoredMatch, evaluation.match_id).outcome or b"")
        played = {"match": evaluation.match_id, "scores": scores_of(outcome)}
        evaluation.rounds, evaluation.match_id = [*evaluation.rounds, played], None
    verdict, number = verdict_of(evaluation, baseline), len(evaluation.rounds)
    if verdict and verdict.is_final:
        evaluation.finished = True
        return
    deals = looks(_cap(evaluation, baseline))[number] - (verdict.deals if verdict else 0)
    seed = f"{derive(evaluation.seed, f'grading {number}'):032x}"
    evaluation.match_id = queue_match(
        session,
        Match(get_game(contest.game), contest.seats, seed, deals, contest.options),
        [evaluation.bot_id] + [baseline.bot_id] * (contest.seats - 1),
        rated=False,
        visibility=PRIVATE if evaluation.is_practice else STAFF_ONLY,
        number=number,
    ).id


def stalled(session: Session, contest: Contest) -> list[Evaluation]:
    """Those whose match the server gave up on."""
    ours = select(Evaluation).join(Baseline).filter_by(contest_id=contest.id)
    playing = ours.join(StoredMatch, StoredMatch.id == Evaluation.match_id)
    return list(session.scalars(playing.where(StoredMatch.status == FAILED)))
