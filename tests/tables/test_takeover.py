"""Every house bot can take over a seat at every question, whatever its last player did."""

from contextlib import closing
from functools import cache
from random import Random

import pytest

from referee.bots.program import house_program
from referee.bots.trusted import TrustedPlayer
from referee.folders import house_bots
from referee.games import NAMES, get_game
from referee.player import Sitting

MOVES_AFTERWARDS = 3


def dealt(game, seed):
    return game.start(seed, game.seats_for(game.bot_counts[-1]), game.read_options({}))


@cache
def takeovers(name):
    """The seed and the moves before each question: its first time, and its last in a long game."""
    game, first, last = get_game(name), {}, {}
    for seed in map(str, range(12)):
        state, rng, moves = dealt(game, seed), Random(seed), []
        while state.asked and len(moves) < 400:
            first.setdefault(state.asked, (seed, moves[:]))
            if len(moves) >= len(last.get(state.asked, ("", []))[1]):
                last[state.asked] = (seed, moves[:])
            # Bids at random climb past those that take the dog, so the first moves are modest.
            move = rng.choice(state.legal()[:2]) if len(moves) < 5 else state.quick_move(rng)
            moves.append(state.apply(move))
        if first.keys() == questions(game):
            break
    return [*first.values(), *last.values()]


def questions(game):
    return {callback.name for callback in game.callbacks if not callback.observes}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "bot"), [(name, bot) for name in NAMES for bot in house_bots(get_game(name))]
)
def test_a_house_bot_takes_over_at_every_question(name, bot):
    """As at a table, the bot is shown the deal, and then nothing until it is asked."""
    game, asked = get_game(name), set()
    for seed, moves in takeovers(name):
        state, rng, made = dealt(game, seed), Random(1), 0
        opening = state.copy()
        for move in moves:
            state.apply(move)
        asked.add(state.asked)
        sitting = Sitting(0, 0, state.seat, seed, moves)
        with closing(TrustedPlayer(game, house_program(game, bot))) as player:
            player.start(sitting)
            player.begin_game(sitting, opening)
            while state.asked and made < MOVES_AFTERWARDS:
                is_own = state.seat == sitting.seat
                state.apply(player.move(state) if is_own else state.quick_move(rng))
                made += is_own
    assert asked == questions(game)
