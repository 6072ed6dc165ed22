"""Keeps every ladder fitted, and a short queue of the rated matches most worth playing."""

import math
import random
import time
from collections import ChainMap, Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import TypeAlias

from sqlalchemy import Text, bindparam, select
from sqlalchemy.orm import Session

from ladder.bots.models import Bot
from ladder.contests.models import OPEN, Contest
from ladder.jobs.jobs import MATCHES, URGENT
from ladder.jobs.models import Job
from ladder.matches.matches import queue_match
from ladder.matches.models import Entry, StoredMatch
from ladder.ratings.matchmaking import Candidate, Pairing, Policy, next_pairings
from ladder.ratings.models import Ladder
from ladder.ratings.standings import Standings, refit
from ladder.settings import Settings
from ladder.storage.database import Database, now
from referee.games import game_names
from referee.match import Match, new_seed

_COSTLY_BOT = "house:master"
_HOUSE_ONLY_DEALS = 60
"""Until a game has an upload, its house bots play just enough to show a first rating."""
_MATCH_CPU_SECONDS = 5
"""Slow bots get shorter matches, so that none holds up its ladder for long."""
_QUICK_SECONDS_PER_DEAL = 0.1
_REST_AFTER_FIT = 4
"""The next fit waits this many times as long as the last took, so that fits do not fill a core."""

Pending: TypeAlias = dict[int, tuple[str, int, set[int]]]
"""The ladder, deals and bots of each rated match that is queued or running, by its id."""

# These run after every commit, and building a statement takes longer than running it.
_GAMES = bindparam("games", type_=Text, expanding=True)
_IS_OPEN = Ladder.contest_id.is_(None) | (
    (Contest.deadline > bindparam("now")) & (Contest.status == OPEN)
)
_LADDERS = (
    select(Ladder.name, Ladder.revision, _IS_OPEN)
    .outerjoin(Contest)
    .where(Ladder.game.in_(_GAMES), _IS_OPEN | (Ladder.revision > Ladder.fitted_revision))
)
_PENDING = (
    select(StoredMatch.id, Bot.ladder, StoredMatch.deals, Entry.bot_id)
    .join_from(StoredMatch, Entry)
    .join(Entry.bot)
    .where(StoredMatch.rated, StoredMatch.id.in_(select(Job.match_id)))
    .where(StoredMatch.game.in_(_GAMES))
    .order_by(StoredMatch.id)
)


class Planner:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._standings: dict[str, Standings] = {}
        self._next_fit: dict[str, float] = defaultdict(float)
        self._unfitted: dict[str, Pending] = defaultdict(dict)
        self._planned_for: object = None
        self._chance = random.Random()
        self.has_postponed_fit = False
        """Whether the last step postponed a fit."""

    def step(self) -> None:
        with self._database.read() as session:
            revisions, closed = _ladders(session)
            pending = _pending(session)
        for name in closed:
            refit(self._database, name)
        for name in self._standings.keys() - revisions.keys():
            del self._standings[name], self._unfitted[name]
        self.has_postponed_fit = False
        for name in revisions:
            known, started = self._standings.get(name), time.monotonic()
            if known and known.revision == revisions[name]:
                continue
            if known and started < self._next_fit[name]:
                self.has_postponed_fit = True
                continue
            self._standings[name] = refit(self._database, name, known)
            self._unfitted[name] = dict(pending)
            self._next_fit[name] = started + _REST_AFTER_FIT * (time.monotonic() - started)
        situation = (list(pending), [standings.revision for standings in self._standings.values()])
        if situation != self._planned_for and self._queue_plan(self._plan(pending), pending):
            self._planned_for = situation

    def _queue_plan(self, plan: list[tuple[Standings, Pairing]], pending: Pending) -> bool:
        """The plan was made without the write lock. False if it is out of date by now."""
        if not plan:
            return True
        with self._database.write() as session:
            # Holding the ladders' rows keeps a second scheduler from queuing the same matches.
            session.execute(select(Ladder.name).order_by(Ladder.name).with_for_update())
            if _pending(session).keys() - pending.keys():
                return False
            queued = [(standings, _queue(session, standings, each)) for standings, each in plan]
        for standings, stored in queued:
            bots = {entry.bot_id for entry in stored.entries}
            self._unfitted[standings.ladder][stored.id] = (standings.ladder, stored.deals, bots)
        return True

    def _plan(self, pending: Pending) -> list[tuple[Standings, Pairing]]:
        plan = []
        queued = Counter(name for name, _, _ in pending.values())
        depth = 2 * max(self._settings.workers, 1)
        with_uploads = [s for s in self._standings.values() if _has_uploads(s)]
        for standings in self._standings.values():
            if _has_uploads(standings):
                room = -(-depth // len(with_uploads)) - queued[standings.ladder]
            else:
                room = min(1, depth // 2 - queued.total()) - queued[standings.ladder]
            for number, pairing in enumerate(self._pairings(standings, pending, room)):
                if number < room or pairing.urgent:
                    plan.append((standings, pairing))
                    queued[standings.ladder] += 1
        return plan

    def _pairings(self, standings: Standings, pending: Pending, room: int) -> list[Pairing]:
        booked_pairs, booked = Counter[tuple[int, int]](), Counter[int]()
        # A match that ended after the fit still counts as pending, until a fit has seen it.
        self._unfitted[standings.ladder] |= pending
        for _, deals, bots in self._unfitted[standings.ladder].values():
            booked.update(dict.fromkeys(bots, deals))
            booked_pairs.update(dict.fromkeys(combinations(sorted(bots), 2), deals))
        candidates = []
        for bot in standings.playing:
            rating = standings.ratings.get(bot.id)
            played = rating.deals if rating else 0
            # Until its first match shows its speed, a newcomer could make any match last hours.
            if booked[bot.id] and not _is_measured(bot):
                continue
            costly = bot.is_house and bot.name == _COSTLY_BOT
            candidates.append(
                Candidate(
                    bot.id, bot.owner_id, bot.is_house, rating, played, booked[bot.id], costly
                )
            )
        newcomers = sum(not (e.house or e.deals or e.pending_deals) for e in candidates)
        rest_deals = self._settings.rest_deals
        if not _has_uploads(standings):
            rest_deals = min(rest_deals, _HOUSE_ONLY_DEALS)
        policy = Policy(standings.seats, self._settings.rest_width, rest_deals)
        wanted = max(room, newcomers)
        if wanted <= 0:
            return []
        met = ChainMap(
            {pair: deals + standings.met[pair] for pair, deals in booked_pairs.items()},
            standings.met,
        )
        pairings = next_pairings(candidates, met, standings.anchor, policy, wanted, self._chance)
        return list(_of_known_length(standings, policy, pairings))


def _is_measured(bot: Bot) -> bool:
    return bot.is_house or bot.cpu_per_deal is not None


def _of_known_length(
    standings: Standings, policy: Policy, pairings: list[Pairing]
) -> Iterator[Pairing]:
    """A newcomer plays its first match and no other, and waits for no slow opponent in it."""
    bots, begun = {bot.id: bot for bot in standings.playing}, set[int]()

    def or_anchor(others: list[int], most_seconds: float) -> Iterator[int]:
        for bot in map(bots.__getitem__, others):
            fits = _is_measured(bot) and (bot.cpu_per_deal or 0) < most_seconds
            yield bot.id if fits else standings.anchor

    for (own, *others), deals, urgent in pairings:
        if _is_measured(bots[own]):
            seated = (own, *or_anchor(others, math.inf))
            if len(set(seated)) > 1:
                yield Pairing(seated, deals, urgent)
        elif own not in begun:
            begun.add(own)
            seated = (own, *or_anchor(others, _QUICK_SECONDS_PER_DEAL))
            yield Pairing(seated, min(deals, policy.first_deals), urgent=True)


def _ladders(session: Session) -> tuple[dict[str, int], list[str]]:
    """Each open ladder's revision, and the closed ones that have had results since their fit."""
    games = game_names()
    rows = session.connection().execute(_LADDERS, {"games": games, "now": now(session)}).all()
    rows = sorted(rows, key=lambda row: games.index(row.name) if row.name in games else len(games))
    opened = {name: revision for name, revision, is_open in rows if is_open}
    return opened, [name for name, _, _ in rows if name not in opened]


def _has_uploads(standings: Standings) -> bool:
    return not all(bot.is_house for bot in standings.playing)


def _pending(session: Session) -> Pending:
    rows = session.connection().execute(_PENDING, {"games": game_names()})
    pending: Pending = {}
    for match_id, ladder, deals, bot in rows:
        pending.setdefault(match_id, (ladder, deals, set()))[2].add(bot)
    return pending


def _queue(session: Session, standings: Standings, pairing: Pairing) -> StoredMatch:
    cpu_per_deal = sum(bot.cpu_per_deal or 0 for bot in standings.active if bot.id in pairing.bots)
    deals = min(pairing.deals, max(2, int(_MATCH_CPU_SECONDS / max(cpu_per_deal, 1e-6))))
    match = Match(standings.game, len(pairing.bots), new_seed(), deals, standings.options)
    queue = URGENT if pairing.urgent else MATCHES
    return queue_match(session, match, pairing.bots, rated=True, queue=queue)
