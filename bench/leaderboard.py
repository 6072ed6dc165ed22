"""What a leaderboard costs to serve as it grows: python -m bench.leaderboard"""

import tempfile
from contextlib import closing

from api.app import create_app
from bench.serving import cost
from cardhall.service.preload import warm_up
from ladder.bots.bots import add_house_bots
from ladder.settings import load_settings
from tests.ratings.made_up import add_entries

SIZES = (20, 200, 2000)
ADDRESSES = (
    "/games/rummy",
    "/games/rummy?q=bot+1",
    "/games/rummy/head-to-head",
    "/api/v1/games/rummy/leaderboard?per_page=2000",
)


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
