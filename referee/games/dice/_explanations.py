"""Where a game's rounds went, and the words of a hint."""

from referee.explanations import ScoreLine, ScoreSheet, signed
from referee.game import Move
from referee.games.dice._rules import DiceState
from referee.games.dice._view import Roll
from referee.narration import remove_prefix


def score_sheet(state: DiceState) -> ScoreSheet:
    dealing = sum(bool(event.dealt) for event in state.history if isinstance(event, Roll))
    lines = [
        ScoreLine("Rounds in which the die dealt cards", str(dealing)),
        ScoreLine("Rounds of one discard, on a 1 or an empty deck", str(state.rounds - dealing)),
        ScoreLine("Each round costs a point", signed(state.payoffs()[0])),
    ]
    return ScoreSheet("The fewer rounds, the better.", lines, [])


def describe_hint(state: DiceState, move: Move) -> str:
    if move is None:
        return "lays nothing more down in this round"
    return remove_prefix(state.describe(move), f"{state.describe_chance()}, then ")
