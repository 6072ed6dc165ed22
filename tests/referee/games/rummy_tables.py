"""Built positions for the rummy tests."""

from referee.games.rummy import card_name
from referee.games.rummy._rules import RummyState

BY_NAME = {card_name(card): card for card in range(52)}


def cards(text):
    return [BY_NAME[name] for name in text.split()]


def table(*hands, exposed="K♠", stock=""):
    """Seats hold `hands`, and `stock` names the top of the stock, the first drawn first."""
    state = RummyState("built", len(hands), {})
    state.hands, state.pile = [cards(hand) for hand in hands], cards(exposed)
    placed = cards(" ".join([*hands, exposed, stock]))
    assert len(set(placed)) == len(placed)
    state.stock = [card for card in range(52) if card not in placed] + cards(stock)[::-1]
    return state
