"""Shows that legal play could have reached a sampled world.

Each function finds a deal from which the game's public moves lead to the sampled cards, and plays
them through the referee's rules. It returns the sampled world and the replayed one.
"""

from collections import Counter
from itertools import chain
from random import Random

from referee.games import get_game
from referee.games.joker._sampling import Sampler
from referee.games.rummy import is_winning
from referee.games.tarot import Play
from referee.games.tarot._declarations import voids_the_deal
from referee.games.tarot._rules import TarotState
from referee.search import sample


def dice(view, moves, match, game_seed):
    world = sample(view, Random(len(moves)))
    state = match.game.start(game_seed, 1, match.options)
    state.deck[: view.deck_size] = world.deck  # The bottom of the deck was never seen.
    for move in moves:
        state.apply(move)
    return world, state


def tarot(view, moves, match, game_seed):
    world = sample(view, Random(len(moves)))
    hands, dog = [hand[:] for hand in world.hands], list(view.dog) or world.dog
    for event in view.history:
        if type(event) is Play:
            hands[event.seat].append(event.card)
    if world.discard:
        hands[view.taker] = [c for c in hands[view.taker] + world.discard if c not in dog]
    assert not any(map(voids_the_deal, hands))
    state = TarotState(hands, dog)
    for move in moves:
        state.apply(world.discard if state.asked == "discard" else move)
    return world, state


def tiles(view, moves, match, game_seed):
    world = sample(view, Random(len(moves)))
    state = get_game("tiles").start("", len(world.racks), match.options)
    own = [world.view(seat).history for seat in range(len(world.racks))]
    turns = [own[turn.who][place] for place, turn in enumerate(view.history)]
    for seat, rack in enumerate(world.racks):
        drawn, placed = (
            Counter(tile for t in turns if t[:2] == (seat, action) for tile in t.tiles)
            for action in ("draw", "play")
        )
        state.racks[seat] = list((Counter(rack) + placed - drawn).elements())
        assert len(state.racks[seat]) == 14
    state.pool = world.pool + [t.tiles[0] for t in reversed(turns) if t.action == "draw"]
    for move in moves:
        state.apply(move)
    return world, state


def rummy(view, moves, match, game_seed):
    """Takes each move back. An unseen draw is any card that the seat was not seen to take."""
    world = sample(view, Random(len(moves)))
    state, known, steps = match.game.start(game_seed, view.players, match.options), set(), []
    shuffled = len(state.stock)
    for move in moves:
        seat, asked = state.seat, state.asked
        state.apply(move)
        if asked == "phase1":
            steps.append((seat, "return", move))
            known.discard(move)
        elif move == 1 and shuffled:
            steps.append((seat, "draw", frozenset(known)))
            shuffled -= 1
        else:
            steps.append((seat, "take", state.hands[seat][-1]))
            known.add(state.hands[seat][-1])
    hands, stock = [hand[:] for hand in world.hands], world.stock[:shuffled]
    for seat, kind, detail in reversed(steps):
        hand = hands[seat]
        if kind == "return":
            hand.append(detail)
        elif kind == "take":
            hand.remove(detail)
        else:
            unseen = [card for card in hand if card not in detail]
            stock.append(min(unseen, key=lambda card: is_winning(set(hand) - {card})))
            hand.remove(stock[-1])
    state = match.game.start(game_seed, view.players, match.options)
    state.hands, state.stock = hands, stock
    for move in moves:
        state.apply(move)
    return world, state


def joker(view, moves, match, game_seed):
    seats, sampler = len(view.hand_sizes), Sampler(view)
    world = sample(view, Random(0))
    world.hands, world.stock = sampler.sample(Random(len(moves)))
    draws, last_stock = sampler.sample_draws(Random(len(moves)))
    draws = [[[card for card, _ in cards] for cards in stocks] for stocks in draws]
    state = match.game.start(game_seed, seats, match.options)
    first_stock = sorted(chain(state.stock, *state.hands))
    state.hands = [[draws[s][0].pop(0) for _ in hand] for s, hand in enumerate(state.hands)]
    stocks = [[]]
    for event in view.history:
        if event.action == "stock":
            stocks[-1].insert(0, draws[event.who][len(stocks) - 1].pop(0))
        elif event.action == "shuffle":
            stocks.append([])
    stocks[-1][:0] = last_stock
    state.stock = stocks.pop(0)
    assert sorted(chain(state.stock, *state.hands)) == first_stock
    for move in moves:
        state.apply(move)
        if state.history[-1].action == "shuffle":
            assert sorted(stocks[0]) == sorted(state.stock)
            state.stock = stocks.pop(0)
    return world, state
