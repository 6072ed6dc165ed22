"""Built positions for the dice tests."""

from referee.games.dice._rules import DiceState


def position(asked, hand):
    """Round 1 with this hand, asking for a discard or a meld."""
    states = (DiceState(str(seed), 1, {"ranks": 13}) for seed in range(100))
    state = next(state for state in states if state.asked == asked)
    state.hand = list(hand)
    state.deck = [card for card in state.deck if card not in hand]
    return state
