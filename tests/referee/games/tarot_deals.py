"""Built and random deals of French Tarot."""

import copy
import random

import pytest

from referee.errors import IllegalMoveError
from referee.games.tarot import DECK, largest_handful, make_discard, parse
from referee.games.tarot._declarations import DOG_SIZE, deal
from referee.games.tarot._rules import TarotState


def run(suit, low, high):
    return " ".join(f"{suit}{rank}" for rank in range(low, high + 1)) + " "


def built(*hands, dog="", players=4):
    """The named cards lie where they are put; the rest are dealt round, and last to the dog."""
    hands, dog = [parse(hand) for hand in (*hands, *[""] * (players - len(hands)))], parse(dog)
    rest = [card for card in DECK if not any(card in cards for cards in (*hands, dog))]
    size = (len(DECK) - DOG_SIZE[players]) // players
    for _ in range(size):
        for hand in hands:
            if len(hand) < size:
                hand.append(rest.pop())
    assert sorted(sum(hands, dog + rest)) == sorted(DECK)
    assert {len(hand) for hand in hands} == {size}
    return TarotState(hands, dog + rest)


def taken(state, contract, *moves, taker=0):
    """Bids, and then makes `moves`."""
    bids = [contract if seat == taker else "pass" for seat in range(state.players)]
    for move in (*bids, *moves):
        state.apply(move)
    return state


def lay(state, cards):
    """Plays cards in turn, with no handful."""
    for card in parse(cards):
        if state.asked == "handful":
            state.apply(None)
        state.apply(card)
    return state


def finish(state, keep=""):
    """Each seat plays its highest card, but holds back those in `keep`, the last named longest."""
    order = [card for card in reversed(DECK) if card not in parse(keep)] + parse(keep)
    while state.asked:
        legal = state.view(state.seat).legal
        state.apply(min(legal, key=order.index) if state.asked == "play" else None)
    return state.score


def refusal(state, move):
    """The reason that a move is refused, which must leave the game as it was."""
    before = copy.deepcopy(state.__getstate__())
    with pytest.raises(IllegalMoveError) as error:
        state.apply(move)
    assert state.__getstate__() == before
    return str(error.value)


def random_move(view, chance):
    if view.asked == "bid":
        return chance.choices(view.legal, [20, 8, 2, 1, 1][: len(view.legal)])[0]
    if view.asked == "discard":
        return make_discard(view, chance.sample(view.legal, len(view.legal)))
    if view.asked == "slam":
        return chance.random() < 0.1
    if view.asked == "handful":
        return largest_handful(view)
    return chance.choice(view.legal)


def random_positions(players, seed):
    """One state at each of its positions, the final one too."""
    state, chance = TarotState(*deal(f"test {seed}", players)), random.Random(seed)
    while state.asked:
        yield state
        state.apply(random_move(state.view(state.seat), chance))
    yield state
