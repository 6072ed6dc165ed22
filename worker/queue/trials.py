"""Plays a trial: a draft in a few deals, or a stored bot through one recorded game."""

import json
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import update
from sqlalchemy.orm import Session

from ladder.contests.contests import limits_of
from ladder.contests.models import Contest
from ladder.jobs.cancelling import DISABLED
from ladder.matches.matches import terms_of
from ladder.matches.models import StoredMatch
from ladder.matches.record_stream import record_in_pieces
from ladder.storage.base import Precompressed
from ladder.storage.database import Database
from ladder.trials.models import Trial
from ladder.trials.trials import limits_for
from referee.bots.limits import Limits
from referee.bots.log import Log, LogByGame
from referee.bots.messages import MAX_LEVEL
from referee.bots.program import house_program
from referee.errors import FoulError, InputError
from referee.folders import anchor_of
from referee.games import get_game
from referee.match import Match
from referee.records.excerpt import leg_until
from referee.records.record import Record
from referee.records.substitute import SubstitutePlayer
from referee.reports import with_traceback
from worker.queue.programs import accepted_program
from worker.queue.turns import Store
from worker.runtimes.registry import seat_bot, unpack
from worker.seats.fork_servers import ForkServers
from worker.seats.matches import on_one_core, play_sandboxed

# The seed is fixed, so that an author sees what a change does to the same deals.
_SEED, _DEALS = "try it", 5


def play(database: Database, fork_servers: ForkServers, trial_id: int) -> Store:
    with database.read() as session:
        trial = session.get(Trial, trial_id)
    result: dict[str, Any] = {}
    try:
        if trial:  # It may have been deleted since its job was claimed.
            result = (_run_again if trial.match_id else _play_draft)(database, fork_servers, trial)
    except FoulError as error:
        result = {"error": with_traceback(f"{error.kind}: {error.message}", error.traceback)}
    except InputError as error:
        result = {"error": str(error)}

    def store(session: Session) -> None:
        ended = update(Trial).where(Trial.id == trial_id)
        session.execute(ended.values(is_over=True, content=None, **result))

    return store


def _play_draft(database: Database, fork_servers: ForkServers, trial: Trial) -> dict[str, Any]:
    game, filename = get_game(trial.game), trial.filename or ""
    with database.read() as session:
        content = session.get_one(Trial, trial.id).content or b""
        contest = session.get(Contest, trial.contest_id) if trial.contest_id else None
        limits = limits_for(session, contest)
    seats, options = (contest.seats, contest.options) if contest else (game.ladder_bots, {})
    match, anchor = Match(game, seats, _SEED, _DEALS, options), anchor_of(game)
    program = replace(unpack(filename, content, limits), public_only=True)
    log = LogByGame(MAX_LEVEL, limits.log_bytes, games_in_a_leg=_DEALS)
    own = seat_bot(game, program, log, fork_servers, limits, trace_returns=True)
    own.check_loads()
    house = house_program(game, anchor.removeprefix("house:"))
    others = [seat_bot(game, house, Log(), fork_servers, Limits()) for _ in range(seats - 1)]
    results = play_sandboxed(match, [own, *others])
    return {
        "record": Precompressed.of(
            Record(match, [filename, *[anchor] * len(others)], results).dump()
        ),
        "fouls": [asdict(foul) for foul in results.fouls if foul.bot == 0],
        "log": _dumped(log),
    }


def _run_again(database: Database, fork_servers: ForkServers, trial: Trial) -> dict[str, Any]:
    """A bot remembers the earlier games of its leg, so it is taken through those first."""
    position, deal, rotation = trial.position or 0, trial.deal or 0, trial.rotation or 0
    with database.read() as session:
        stored = session.get_one(StoredMatch, trial.match_id)
        bot, match = stored.entries[position].bot, terms_of(stored)
        content, limits = bot.upload.content, limits_of(bot, database.settings)
    if bot.disabled:
        raise InputError(DISABLED)
    record = leg_until(record_in_pieces(database, stored.id), deal, rotation)
    log = LogByGame(MAX_LEVEL, limits.log_bytes, len(match.block_of(deal)), only=(deal, rotation))
    player = seat_bot(match.game, accepted_program(bot, content), log, fork_servers, limits)
    # It is fed every recorded move, since a bot that watches the clock may choose others now.
    past_the_end = max((len(game.moves) for game in record.results.games), default=0) + 2
    with on_one_core():
        differences = SubstitutePlayer(record, position, player, deal, past_the_end).play()
    return {"log": _dumped(log), "error": "; ".join(differences) or None}


def _dumped(log: Log) -> bytes:
    return Precompressed.of(json.dumps(log.messages).encode())
