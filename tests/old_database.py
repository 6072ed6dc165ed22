"""Writes a small database that every later version must open, with a record of each game.

    python -m tests.old_database

Run it at each release that changes the schema, and keep the files of earlier schemas.
"""

import gzip
import tempfile
from contextlib import closing
from pathlib import Path

from ladder.accounts import accounts
from ladder.bots.bots import accept_upload, add_house_bots
from ladder.duels.duels import advance_duels, start_duel
from ladder.matches.matches import queue_match
from ladder.ratings.standings import refit
from ladder.settings import Settings
from ladder.storage.backup import back_up
from ladder.storage.database import Database, latest_schema
from ladder.tables.lobby import open_table
from referee.games import all_games
from referee.match import Match
from tests.servers import PASSWORD
from tests.stored import queue, work
from worker.runtimes.registry import starter

FOLDER = Path(__file__).parent / "old_databases"


def fill(database, settings):
    ada = accounts.sign_up(database, "ada", PASSWORD)
    accounts.issue_token(database, ada, "laptop")
    for number, game in enumerate(all_games()):
        with database.write() as session:
            source = starter(game, "bot.py")
            bot = accept_upload(session, settings, ada, game.name, "mine", "bot.py", source).id
        work(database, settings)
        seated = [bot, *range(3 * number + 1, 3 * number + game.ladder_bots)]
        with database.write() as session:
            queue_match(session, Match(game, len(seated), "old", 2), seated, rated=True)
        work(database, settings)
        refit(database, game.name)
    with database.write() as session:
        start_duel(session, settings, ada, 1, 2, "old", 2, {})
        open_table(session, settings, ada, "rummy", ["house:greedy", "me", "open"], {})
    work(database, settings)
    advance_duels(database, settings)
    queue(database, deals=2)  # Left waiting.


def main():
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data=folder, database_url="")
        with closing(Database(settings)) as database:
            database.migrate()
            add_house_bots(database)
            fill(database, settings)
            back_up(database, file := Path(folder, "backup.db"))
        FOLDER.mkdir(exist_ok=True)
        target = FOLDER / f"{latest_schema()}.db.gz"
        target.write_bytes(gzip.compress(file.read_bytes(), mtime=0))
    print(f"wrote {target}")


if __name__ == "__main__":
    main()
