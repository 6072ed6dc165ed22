"""Fits one ladder's ratings in the background, and stores them for the leaderboard."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from sqlalchemy import Select, delete, insert, select, tuple_, update
from sqlalchemy.orm import aliased, contains_eager

from ladder.bots.models import ACTIVE, Bot
from ladder.ratings.models import BotRating, Ladder
from ladder.ratings.payoffs import read_mean_payoffs
from ladder.ratings.totals import read_totals
from ladder.storage.database import Database
from referee.folders import anchor_of
from referee.game import Game, Options
from referee.games import get_game
from referee.payoffs import MeanPayoff
from referee.stats import ANCHOR_ELO, MAX_ERROR, Z95, Rank, Rating, fit_tallies, rank_ranges

_MOST_EXACT = 2000
"""A ladder is fitted again and again, so beyond this many versions it takes the quicker way."""
_UNKNOWN = Rating(ANCHOR_ELO, ANCHOR_ELO - Z95 * MAX_ERROR, ANCHOR_ELO + Z95 * MAX_ERROR)


@dataclass
class Standings:
    ladder: str
    game: Game
    seats: int
    options: Options
    revision: int
    anchor: int
    active: list[Bot]
    ratings: dict[Any, Rating]
    """By bot id, retired versions included."""
    met: Counter[tuple[int, int]]
    """The deals that each pair of active bots has shared, the lower id first."""

    @property
    def playing(self) -> list[Bot]:
        return [bot for bot in self.active if not bot.pause_reason]


def refit(database: Database, ladder: str, before: Standings | None = None) -> Standings:
    with database.read() as session:
        # Read the revision first, so that a result that arrives meanwhile causes another fit.
        row = session.get_one(Ladder, ladder)
        game, contest = get_game(row.game), row.contest
        active = list(
            session.scalars(select(Bot).where(Bot.ladder == ladder, Bot.status == ACTIVE))
        )
        tallies = read_totals(session, ladder)
        replaced = list(session.scalars(leaderboard(ladder).where(Bot.status != ACTIVE)))
    anchor = next(bot.id for bot in active if bot.is_house and bot.name == anchor_of(game))
    start = {bot: rating.elo for bot, rating in before.ratings.items()} if before else None
    ratings: dict[Any, Rating] = fit_tallies(tallies, anchor, start=start, most_exact=_MOST_EXACT)
    met: Counter[Any] = Counter()
    active_ids = {bot.id for bot in active}
    for lineup, deals in zip(tallies.lineups, tallies.lineup_deals().tolist(), strict=True):
        if len(seated := active_ids.intersection(lineup)) > 1:
            for pair in combinations(sorted(seated), 2):
                met[pair] += int(deals)
    seats, options = (contest.seats, contest.options) if contest else (game.ladder_bots, {})
    standings = Standings(ladder, game, seats, options, row.revision, anchor, active, ratings, met)
    _store(database, standings, replaced)
    return standings


def _store(database: Database, standings: Standings, replaced: list[Bot]) -> None:
    # House bots are on the board from the start; an upload joins it with its first results.
    ratings = {bot.id: _UNKNOWN for bot in standings.active if bot.is_house} | standings.ratings
    # Until then, the version that it replaced keeps its place.
    previous = {(bot.owner_id, bot.name): bot.id for bot in replaced}
    shown = (
        bot.id if bot.id in ratings else previous.get((bot.owner_id, bot.name), bot.id)
        for bot in standings.active
    )
    ranks = _ranks({bot_id: ratings[bot_id] for bot_id in shown if bot_id in ratings})
    with database.read() as session:
        payoffs = read_mean_payoffs(session, standings.ladder)
    sharing = Counter(rank.rank for rank in ranks.values())
    rows = [
        {"bot_id": bot, "elo": rating.elo, "low": rating.low, "high": rating.high}
        | {"deals": rating.deals, "tied": bot in ranks and sharing[ranks[bot].rank] > 1}
        | dict(zip(("rank", "best_rank", "worst_rank"), ranks.get(bot, [None] * 3), strict=True))
        | payoffs.get(bot, MeanPayoff())._asdict()
        for bot, rating in ratings.items()
    ]
    with database.write() as session:
        newer = update(Ladder).where(
            Ladder.name == standings.ladder, Ladder.fitted_revision < standings.revision
        )
        if session.scalar(newer.values(fitted_revision=standings.revision).returning(Ladder.name)):
            on_ladder = select(Bot.id).where(Bot.ladder == standings.ladder)
            session.execute(delete(BotRating).where(BotRating.bot_id.in_(on_ladder)))
            session.connection().execute(insert(BotRating), rows)


def _ranks(ratings: dict[int, Rating]) -> dict[int, Rank]:
    """Bots that have not played come last, and move nobody else's rank."""
    ranks = rank_ranges({bot: rating for bot, rating in ratings.items() if rating.deals})
    return dict.fromkeys(ratings, Rank(len(ranks) + 1, 1, len(ratings))) | ranks


def leaderboard(ladder: str) -> Select[Bot]:
    """A version that was replaced stays until the new one is ranked."""
    new = aliased(Bot)
    # Listed once. A search for each retired version would go through all versions of its name.
    active_names = select(new.owner_id, new.name).where(new.ladder == ladder, new.status == ACTIVE)
    is_replaced = ~Bot.disabled & tuple_(Bot.owner_id, Bot.name).in_(active_names)
    return (
        select(Bot)
        .join(Bot.rating)
        .options(contains_eager(Bot.rating))
        .where(Bot.ladder == ladder, BotRating.rank.is_not(None))
        .where((Bot.status == ACTIVE) | is_replaced)
        .order_by(BotRating.deals == 0, BotRating.elo.desc(), Bot.id)
    )
