"""A table as one person may see it."""

from typing import Any

from flask import Response, url_for

from api.context import settings
from api.live.topics import events_address
from api.tables.schemas import SeatOut, TableOut
from ladder.tables.access import Person, seat_of, takes_part
from ladder.tables.holders import earlier_name
from ladder.tables.lobby import is_free_to_give, may_give_seats
from ladder.tables.models import Seat, StoredTable
from ladder.tables.play import PROTOCOL, Board, board_at, boards_of, names_at
from referee.explanations import best_seats, explain_score
from referee.narration import marks_of
from referee.tabletop import position

_MOST_FRAMES = 14


def present_table(table: StoredTable, person: Person, since: int | None = None) -> TableOut:
    with boards_of(table) as boards:
        return _present(table, boards, person, since)


def table_response(table: StoredTable, person: Person, since: int | None = None) -> Response:
    """For the busiest routes. APIFlask would check and copy the whole game's history once more."""
    return Response(
        present_table(table, person, since).model_dump_json(), mimetype="application/json"
    )


def _present(
    table: StoredTable, boards: list[Board], person: Person, since: int | None
) -> TableOut:
    seat, names = seat_of(table, person), names_at(table)
    board_of = {each: board for board in boards for each in board.seats}
    may_give, inside = may_give_seats(settings(), table, person), takes_part(table, person)

    def seat_out(each: Seat) -> SeatOut:
        board = board_of[each]
        free = each is not seat and is_free_to_give(settings(), table, board, each)
        return SeatOut(
            name=names[each.position],
            kind="bot" if each.bot_id else "person" if each.name else "open",
            to_move=board.mover is each,
            can_be_given=may_give and free,
            payoff=board.state.payoffs()[board.seats.index(each)] if table.finished else None,
        )

    link = url_for("pages.tables.invited", table_id=table.id, invitation=table.invitation)
    public = ("id", "game", "options", "listed", "finished", "revision", "notices", "error")
    return TableOut(
        **{name: getattr(table, name) for name in public},
        protocol=PROTOCOL,
        events=events_address(table=table.id),
        seats=list(map(seat_out, table.seats)),
        is_host=person.user_id == table.host_id,
        invitation=link if inside else None,
        rematch=table.rematch_id if inside else None,
        seed=table.seed if table.finished else None,
        **(_from_seat(table, boards, seat, since) if seat else {}),
    )


def _from_seat(
    table: StoredTable, boards: list[Board], seat: Seat, since: int | None
) -> dict[str, Any]:
    board = board_at(boards, seat)
    you, step = board.seats.index(seat), board.step(seat)
    told, frames = [], []
    for at, before, mover, words in board.position.recent(you):
        if since is not None and at > max(since, step - _MOST_FRAMES):
            frames.append({"step": at, "position": before})
        told.append({"step": at + 1, "seat": mover, "words": words, "marks": marks_of(words)})
        if any(each.holders for each in board.seats):
            told[-1]["earlier"] = [earlier_name(each, you, at) for each in board.seats]
    return {
        "you": seat.position,
        "step": step,
        "ask": board.state.asked if board.mover is seat else None,
        "view": board.position.view(you),
        "scene": {
            "you": you,
            "names": [names_at(table)[each.position] for each in board.seats],
            "position": position(board.state, you, reveal=table.finished),
            "frames": frames,
            "told": told,
            **(_ending(board, boards) if table.finished else {}),
        },
    }


def _ending(own: Board, boards: list[Board]) -> dict[str, Any]:
    score = explain_score(own.match.game, own.state)
    if own.match.game.solitaire:
        return {"score": score, "winners": best_seats([b.state.payoffs()[0] for b in boards])}
    return {"score": score, "winners": score["winners"]}
