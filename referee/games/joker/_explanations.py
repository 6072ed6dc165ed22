"""Each seat's penalty and who pays it, and the words of a hint."""

from referee.explanations import ScoreLine, ScoreSheet, payments
from referee.game import Move, State
from referee.games.joker._cards import names, value
from referee.games.joker._rules import JokerState
from referee.narration import mark_seat, mark_term, phrase

_PENALTY = mark_term("penalty")


def score_sheet(state: JokerState) -> ScoreSheet:
    payoffs, penalties = state.payoffs(), state.penalties()
    lines = [ScoreLine(_held(state, seat), str(cost)) for seat, cost in enumerate(penalties)]
    if [] in state.hands:
        out = mark_seat(state.hands.index([]))
        summary = phrase("{} went out, and each other player pays their {}.", out, _PENALTY)
    else:
        summary = phrase(
            "Nobody was out after round {}. The lowest {} wins, and the others pay the difference.",
            state.rounds,
            _PENALTY,
        )
    winners = [seat for seat, cost in enumerate(penalties) if cost == min(penalties)]
    return ScoreSheet(summary, [*lines, *payments(payoffs)], winners if any(payoffs) else [])


def _held(state: JokerState, seat: int) -> str:
    hand, who = state.hands[seat], mark_seat(seat)
    if not state.opened[seat]:
        return phrase("{} never {}, a flat penalty", who, mark_term("opening", "opened"))
    return phrase("{} holds {}", who, names(sorted(hand, key=value)) if hand else "no cards")


def describe_hint(state: State, move: Move) -> str:
    return state.describe_to_others(move)
