"""What the page of a 10,000-deal match costs, for each game at its ladder's and its largest table.

python -m bench.replay_page [GAME...]

Playing such matches would take hours. So the first and last deals, which are asked for, are
played; between them stand copies of the first few, which span more than deflate's window.
"""

import json
import sys
import tempfile
import time
import tracemalloc
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict

from flask.testing import FlaskClient
from sqlalchemy import LargeBinary, insert, select, type_coerce

from api.app import create_app
from bench.serving import cost
from ladder.bots.bots import add_house_bots
from ladder.bots.models import Bot
from ladder.matches.matches import queue_match
from ladder.matches.models import FINISHED, StoredRecord
from ladder.settings import load_settings
from ladder.storage.database import Database
from referee.bots.program import house_program
from referee.bots.trusted import TrustedPlayer
from referee.games import NAMES, get_game
from referee.loop import play_block
from referee.match import Match, Results
from referee.records.record import Record

DEALS = 10_000
_SAMPLE_BYTES = 64 * 1024


def _deal(match: Match, deal: int) -> list[bytes]:
    """Its games as a record writes them, after their number. Random bots play the longest."""
    program = house_program(match.game, "random")
    players = [TrustedPlayer(match.game, program) for _ in range(match.bot_count)]
    games = play_block(match, range(deal, deal + 1), players).games
    return [json.dumps(asdict(g), separators=(",", ":")).encode().partition(b",")[2] for g in games]


def _record(match: Match) -> Iterator[bytes]:
    sample: list[list[bytes]] = []
    while sum(len(deal[0]) for deal in sample) < _SAMPLE_BYTES:
        sample.append(_deal(match, len(sample)))
    last = _deal(match, DEALS - 1)
    empty = Record(match, ["house:random"] * match.bot_count, Results()).dump()
    head, marker, tail = empty.partition(b'"games":[')
    separator = head + marker
    for block in match.blocks():
        for rotation in range(match.bot_count):
            for deal in block:
                games = last if deal == DEALS - 1 else sample[deal % len(sample)]
                yield b'%s{"deal":%d,%s' % (separator, deal, games[rotation])
                separator = b","
    yield tail


def _store(database: Database, match: Match) -> tuple[int, int]:
    """The match's id and its record's size. Deflating quickly leaves a little more to read."""
    deflater, size, pieces = zlib.compressobj(1), 0, []
    for piece in _record(match):
        size += len(piece)
        pieces.append(deflater.compress(piece))
    content = type_coerce(b"".join([*pieces, deflater.flush()]), LargeBinary)
    with database.write() as session:
        bot = session.scalars(select(Bot.id).where(Bot.game == match.game.name)).all()[0]
        stored = queue_match(session, match, [bot] * match.bot_count, rated=False)
        stored.status = FINISHED
        for entry in stored.entries:
            entry.points = 0
        session.execute(insert(StoredRecord).values(match_id=stored.id, content=content))
        return stored.id, size


def _download(client: FlaskClient, address: str) -> str:
    tracemalloc.start()
    started = time.process_time()
    size = sum(map(len, client.get(address).response))
    seconds, peak = time.process_time() - started, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{size / 1e6:,.0f} MB in {seconds:.1f} s of CPU, holding {peak / 1e6:.1f} MB"


def main() -> None:
    for game in map(get_game, sys.argv[1:] or NAMES):
        with tempfile.TemporaryDirectory() as folder:
            app = create_app(load_settings(data=folder, database_url=""))
            with closing(app.extensions["database"]) as database:
                database.migrate()
                add_house_bots(database)
                for bots in (game.ladder_bots, game.bot_counts[-1]):
                    match_id, size = _store(database, Match(game, bots, "bench", DEALS))
                    client, page = app.test_client(), f"/matches/{match_id}"
                    print(f"{game.name}, {bots} bots, a record of {size / 1e6:,.0f} MB")
                    print(f"  the page, at the first deal: {cost(client, page)}")
                    print(f"  the last deal: {cost(client, f'{page}/game?deal={DEALS - 1}')}")
                    print(f"  the download: {_download(client, f'{page}/record')}")


if __name__ == "__main__":
    main()
