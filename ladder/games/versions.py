"""Keeps games that are missing, broken or changed out of the service's work."""

import logging
from collections.abc import Collection

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from ladder.bots.fingerprints import file_fingerprint
from ladder.bots.models import Bot
from ladder.games.models import StoredRules
from ladder.jobs.models import Job
from ladder.matches.models import StoredMatch
from ladder.storage.database import Database
from ladder.tables.models import StoredTable
from ladder.trials.models import Trial
from referee.errors import GameError, UnavailableGameError
from referee.folders import own_file
from referee.game import Game
from referee.games import NAMES, all_games, get_game, source_of, withdraw
from referee.records.specimen import seed_that_differs, take_specimen

log = logging.getLogger(__name__)

_NOT_INSTALLED = "it is not installed here any more, nor named in CARDHALL_GAMES"
_DOES_NOT_WORK = "its rules do not work here; the server's log says why"
_differing_seeds: dict[tuple[Game, float], str | None] = {}

_CURRENT = select(StoredRules.game, StoredRules.version, StoredRules.created_at).where(
    StoredRules.is_current
)
_GAME_OF_JOB: ColumnElement[str] = func.coalesce(
    select(StoredMatch.game).where(StoredMatch.id == Job.match_id).correlate(Job).scalar_subquery(),
    select(Bot.game).where(Bot.id == Job.bot_id).correlate(Job).scalar_subquery(),
    select(StoredTable.game).where(StoredTable.id == Job.table_id).correlate(Job).scalar_subquery(),
    select(Trial.game).where(Trial.id == Job.trial_id).correlate(Job).scalar_subquery(),
)


def declare_games(database: Database) -> None:
    """The site and the scheduler call this when they start, and then refuse the unplayable."""
    withdraw({})
    broken = {}
    for game in all_games():
        try:
            _declare(database, game)
        except IntegrityError:  # Another process that is starting did the same.
            _declare(database, game)
        except GameError as error:
            log.error("%s", error, exc_info=error.__cause__)
            broken[game.name] = _DOES_NOT_WORK
    with database.read() as session:
        reasons = unplayable(session) | broken
    withdraw(reasons)
    for name, reason in reasons.items():
        log.warning("%s is stopped, and its results are kept: %s", name, reason)


def _declare(database: Database, game: Game) -> None:
    key, code = (game.name, game.rules_version), _code_of(game)
    with database.read() as session:
        known = session.get(StoredRules, key)
        if known and _differs(session, game, known.created_at):
            code = known.code  # So that restoring the rules gives no warning.
        elif known and known.code != code:
            log.warning(
                "the code of %s has changed, and its version is still %d. It plays %d stored games "
                "as before, so its ladder goes on; if a rare rule has changed, raise its version",
                *key,
                len(known.specimen),
            )
    specimen = None if known else take_specimen(game)
    with database.write() as session:
        if specimen:
            session.add(
                StoredRules(
                    game=key[0], version=key[1], is_current=True, specimen=specimen, code=code
                )
            )
            _differing_seeds[game, session.get_one(StoredRules, key).created_at] = None
        same_game, is_this = StoredRules.game == game.name, StoredRules.version == key[1]
        session.execute(update(StoredRules).where(same_game).values(is_current=is_this))
        session.execute(update(StoredRules).where(same_game, is_this).values(code=code))


def _code_of(game: Game) -> str:
    path = None if game.name in NAMES else own_file(game, "rules.py")
    return file_fingerprint(path.read_bytes()) if path else ""


def unplayable(session: Session) -> dict[str, str]:
    """Each of the service's games that this process must leave alone, with a public reason."""
    current = session.connection().execute(_CURRENT).all()
    return {row.game: reason for row in current if (reason := _why_unplayable(session, *row))}


def jobs_of(session: Session, games: Collection[str]) -> list[int]:
    return list(session.scalars(select(Job.id).where(_GAME_OF_JOB.in_(games)))) if games else []


def _why_unplayable(session: Session, name: str, version: int, created_at: float) -> str | None:
    try:
        game = get_game(name)
    except UnavailableGameError:
        return _DOES_NOT_WORK if source_of(name) else _NOT_INSTALLED
    if game.rules_version != version:
        return f"its rules have version {game.rules_version} here, and {version} on the site"
    if seed := _differs(session, game, created_at):
        return (
            f"its rules have changed while their version is still {version}: the seed {seed} "
            "gives another game. Its operator must restore them, or raise their version"
        )
    return None


def _differs(session: Session, game: Game, created_at: float) -> str | None:
    if (key := (game, created_at)) not in _differing_seeds:
        rules = session.get_one(StoredRules, (game.name, game.rules_version))
        _differing_seeds[key] = seed_that_differs(game, rules.specimen)
    return _differing_seeds[key]
