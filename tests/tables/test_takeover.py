"""Every house bot can take over a seat at every question, whatever its last player did."""

from contextlib import closing
from random import Random

import pytest

from referee.bots.program import house_program
from referee.bots.trusted import TrustedPlayer
from referee.folders import house_bots
from referee.games import NAMES, get_game
from referee.player import Sitting

MOVES_AFTERWARDS = 3


def takeovers(game, seats):
    """For each question, its first position and a later one, in games played at random."""
    found = {}
    for seed in map(str, range(12)):
        state, rng = game.start(seed, seats, game.read_options({})), Random(seed)
        for made in range(40):
            if state.asked is None:
                break
            found.setdefault((state.asked, made // 20), state.copy())
            # The first move listed is a pass, without which bids climb past taking the dog.
            legal = state.legal()
            state.apply(legal[0] if rng.random() < 0.5 else rng.choice(legal[:3]))
    return found.values()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "bot"), [(name, bot) for name in NAMES for bot in house_bots(get_game(name))]
)
def test_a_house_bot_takes_over_at_every_question(name, bot):
    game, asked = get_game(name), set()
    for state in takeovers(game, game.seats_for(game.bot_counts[-1])):
        asked.add(state.asked)
        sitting, rng, made = Sitting(0, 0, state.seat, "x"), Random(1), 0
        with closing(TrustedPlayer(game, house_program(game, bot))) as player:
            player.start(sitting)
            player.begin_game(sitting, state)
            while state.asked and made < MOVES_AFTERWARDS:
                is_own = state.seat == sitting.seat
                state.apply(player.move(state) if is_own else state.quick_move(rng))
                made += is_own
    assert asked == {callback.name for callback in game.callbacks if not callback.observes}
