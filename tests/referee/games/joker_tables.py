"""Positions and steps for the tests of joker rummy."""

from referee.games.joker import Event
from referee.games.joker._rules import GAME


def position(hand, table=(), *, opened=True, seats=2, pile="C13"):
    """Seat 1 has drawn, and holds `hand`."""
    state = GAME.start("7", seats, {})
    state.hands[1][:] = hand.split()
    state.table = tuple(tuple(cards.split()) for cards in table)
    state.pile = pile.split()
    state.opened = tuple(opened and seat == 1 for seat in range(seats))
    state.history = (Event(1, "stock"),)
    state.seat, state.asked = 1, "turn"
    return state


def meld(cards):
    return ["meld", cards.split()]


def add(number, card):
    return ["add", number, card]


def swap(number, card):
    return ["swap", number, card]
