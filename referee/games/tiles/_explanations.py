"""What each rack costs and who pays it, and the words of a hint."""

from referee.explanations import ScoreLine, ScoreSheet, best_seats, payments, signed
from referee.game import Move, State
from referee.games.tiles._rules import TilesState
from referee.games.tiles._tiles import names, rack_value
from referee.narration import mark_seat, mark_term, phrase

_PLACES = ("first", "second", "third", "fourth")
_VALUE = mark_term("rack value")


def score_sheet(state: TilesState) -> ScoreSheet:
    payoffs, values = state.payoffs(), list(map(rack_value, state.racks))
    lines = [ScoreLine(_held(state, seat), str(value)) for seat, value in enumerate(values)]
    if state.view(0).play_on:
        summary = phrase("Players place as they went out, and then by the lowest {}.", _VALUE)
        lines += [_placing(payoffs, seat) for seat in range(len(payoffs))]
        return ScoreSheet(summary, lines, best_seats(payoffs))
    if state.finished:
        out = mark_seat(state.finished[0])
        summary = phrase("{} went out, and each other player pays their {}.", out, _VALUE)
    else:
        summary = phrase(
            "The pool is empty and everyone passed. "
            "The lowest {} wins, and the others pay the difference.",
            _VALUE,
        )
    winners = [seat for seat, value in enumerate(values) if value == min(values)]
    return ScoreSheet(summary, [*lines, *payments(payoffs)], winners if any(payoffs) else [])


def _held(state: TilesState, seat: int) -> str:
    if seat in state.finished:
        return phrase("{} went out {}", mark_seat(seat), _PLACES[state.finished.index(seat)])
    rack = sorted(state.racks[seat], key=lambda tile: rack_value([tile]))
    return phrase("{} holds {}", mark_seat(seat), names(rack))


def _placing(payoffs: list[int], seat: int) -> ScoreLine:
    own = payoffs[seat]
    ahead, behind = sum(own > other for other in payoffs), sum(own < other for other in payoffs)
    text = phrase("{} is ahead of {} and behind {}", mark_seat(seat), ahead, behind)
    return ScoreLine(text, signed(own))


def describe_hint(state: State, move: Move) -> str:
    return state.describe_to_others(move)
