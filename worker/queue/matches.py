"""Plays a match leg by leg, going on from the legs that are stored."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.bots.models import Bot
from ladder.contests.contests import limits_of
from ladder.jobs import jobs
from ladder.jobs.cancelling import DISABLED
from ladder.jobs.models import StoredPiece
from ladder.jobs.pieces import Piece, Usage, legs_done, stored_pieces
from ladder.matches.matches import Result, terms_of
from ladder.matches.models import StoredMatch, StoredRecord
from ladder.storage.base import Precompressed
from ladder.storage.database import Database
from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.bots.messages import MAX_LEVEL
from referee.bots.program import Program
from referee.loop import Leg
from referee.match import Foul, Match, Results
from referee.player import Sitting
from referee.records.record import Record, parse
from referee.records.substitute import first_difference
from worker.blocks import LONGEST_CHARACTER
from worker.queue.outages import retry_during_outage
from worker.queue.programs import accepted_program
from worker.queue.turns import Run, Store
from worker.runtimes.registry import seat_bot
from worker.seats.fork_servers import ForkServers
from worker.seats.matches import on_one_core

log = logging.getLogger(__name__)


class _Entrant(NamedTuple):
    bot: Bot
    program: Program
    limits: Limits


def play(database: Database, fork_servers: ForkServers, run: Run, match_id: int) -> Store:
    job_id = run.lease.job_id
    with database.read() as session:
        stored = session.get_one(StoredMatch, match_id)
        bots = [entry.bot for entry in stored.entries]
        if any(bot.disabled for bot in bots):
            return partial(jobs.fail_match, match_id=match_id, reason=DISABLED, cancelled=True)
        match, uploads = terms_of(stored), [bot.upload.content for bot in bots]
        limits = [limits_of(bot, database.settings) for bot in bots]
        done = legs_done(session, job_id)
        # Fouls count towards a forfeit throughout their block.
        block_start = done - done % len(match.rotations())
        earlier = stored_pieces(session, job_id, block_start) if done > block_start else ()
        fouls = [foul for piece in earlier for foul in piece.results.fouls]
    entrants = list(map(_Entrant, bots, map(accepted_program, bots, uploads), limits))
    for legs, last in _play_pieces(match, entrants, fork_servers, run, done, fouls):
        if legs < _leg_count(match):
            run.save(partial(_add_piece, job_id, legs, Precompressed.of(last.dump())))
            done = legs

    def conclude() -> Result:
        with database.read() as session:
            pieces = [*(stored_pieces(session, job_id) if done else ()), last]
            original = _original(session, stored.rerun_of)
        record, usages = _join(match, entrants, pieces)
        return Result(record, usages, _difference(record, *original) if original else None)

    result = retry_during_outage(run.lease, conclude)
    log.info("match %d is played, by bots %s", match_id, [bot.id for bot in bots])
    return partial(result.store, match_id=match_id)


def _leg_count(match: Match) -> int:
    return len(match.blocks()) * len(match.rotations())


def _play_pieces(
    match: Match,
    entrants: Sequence[_Entrant],
    fork_servers: ForkServers,
    run: Run,
    done: int,
    fouls: list[Foul],
) -> Iterator[tuple[int, Piece]]:
    """Yields each piece, with the number of legs that are then done."""
    blocks, rotations, legs = match.blocks(), len(match.rotations()), _leg_count(match)

    def deals(block: range, rotation: int) -> Iterator[int]:
        games_before = block.start * rotations + rotation * len(block)
        for played, deal in enumerate(block, games_before):
            run.progress = played / (match.deals * rotations)
            yield deal
        run.progress = (games_before + len(block)) / (match.deals * rotations)

    while done < legs:
        players = [
            seat_bot(
                match.game,
                program,
                Log(MAX_LEVEL, limits.log_bytes + LONGEST_CHARACTER),
                fork_servers,
                limits,
            )
            for _, program, limits in entrants
        ]
        results = Results()
        with on_one_core():
            while True:
                block, rotation = blocks[done // rotations], done % rotations
                fouls = [foul for foul in fouls if foul.deal in block]
                leg = Results(fouls=fouls.copy())
                Leg(match, rotation, players, leg).play(deals(block, rotation))
                results.extend(Results(leg.games, leg.fouls[len(fouls) :]))
                done, fouls = done + 1, leg.fouls
                if done == legs or run.should_save:
                    break
        usages = [Usage(p.decisions, p.cpu_seconds, p.log.messages) for p in players]
        yield done, Piece(results, usages)


def _add_piece(job_id: int, legs: int, content: bytes, session: Session) -> None:
    session.add(StoredPiece(job_id=job_id, legs_done=legs, content=content))


def _join(
    match: Match, entrants: Sequence[_Entrant], pieces: Iterable[Piece]
) -> tuple[Record, list[Usage]]:
    results, logs = Results(), [Log(MAX_LEVEL, entrant.limits.log_bytes) for entrant in entrants]
    totals = [Usage(0, 0, each.messages) for each in logs]
    for piece in pieces:
        results.extend(piece.results)
        for place, (decisions, seconds, messages) in enumerate(piece.usages):
            before = totals[place]
            totals[place] = Usage(
                before.decisions + decisions, before.cpu_seconds + seconds, before.messages
            )
            for deal, rotation, move, level, text in messages:
                logs[place].add(Sitting(deal, rotation, 0, "", [None] * move), level, text)
    return Record(match, [entrant.bot.name for entrant in entrants], results), totals


def _original(session: Session, match_id: int | None) -> tuple[str | None, bytes | None] | None:
    """The digest and the record of the match that is being played again."""
    if match_id is None:
        return None
    found = select(StoredMatch.digest, StoredRecord.content).outerjoin(StoredRecord)
    digest, content = session.execute(found.where(StoredMatch.id == match_id)).one()
    return digest, content


def _difference(rerun: Record, digest: str | None, original: bytes | None) -> str | None:
    if original is not None:
        return first_difference(parse(original)[0], rerun)
    return None if rerun.digest() == digest else "the moves differ, but the old record was pruned"
