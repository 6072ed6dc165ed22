"""Runs a contest's final. Its whole state is in the database, so any scheduler can continue it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice
from statistics import fmean
from typing import Any, NamedTuple

from sqlalchemy import Select, func, select, update
from sqlalchemy.orm import Session

from ladder.accounts.models import User
from ladder.bots.bots import touch_ladder
from ladder.bots.models import CHECKING, Bot
from ladder.contests.access import require_organiser
from ladder.contests.contests import get_contest
from ladder.contests.entries import final_entries
from ladder.contests.models import OPEN, SHORT, STALLED, Contest
from ladder.contests.schedule import final_match, table_count, tables
from ladder.contests.scoreboard import Finalist, Scoreboard
from ladder.errors import ConflictError
from ladder.jobs.models import Job
from ladder.matches.matches import queue_again, queue_match
from ladder.matches.models import FAILED, FINISHED, PUBLIC, RUNNING, SEALED, StoredMatch
from ladder.matches.visibility import public_matches
from ladder.settings import Settings
from ladder.similarity.comparisons import request_comparison
from ladder.storage.database import Database, now
from referee.errors import InputError
from referee.games import game_names, get_game
from referee.match import Match
from referee.records.outcome import Outcome

_QUEUED_PER_WORKER = 8
"""Enough to keep workers busy between ticks, and few enough to let other matches in."""
_ROWS_AT_ONCE = 50


class Cost(NamedTuple):
    matches: int
    games: int
    cpu_seconds: float | None


def cost(contest: Contest, bots: Sequence[Bot]) -> Cost:
    """The cost of a final among these entries. The bots' CPU time is estimated from practice."""
    # The count can depend on the seed by a table or two, so the secret one is not used for this.
    matches = contest.matches or table_count("estimate", len(bots), contest.seats)
    games = matches * contest.deals * _games_a_deal(contest)
    measured = [bot.cpu_per_deal for bot in bots if bot.cpu_per_deal is not None]
    return Cost(matches, games, round(games * fmean(measured), 1) if measured else None)


def _games_a_deal(contest: Contest) -> int:
    try:
        return len(Match(get_game(contest.game), contest.seats, "any", 1).rotations())
    except InputError:  # The game is gone, and its contests' pages still open.
        return contest.seats


def expected_cost(contest: Contest, entries: int) -> Cost:
    """Before any bot has played, so the CPU time is the most that the limits allow."""
    matches = table_count("estimate", entries, contest.seats)
    games = matches * contest.deals * _games_a_deal(contest)
    players = 1 if get_game(contest.game).solitaire else contest.seats
    return Cost(matches, games, games * players * contest.limits["game_seconds"])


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
    """Yields the query's value for each match of a final.

    No transaction is open between batches.
    """
    ours = query.where(StoredMatch.contest_id == contest.id).order_by(StoredMatch.number)
    for first in range(0, contest.matches, _ROWS_AT_ONCE):
        with database.read() as session:
            last = first + _ROWS_AT_ONCE - 1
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
            if contest.queued < contest.matches:
                _queue_batch(session, contest, depth - _waiting(session, contest))
                continue
            if match_statuses(session, contest)[FAILED]:
                contest.status = STALLED
                continue
        _conclude(database, contest)


def _can_advance(session: Session, contest: Contest, depth: int) -> bool:
    if contest.status == OPEN:
        # An upload that came in time counts, however long its check takes.
        unchecked = select(Bot.id).where(
            Bot.ladder == contest.ladder, Bot.status == CHECKING, ~Bot.late
        )
        return contest.deadline <= now(session) and session.scalar(unchecked.limit(1)) is None
    enough = depth // 2 if contest.queued < contest.matches else 0
    return contest.status == RUNNING and _waiting(session, contest) <= enough


def _waiting(session: Session, contest: Contest) -> int:
    """The number of unfinished matches. It is counted from the jobs, because those are few."""
    unfinished = select(StoredMatch.contest_id).where(StoredMatch.id.in_(select(Job.match_id)))
    return list(session.scalars(unfinished)).count(contest.id)


def _begin(session: Session, contest: Contest) -> None:
    ids = [bot.id for bot in final_entries(session, contest)]
    contest.matches = table_count(contest.seed, len(ids), contest.seats)
    contest.finalist_ids = ids if contest.matches else []
    touch_ladder(session, contest.ladder)
    contest.status = RUNNING if contest.matches else SHORT
    request_comparison(session, contest)


def _queue_batch(session: Session, contest: Contest, size: int) -> None:
    bots, game = final_entries(session, contest), get_game(contest.game)
    match = final_match(game, contest.seats, contest.seed, contest.deals, contest.options)
    schedule = tables(contest.seed, len(bots), contest.seats)
    for table in islice(schedule, contest.queued, contest.queued + size):
        queue_match(
            session,
            match,
            [bots[place].id for place in table],
            rated=False,
            visibility=SEALED,
            contest_id=contest.id,
            number=contest.queued,
        )
        contest.queued += 1


def _conclude(database: Database, contest: Contest) -> None:
    """Stores the standings.

    The slow fit runs without a lock, since two schedulers would get the same result.
    """
    with database.read() as session:
        entered = finalists(session, contest)
    board = Scoreboard(entered, contest.deals)
    outcomes = in_batches(database, contest, select(StoredMatch.outcome))
    schedule = tables(contest.seed, len(entered), contest.seats)
    for table, outcome in zip(schedule, outcomes, strict=True):
        board.add(table, Outcome.load(outcome))
    standings = [row.model_dump() for row in board.standings()]
    with database.write() as session:
        contest = get_contest(session, contest.id, lock=True)
        if contest.status == RUNNING:
            contest.status, contest.standings = FINISHED, standings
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
