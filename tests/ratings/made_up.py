"""Fills a leaderboard with made-up bots, for the tests and the benchmark."""

import random

from ladder.accounts.models import User
from ladder.bots.models import ACTIVE, Bot
from ladder.ratings.models import BotRating
from ladder.storage.database import Database


def add_entries(database: Database, places: range) -> None:
    """Made-up ratings, each bot with an owner of its own."""
    chance = random.Random(places.start)
    with database.write() as session:
        for place in places:
            elo, error = 2000 - place / 2, chance.uniform(10, 90)
            owner = User(name=f"owner {place}", folded_name=f"owner {place}")
            bot = Bot(owner=owner, game="rummy", name=f"bot {place}", version=1, status=ACTIVE)
            bot.ladder = bot.game
            bot.filename, bot.sha256, bot.deals, bot.cpu_seconds = "bot.py", "", 1000, 2.5
            bot.rating = rating = BotRating(elo=elo, low=elo - error, high=elo + error, deals=1000)
            rating.rank, rating.best_rank, rating.worst_rank = place + 1, 1, place + 50
            rating.tied = False
            session.add(bot)
