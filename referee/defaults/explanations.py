"""The explanations of a game that is written as `Rules`."""

from referee.explanations import ScoreLine, ScoreSheet, best_seats
from referee.game import Move, State
from referee.rules._state import RulesState


def score_sheet(state: State) -> ScoreSheet:
    assert isinstance(state, RulesState)
    payoffs, winners = state.payoffs(), state.winning_seats()
    lines = [ScoreLine(*line) for line in state.explain_score()]
    by_score = winners is None and len(payoffs) > 1
    summary = "The highest score wins." if by_score else ""
    return ScoreSheet(summary, lines, best_seats(payoffs) if winners is None else winners)


def describe_hint(state: State, move: Move) -> str:
    assert isinstance(state, RulesState)
    return state.describe_choice(move)
