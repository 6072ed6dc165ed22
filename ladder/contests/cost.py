"""What a final will cost, and the budget that fits a number of hours."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ladder.bots.models import Bot
from ladder.contests.models import Contest
from ladder.contests.rounds import expected_matches
from ladder.contests.schedule import LEAST_BUDGET, Schedule
from ladder.errors import ConflictError
from ladder.jobs import processes
from ladder.jobs.models import Share
from ladder.jobs.shares import CONTEST, share_of
from ladder.matches.models import FINISHED, Entry, StoredMatch
from referee.errors import InputError
from referee.games import get_game
from referee.match import BLOCK_SIZE, Match
from referee.stats import ANCHOR_ELO

# `python -m bench.final` compares the estimate with a real final.
_MATCH_SECONDS = 0.02
"""To claim a match and store its result, which no share is charged for."""
_START_SECONDS = 0.005
"""To start one bot for one leg."""
_GAME_SECONDS = 0.003
"""The referee's time for a game, until practice has measured it."""
_ROUND_SECONDS = 0.5
"""To pair a round and wake the workers, who meanwhile wait."""
_MOST_HOURS = 24 * 365


class Size(NamedTuple):
    matches: int
    games: int
    cpu_seconds: float | None
    """The bots' own."""


class Estimate(NamedTuple):
    worker_seconds: float
    workers: int
    hours: float | None
    measured: bool


class _BotTime(NamedTuple):
    """CPU seconds to load for each block of deals, and to play one deal."""

    block: float
    deal: float

    def of_match(self, deals: int) -> float:
        return self.block * math.ceil(deals / BLOCK_SIZE) + self.deal * deals


def planned_schedule(contest: Contest, entries: int) -> Schedule:
    """The count can depend on the seed by a table or two, so the secret one is not used."""
    return Schedule("estimate", entries, contest.seats, contest.deals, contest.final_deals)


def size(contest: Contest, bots: Sequence[Bot]) -> Size:
    """The size of a final among these entries. The bots' CPU time is estimated from practice."""
    plan = planned_schedule(contest, len(bots)).plan
    matches = contest.matches or sum(plan.rounds)
    games = matches * plan.deals * _games_a_deal(contest)
    measured = [bot.cpu_per_deal for bot in bots if bot.cpu_per_deal is not None]
    return Size(matches, games, round(games * fmean(measured), 1) if measured else None)


def expected_size(contest: Contest, entries: int) -> Size:
    """Before any bot has played, so the CPU time is the most that the limits allow."""
    plan = planned_schedule(contest, entries).plan
    matches, seconds = sum(plan.rounds), contest.seats * _longest_deal(contest)
    games = matches * plan.deals * _games_a_deal(contest)
    return Size(matches, games, matches * plan.deals * seconds)


def _games_a_deal(contest: Contest) -> int:
    try:
        return len(Match(get_game(contest.game), contest.seats, "any", 1).rotations())
    except InputError:  # The game is gone, and its contests' pages still open.
        return contest.seats


def _sittings(contest: Contest) -> int:
    """How many of a deal's games each bot plays."""
    try:
        return 1 if get_game(contest.game).solitaire else _games_a_deal(contest)
    except InputError:
        return contest.seats


def _longest_deal(contest: Contest) -> float:
    return _sittings(contest) * float(contest.limits["game_seconds"])


class Costs:
    """The time that a contest's bots and its referee have taken so far, to estimate by.

    With no matches to go by, every bot is taken to use all its time.
    """

    def __init__(self, session: Session, contest: Contest, bots: Sequence[Bot], count: int) -> None:
        """`count` is the number of entries, of which `bots` are known."""
        self._contest, self._count = contest, count
        self._workers = sum(each.role == processes.WORKER for each in processes.alive(session))
        self._start = _START_SECONDS * contest.seats * _sittings(contest)
        known = _bot_times(session, bots)
        usual = _BotTime(0, _longest_deal(contest))
        if known:
            usual = _BotTime(*map(fmean, zip(*known.values(), strict=True)))
        self._is_measured = bool(known)
        self._times = [known.get(bot.id, usual) for bot in bots] + [usual] * (count - len(bots))
        self._elos = [bot.rating.elo if bot.rating else ANCHOR_ELO for bot in bots]
        self._elos += [ANCHOR_ELO] * (count - len(bots))
        self._referee = self._referee_seconds(session) if known else None

    def estimate(self, budget: int | None) -> Estimate:
        contest = self._contest
        schedule = Schedule("estimate", self._count, contest.seats, contest.deals, budget)
        deals, matches = schedule.plan.deals, sum(schedule.plan.rounds)
        if not matches:
            return Estimate(0, self._workers, 0 if self._workers else None, self._is_measured)
        # The leaders play most in a final of rounds, and they are often the slowest bots.
        shares = None
        if schedule.is_in_rounds and self._is_measured:
            shares = expected_matches(self._elos, contest.seats, schedule.plan)
        bots = contest.seats * fmean([time.of_match(deals) for time in self._times], shares)
        referee = _BotTime(self._start, self._referee or _GAME_SECONDS * _games_a_deal(contest))
        match = _MATCH_SECONDS + referee.of_match(deals) + bots
        hours = None
        if workers := self._workers:
            # A round waits for its last match.
            turns = sum(size / workers + (1 - 1 / workers) / 2 for size in schedule.plan.rounds)
            seconds = turns * match + _ROUND_SECONDS * len(schedule.plan.rounds)
            hours = float(f"{seconds / 3600:.3g}")
        return Estimate(round(matches * match, 1), workers, hours, self._is_measured)

    def budget_for(self, hours: float) -> int:
        """The largest budget that fits, up to that of the whole round robin."""
        if not 0 < hours <= _MOST_HOURS:
            raise InputError(
                f"the hours must be above 0 and at most {_MOST_HOURS:,}, not {hours!s:.20}"
            )
        if self._count < self._contest.seats:
            raise ConflictError(
                f"a budget in hours takes at least {self._contest.seats} entries to estimate by, "
                f"not {self._count}; give it in deals, or ask again later"
            )
        if not self._workers:
            raise ConflictError("no worker is running, so the final's hours cannot be estimated")

        def hours_of(budget: int) -> float:
            return self.estimate(budget).hours or 0

        whole = planned_schedule(self._contest, self._count).round_robin_budget
        if hours_of(whole) <= hours:
            return whole
        if not (fitting := bisect(range(LEAST_BUDGET, whole), hours, key=hours_of)):
            raise InputError(
                f"no final fits in {hours:g} hours: the smallest would take "
                f"{hours_of(LEAST_BUDGET):g}; add workers, or allow more time"
            )
        return LEAST_BUDGET + fitting - 1

    def _referee_seconds(self, session: Session) -> float | None:
        """For a deal: what the workers have spent on the contest, less what the bots used."""
        share = session.get(Share, share_of(CONTEST, self._contest.id))
        ours = select(Entry.match_id).join(Bot).where(Bot.contest_id == self._contest.id)
        # An upload's first match is charged to its owner.
        firsts = select(func.min(Entry.match_id)).join(Bot).group_by(Bot.id)
        firsts = firsts.where(Bot.ladder == self._contest.ladder, ~Bot.name.startswith("house:"))
        charged = (
            StoredMatch.id.in_(ours),
            StoredMatch.id.not_in(firsts),
            StoredMatch.status == FINISHED,
            StoredMatch.requester_id.is_(None),
        )
        matches, deals = session.execute(
            select(func.count(), func.sum(StoredMatch.deals)).where(*charged)
        ).one()
        bots = session.scalar(select(func.sum(Entry.cpu_seconds)).join(StoredMatch).where(*charged))
        if share is None or not matches:
            return None
        rest = share.seconds - (bots or 0) - matches * self._start
        return rest / int(deals) if rest > 0 else None


def _bot_times(session: Session, bots: Sequence[Bot]) -> dict[int, _BotTime]:
    """A line through each bot's shortest matches and the rest, which tells loading from play."""
    rows = session.execute(
        select(Entry.bot_id, StoredMatch.deals, func.count(), func.sum(Entry.cpu_seconds))
        .join(StoredMatch)
        .where(Entry.bot_id.in_([bot.id for bot in bots]), StoredMatch.status == FINISHED)
        .where(StoredMatch.rated)
        .group_by(Entry.bot_id, StoredMatch.deals)
        .order_by(StoredMatch.deals)
    )
    by_length = defaultdict(list)
    for bot_id, deals, matches, seconds in rows:
        by_length[bot_id].append((matches, matches * deals, seconds or 0))
    times = {}
    for bot_id, lengths in by_length.items():
        matches, deals, seconds = map(sum, zip(*lengths, strict=True))
        short_deals, short_seconds = (total / lengths[0][0] for total in lengths[0][1:])
        load = 0.0
        if deals > 2 * matches * short_deals:
            slope = (seconds - matches * short_seconds) / (deals - matches * short_deals)
            load = min(max(short_seconds - slope * short_deals, 0), seconds / matches)
        times[bot_id] = _BotTime(load, (seconds - load * matches) / deals)
    return times
