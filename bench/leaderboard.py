"""What a leaderboard costs to serve as it grows: python -m bench.leaderboard"""

import random
import tempfile
from contextlib import closing

from api.app import create_app
from bench.serving import cost
from cardhall.service.preload import warm_up
from ladder.accounts.models import User
from ladder.bots.bots import add_house_bots
from ladder.bots.models import ACTIVE, Bot
from ladder.ratings.models import BotRating
from ladder.settings import load_settings
from ladder.storage.database import Database

SIZES = (20, 200, 2000)
ADDRESSES = (
    "/games/rummy",
    "/games/rummy?q=bot+1",
    "/games/rummy/head-to-head",
    "/api/v1/games/rummy/leaderboard?per_page=2000",
)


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


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        app = create_app(load_settings(data=folder, database_url=""))
        with closing(app.extensions["database"]) as database:
            database.migrate()
            add_house_bots(database)
            warm_up()  # As `cardhall serve` does.
            for before, size in zip((0, *SIZES), SIZES, strict=False):
                add_entries(database, range(before, size))
                print(f"{size:,} entries")
                for address in ADDRESSES:
                    print(f"  {address}: {cost(app.test_client(), address)}")


if __name__ == "__main__":
    main()
