"""What a house bot would do in a person's place. A worker asks it, since the site runs no bots."""

from typing import Any, NamedTuple

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ladder.errors import ConflictError
from ladder.games.versions import unplayable
from ladder.jobs.jobs import URGENT
from ladder.jobs.models import Job
from ladder.tables.models import Hint, Seat, StoredTable
from ladder.tables.play import board_at, boards_of, require_turn, terms_of
from referee.folders import house_bots
from referee.game import Game, Move
from referee.match import Match

_SHARE = "hints"
"""Hints take turns with other work as one user does, however many people ask."""
_HINTS_A_JOB = 8


class Question(NamedTuple):
    table_id: int
    position: int
    match: Match
    rotation: int
    moves: list[Move]


def adviser_of(game: Game) -> str | None:
    """The house bot that gives hints, without "house:". The master would keep a person waiting."""
    sensible = [name for name in house_bots(game) if name != "random"]
    return "expert" if "expert" in sensible else next(iter(sensible), None)


def ask_for_hint(
    session: Session, table: StoredTable, seat: Seat, protocol: int, step: int
) -> dict[str, Any] | None:
    """The hint, or None until it is ready. The table is not touched, so nobody else can tell."""
    with boards_of(table) as boards:
        board = board_at(boards, seat)
        require_turn(board, seat, protocol, step)
        game, rotation, made = board.match.game, board.rotation, len(board.moves)
    if adviser_of(game) is None:
        raise ConflictError("this game has no house bot that could give a hint")
    hint = session.get(Hint, (table.id, seat.position))
    if hint is None or hint.made != made:
        place = {"table_id": table.id, "position": seat.position, "rotation": rotation}
        hint = session.merge(Hint(**place, made=made, answer=None))
    is_queued = select(Job.id).where(Job.share == _SHARE).limit(1)
    if hint.answer is None and not session.scalar(is_queued):
        session.add(Job(queue=URGENT, share=_SHARE))
    return hint.answer


def waiting_questions(session: Session) -> list[Question]:
    """A few of them. Whoever is still waiting asks again, which queues another job."""
    waiting = (
        select(Hint, StoredTable)
        .join(StoredTable, StoredTable.id == Hint.table_id)
        .where(Hint.answer.is_(None), StoredTable.game.not_in(list(unplayable(session))))
    )
    return [
        Question(t.id, h.position, terms_of(t), h.rotation, t.moves[h.rotation][: h.made])
        for h, t in session.execute(waiting.limit(_HINTS_A_JOB))
    ]


def store_answer(session: Session, question: Question, answer: dict[str, Any]) -> None:
    asked = (Hint.table_id == question.table_id, Hint.position == question.position)
    still = Hint.made == len(question.moves)
    session.execute(update(Hint).where(*asked, still).values(answer=answer))
