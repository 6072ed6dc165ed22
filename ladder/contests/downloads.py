"""A contest's downloads. Each function checks its conditions at once, and then streams the file."""

from collections.abc import Iterator
from itertools import chain

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.accounts.models import User
from ladder.bots.models import Upload
from ladder.contests.bundle import MANIFEST, Manifest, record_name, zipped
from ladder.contests.contests import entries, require_organiser
from ladder.contests.finals import finalists, in_batches
from ladder.contests.models import OPEN, Contest
from ladder.contests.schedule import commitment, tables
from ladder.contests.scoreboard import Placed
from ladder.errors import ConflictError
from ladder.matches.models import FINISHED, StoredMatch
from ladder.matches.record_stream import record_in_pieces
from ladder.storage.database import Database


def results(contest: Contest) -> list[Placed]:
    if contest.status != FINISHED:
        raise ConflictError(f"the final of contest {contest.id} is not over")
    return [Placed(**row) for row in contest.standings]


def bundle(database: Database, session: Session, contest: Contest) -> Iterator[bytes]:
    standings, entered = results(contest), finalists(session, contest)
    terms = ("game", "options", "limits", "seats", "deals", "seed")
    manifest = Manifest(
        format=1,
        contest=contest.name,
        **{name: getattr(contest, name) for name in terms},
        commitment=commitment(contest.seed),
        entries=entered,
        schedule=list(tables(contest.seed, len(entered), contest.seats)),
        standings=standings,
    )
    ids = in_batches(database, contest, select(StoredMatch.id))
    records = (record_in_pieces(database, match_id) for match_id in ids)
    named = ((record_name(number), record) for number, record in enumerate(records))
    return zipped(chain([(MANIFEST, manifest.model_dump_json().encode())], named))


def sources(database: Database, session: Session, contest: Contest, user: User) -> Iterator[bytes]:
    if require_organiser(contest, user).status == OPEN:
        raise ConflictError(
            "the sources can be downloaded once the deadline has passed and every entry is checked"
        )
    names = {bot.id: f"{bot.name}/{bot.filename}" for bot in entries(session, contest)}

    def upload(bot_id: int) -> bytes:
        with database.read() as own:
            return own.get_one(Upload, bot_id).content

    return zipped((name, upload(bot_id)) for bot_id, name in names.items())
