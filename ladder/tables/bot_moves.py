"""Stores the moves, messages and failures of a table's bots."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ladder.bots.models import Bot
from ladder.tables.access import find_table
from ladder.tables.holders import vacate
from ladder.tables.lobby import announce, as_holder, find_bot
from ladder.tables.models import Seat, StoredTable
from ladder.tables.play import Board, boards_of, save_boards
from referee.bots.log import Message
from referee.folders import anchor_of
from referee.game import Move
from referee.games import get_game
from referee.match import Match

_WITHDRAWN = select(Seat.position).join(Bot).where(Seat.table_id == bindparam("id"), Bot.disabled)


class Failure(NamedTuple):
    position: int
    summary: str
    """Shown to everyone at the table."""
    detail: str
    """For the bot's owner, once the game is over."""


class Turn(NamedTuple):
    """A game in which a bot is to move."""

    match: Match
    rotation: int
    moves: list[Move]
    bots: dict[int, tuple[int, int]]
    """As in `Run`."""
    names: dict[int, str | None]
    withdrawn: list[int]
    """The positions of the bots that were disabled or deleted."""


@dataclass
class Run:
    """What the bots did in one game, from move `start` until a person had to move."""

    rotation: int
    start: int
    bots: dict[int, tuple[int, int]]
    """By position: the bot's id and the move at which it sat down."""
    moves: list[Move] = field(default_factory=list)
    messages: dict[int, Sequence[Message]] = field(default_factory=dict)
    failure: Failure | None = None


def bots_at(board: Board) -> dict[int, tuple[int, int]]:
    return {seat.position: (seat.bot_id, seat.since) for seat in board.seats if seat.bot_id}


def due_turns(session: Session, table_id: int) -> list[Turn]:
    table = find_table(session, table_id)
    if table is None:
        return []
    withdrawn = set(session.connection().scalars(_WITHDRAWN, {"id": table_id}))
    with boards_of(table) as boards:
        return [
            Turn(
                board.match,
                board.rotation,
                board.moves[:],
                bots_at(board),
                {seat.position: seat.name for seat in board.seats},
                [seat.position for seat in board.seats if seat.position in withdrawn],
            )
            for board in boards
            if board.mover and board.mover.bot_id
        ]


def store_runs(session: Session, table_id: int, runs: Sequence[Run]) -> None:
    if (table := find_table(session, table_id, lock=True)) is None:
        return
    with boards_of(table) as boards:
        for run in runs:
            board = boards[run.rotation]
            # If the game or its seats have changed, drop the run. `save_boards` queues another.
            if (run.start, run.bots) != (len(board.moves), bots_at(board)):
                continue
            for move in run.moves:
                board.position.apply(move)
            for position, messages in run.messages.items():
                _report(table.seats[position], messages=messages)
            if run.failure and board.mover:
                _replace(session, table, run.failure, board)
            table.touch()
        save_boards(session, table, boards)


def _replace(session: Session, table: StoredTable, failure: Failure, board: Board) -> None:
    seat = table.seats[failure.position]
    _report(seat, failure=[len(board.moves), failure.detail])
    substitute = anchor_of(get_game(table.game))
    announce(table, f"{seat.name} {failure.summary}, so {substitute} took its seat.")
    vacate(seat, "failed")
    board.seat_now(seat, as_holder(find_bot(session, table.game, substitute)))


def _report(seat: Seat, **parts: object) -> None:
    reports = json.loads(seat.reports or b"{}")
    reports.setdefault(str(seat.bot_id), {}).update(parts)
    seat.reports = json.dumps(reports).encode()


def own_messages(session: Session, table: StoredTable, user_id: int | None) -> list[dict[str, Any]]:
    """What the user's bots wrote and why they lost their seats. Nothing until the game is over."""
    found = []
    seats = select(Seat.position, Seat.reports).filter_by(table_id=table.id).order_by(Seat.position)
    for position, reports in session.execute(seats).all() if table.finished else ():
        for bot_id, report in json.loads(reports or b"{}").items():
            if session.get_one(Bot, int(bot_id)).owner_id == user_id:
                lines = [(m.move, m.text) for m in map(Message._make, report.get("messages", ()))]
                lines += [report["failure"]] if "failure" in report else []
                found += [{"seat": position, "move": at, "text": text} for at, text in lines]
    return found
