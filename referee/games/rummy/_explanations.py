"""The winner's melds and who pays for them, and the words of a hint."""

from itertools import combinations

from referee.explanations import ScoreLine, ScoreSheet, payments
from referee.game import Move, State
from referee.games.rummy._cards import names
from referee.games.rummy._melds import mask_of, meld_masks
from referee.games.rummy._rules import RummyState
from referee.narration import mark_seat, mark_term, phrase


def score_sheet(state: RummyState) -> ScoreSheet:
    if state.winner is None:
        return ScoreSheet(f"Nobody had two melds by the end of round {state.rounds}.", [], [])
    view = state.view(state.winner)
    hand, (threes, fours) = sorted(view.hand), meld_masks(view.ace_high, view.wrap)
    three = next(
        cards
        for cards in combinations(hand, 3)
        if mask_of(cards) in threes and mask_of(hand) ^ mask_of(cards) in fours
    )
    four = [card for card in hand if card not in three]
    lines = [
        ScoreLine(phrase("A {} of three: {}", mark_term("meld"), names(three))),
        ScoreLine(phrase("A meld of four: {}", names(four))),
        *payments(state.payoffs()),
    ]
    summary = phrase(
        "{} had two melds in round {}, and wins a point from each other player.",
        mark_seat(state.winner),
        state.rounds,
    )
    return ScoreSheet(summary, lines, [state.winner])


def describe_hint(state: State, move: Move) -> str:
    return state.describe_to_others(move)
