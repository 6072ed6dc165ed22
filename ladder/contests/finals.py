"""Runs a contest's final. Its whole state is in the database, so any scheduler can continue it."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from sqlalchemy import Select, func, select, update
from sqlalchemy.orm import Session

from ladder.accounts.models import User
from ladder.bots.bots import touch_ladder
from ladder.bots.models import CHECKING, Bot
from ladder.contests.access import require_organiser
from ladder.contests.contests import get_contest
from ladder.contests.entries import final_entries
from ladder.contests.models import OPEN, SHORT, STALLED, Contest
from ladder.contests.schedule import METHOD, tables
from ladder.contests.scoreboard import Finalist, Scoreboard
from ladder.errors import ConflictError
from ladder.jobs.models import Job
from ladder.matches.matches import queue_again, queue_match
from ladder.matches.models import FAILED, FINISHED, PUBLIC, RUNNING, SEALED, StoredMatch
from ladder.matches.visibility import public_matches
from ladder.settings import Settings
from ladder.similarity.comparisons import request_comparison
from ladder.storage.database import Database, now
from referee.games import game_names, get_game
from referee.records.outcome import Outcome

_QUEUED_PER_WORKER = 8
"""Enough to keep workers busy between ticks, and few enough to let other matches in."""
_ROWS_AT_ONCE = 50


def paired_tables(contest: Contest) -> Iterator[tuple[int, ...]]:
    if contest.schedule.is_in_rounds:
        return map(tuple, contest.pairings or ())
    return tables(contest.seed, len(contest.finalist_ids), contest.seats)


def match_statuses(session: Session, contest: Contest) -> Counter[str]:
    counted = select(StoredMatch.status, func.count()).where(StoredMatch.contest_id == contest.id)
    return Counter(dict(session.execute(counted.group_by(StoredMatch.status)).all()))


def final_matches(contest: Contest) -> Select[StoredMatch]:
    return public_matches().where(StoredMatch.contest_id == contest.id).order_by(StoredMatch.number)


def finalists(session: Session, contest: Contest) -> list[Finalist]:
    return [
        Finalist(
            entrant=bot.name,
            version=bot.version,
            file=bot.filename,
            sha256=bot.sha256,
            uploaded_at=datetime.fromtimestamp(bot.created_at, UTC).isoformat(timespec="seconds"),
        )
        for bot in final_entries(session, contest)
    ]


def in_batches(database: Database, contest: Contest, query: Select[Any]) -> Iterator[Any]:
    """Yields the query's value for each match of a final that has been paired.

    No transaction is open between batches.
    """
    ours = query.where(StoredMatch.contest_id == contest.id).order_by(StoredMatch.number)
    for first in range(0, contest.paired, _ROWS_AT_ONCE):
        with database.read() as session:
            last = min(first + _ROWS_AT_ONCE, contest.paired) - 1
            rows = list(session.scalars(ours.where(StoredMatch.number.between(first, last))))
        yield from rows


def advance_finals(database: Database, settings: Settings) -> None:
    depth = _QUEUED_PER_WORKER * max(settings.workers, 1)
    with database.read() as session:
        due = select(Contest).where(
            Contest.status.in_([OPEN, RUNNING]), Contest.deadline <= now(session)
        )
        due = due.where(Contest.game.in_(game_names()))
        ready = [c.id for c in session.scalars(due).all() if _can_advance(session, c, depth)]
    for contest_id in ready:
        with database.write() as session:
            contest = get_contest(session, contest_id, lock=True)
            if not _can_advance(session, contest, depth):
                continue
            if contest.status == OPEN:
                _begin(session, contest)
            if contest.status != RUNNING:
                continue
            if contest.queued < contest.paired:
                _queue_batch(session, contest, depth - _waiting(session, contest))
                continue
            if match_statuses(session, contest)[FAILED]:
                contest.status = STALLED
                continue
        if contest.paired < contest.matches:
            _pair_round(database, contest, depth)
        else:
            _conclude(database, contest)


def _can_advance(session: Session, contest: Contest, depth: int) -> bool:
    if contest.status == OPEN:
        # An upload that came in time counts, however long its check takes.
        unchecked = select(Bot.id).where(
            Bot.ladder == contest.ladder, Bot.status == CHECKING, ~Bot.late
        )
        return contest.deadline <= now(session) and session.scalar(unchecked.limit(1)) is None
    enough = depth // 2 if contest.queued < contest.paired else 0
    return contest.status == RUNNING and _waiting(session, contest) <= enough


def _waiting(session: Session, contest: Contest) -> int:
    """The number of unfinished matches. It is counted from the jobs, because those are few."""
    unfinished = select(StoredMatch.contest_id).where(StoredMatch.id.in_(select(Job.match_id)))
    return list(session.scalars(unfinished)).count(contest.id)


def _begin(session: Session, contest: Contest) -> None:
    ids = [bot.id for bot in final_entries(session, contest)]
    contest.finalist_ids = ids if len(ids) >= contest.seats else []
    schedule = contest.schedule
    contest.method, contest.matches = METHOD, sum(schedule.plan.rounds)
    contest.paired = 0 if schedule.is_in_rounds else contest.matches
    touch_ladder(session, contest.ladder)
    contest.status = RUNNING if contest.matches else SHORT
    request_comparison(session, contest)


def _queue_batch(session: Session, contest: Contest, size: int) -> None:
    bots, game = final_entries(session, contest), get_game(contest.game)
    schedule = contest.schedule
    for table in islice(paired_tables(contest), contest.queued, contest.queued + size):
        queue_match(
            session,
            schedule.match(game, contest.options, contest.queued),
            [bots[place].id for place in table],
            rated=False,
            visibility=SEALED,
            contest_id=contest.id,
            number=contest.queued,
        )
        contest.queued += 1


def _results(database: Database, contest: Contest) -> Iterator[tuple[tuple[int, ...], Outcome]]:
    with database.read() as session:
        seated = islice(paired_tables(session.get_one(Contest, contest.id)), contest.paired)
    outcomes = in_batches(database, contest, select(StoredMatch.outcome))
    return zip(seated, map(Outcome.load, outcomes), strict=True)


def _pair_round(database: Database, contest: Contest, depth: int) -> None:
    """Like the standings, it is worked out with no lock: two schedulers get the same result."""
    schedule, paired = contest.schedule, contest.paired
    pairer = schedule.pairer()
    for table, outcome in _results(database, contest):
        pairer.add(table, outcome.patterns)
    following = pairer.tables([0, *schedule.plan.ends].index(paired))
    with database.write() as session:
        contest = get_contest(session, contest.id, lock=True)
        if (contest.status, contest.paired) == (RUNNING, paired):
            contest.pairings = [*(contest.pairings or ()), *map(list, following)]
            contest.paired += len(following)
            _queue_batch(session, contest, depth)


def _conclude(database: Database, contest: Contest) -> None:
    with database.read() as session:
        entered = finalists(session, contest)
    schedule = contest.schedule
    board = Scoreboard(entered, schedule.plan.deals, schedule.is_in_rounds, contest.method)
    ends, history = schedule.plan.ends, []
    for played, (table, outcome) in enumerate(_results(database, contest), 1):
        board.add(table, outcome)
        if played in ends:
            standings = board.standings()
            by_name = sorted(standings, key=lambda row: row.entrant)
            history.append([[row.elo, row.low, row.high, row.deals] for row in by_name])
    with database.write() as session:
        contest = get_contest(session, contest.id, lock=True)
        if contest.status == RUNNING:
            contest.status, contest.standings = FINISHED, [row.model_dump() for row in standings]
            contest.history = history if schedule.is_in_rounds else None
            ours = update(StoredMatch).where(StoredMatch.contest_id == contest.id)
            session.execute(ours.values(visibility=PUBLIC))


def resume(session: Session, contest_id: int, user: User) -> Contest:
    """Queue again the matches that the server gave up on."""
    contest = require_organiser(get_contest(session, contest_id, lock=True), user)
    if contest.status != STALLED:
        raise ConflictError(f"contest {contest.id} is not stalled, so there is nothing to resume")
    queue_again(session, StoredMatch.contest_id == contest.id)
    contest.status = RUNNING
    return contest
