"""A contest's downloads. Each function checks its conditions at once, and then streams the file."""

import re
from collections.abc import Iterator
from itertools import chain

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ladder.accounts.models import User
from ladder.bots.models import Bot, Upload
from ladder.contests.access import require_staff
from ladder.contests.bundle import MANIFEST, Manifest, record_name, zipped
from ladder.contests.entries import final_entries, standing_entries
from ladder.contests.finals import finalists, in_batches, paired_tables
from ladder.contests.models import OPEN, Contest
from ladder.contests.schedule import commitment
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
    terms = ("game", "options", "limits", "seats", "deals", "final_deals", "seed", "method")
    manifest = Manifest(
        format=2 if contest.method else 1,
        contest=contest.name,
        **{name: getattr(contest, name) for name in terms},
        commitment=commitment(contest.seed),
        entries=entered,
        schedule=list(paired_tables(contest)),
        standings=standings,
    )
    ids = in_batches(database, contest, select(StoredMatch.id))
    records = (record_in_pieces(database, match_id) for match_id in ids)
    named = ((record_name(number), record) for number, record in enumerate(records))
    return zipped(chain([(MANIFEST, manifest.model_dump_json().encode())], named))


def sources(database: Database, session: Session, contest: Contest, user: User) -> Iterator[bytes]:
    if require_staff(session, contest, user).status == OPEN:
        raise ConflictError(
            "the sources can be downloaded once the deadline has passed and every entry is checked"
        )
    late = [bot for bot in standing_entries(session, contest).values() if bot.late]
    names = {bot.id: _path_of(bot) for bot in (*final_entries(session, contest), *late)}
    with database.write() as writer:
        writer.execute(update(Contest).filter_by(id=contest.id).values(sources_downloaded=True))

    def upload(bot_id: int) -> bytes:
        with database.read() as own:
            return own.get_one(Upload, bot_id).content

    return zipped((name, upload(bot_id)) for bot_id, name in names.items())


def _path_of(bot: Bot) -> str:
    # A team's name from a roster may hold anything.
    folder = re.sub(r'^\.|[/\\:*?"<>|%]', lambda found: f"%{ord(found[0]):02X}", bot.name)
    return f"{folder}/{'late/' * bot.late}{bot.filename}"
