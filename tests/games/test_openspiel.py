"""OpenSpiel's games in Cardhall, and the example of hearts against OpenSpiel's."""

import math
import os
import statistics
from importlib import import_module
from random import Random

import pytest

from referee.checks import check_game
from referee.errors import InputError
from referee.games import get_game
from referee.match import Match
from tests.games.plugins import HEARTS, offer
from tests.playing import sandboxed
from tests.referee.sizes import short_and_long, slow_unless
from worker.seats.matches import play_sandboxed

pyspiel = import_module("pyspiel") if os.environ.get("CI") else pytest.importorskip("pyspiel")

CARD_GAMES = """kuhn_poker leduc_poker hearts gin_rummy oh_hell euchre skat spades crazy_eights
dou_dizhu cribbage bridge go_fish universal_poker""".split()  # noqa: SIM905


@pytest.fixture
def spiel(monkeypatch):
    def named(name):
        monkeypatch.setenv("CARDHALL_GAMES", f"openspiel.{name}")
        return get_game(f"openspiel.{name}")

    return named


@pytest.mark.slow
@pytest.mark.parametrize("name", [slow_unless("leduc" in name, name) for name in CARD_GAMES])
def test_each_card_game_passes_the_checks(name, spiel):
    game = spiel(name)
    assert check_game(game, moves=30)
    assert game.partnerships == (name in ("euchre", "spades", "bridge", "cribbage"))


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("goofspiel", "at the same time"),
        ("negotiation", "its own random numbers"),
        ("misere", "needs parameters"),
        ("tiny_hanabi", "cannot be ranked"),
        ("heart", "did you mean openspiel.hearts"),
    ],
)
def test_a_game_that_cannot_be_supported_is_refused_with_the_reason(name, reason, spiel):
    with pytest.raises(InputError, match=reason):
        spiel(name)


# Kuhn's equilibrium with alpha = 0: the chance of betting, by card and the betting so far.
EQUILIBRIUM = """
import random, sys
from referee.search import legal_moves, sample

BETS = {"1pb": 1 / 3, "2pb": 1, "0p": 1 / 3, "2p": 1, "1b": 1 / 3, "2b": 1}

def act(view):
    assert view.names == ("Pass", "Bet") and legal_moves(view) == [0, 1]
    assert len(view.info["numbers"]) == 11 and "pyspiel" not in sys.modules
    try:
        sample(view, random)
    except ValueError:
        return int(random.random() < BETS.get(view.info["text"], 0))
"""


@pytest.mark.slow
@short_and_long("deals", 200, 10_000)
def test_equilibrium_bots_give_the_first_seat_the_value_of_kuhn_poker(deals, spiel, fork_servers):
    game = spiel("kuhn_poker")
    players = [sandboxed(fork_servers, EQUILIBRIUM, game.name) for _ in range(2)]
    results = play_sandboxed(Match(game, 2, "kuhn", deals), players)
    assert results.fouls == []
    # The same bot on the same seed plays both rotations alike, so a deal counts once.
    payoffs = [played.payoffs[0] for played in results.games if played.rotation == 0]
    mean, margin = statistics.mean(payoffs), 1.96 * statistics.stdev(payoffs) / math.sqrt(deals)
    print(f"{mean:.4f} ± {margin:.4f}")
    assert abs(mean + 1 / 18) < margin


def action_of(card):
    return 4 * (int(card[1:]) - 2) + "CDHS".index(card[0])


@pytest.mark.slow
@short_and_long("deals", 300, 2000)
def test_the_example_of_hearts_agrees_with_openspiel(deals, monkeypatch, tmp_path):
    game, peer = offer(monkeypatch, tmp_path, HEARTS, "hearts"), pyspiel.load_game("hearts")
    moons = 0
    for deal in range(deals):
        ours, theirs, rng = game.start(str(deal), 4, {}), peer.new_initial_state(), Random(deal)
        theirs.apply_action(ours.rules.offset)
        for cards in zip(*(ours.view(seat).hand for seat in range(4)), strict=True):
            for card in cards:
                theirs.apply_action(action_of(card))
        while ours.asked:
            assert ours.seat == theirs.current_player()
            legal = ours.legal()
            assert sorted(map(action_of, legal)) == sorted(theirs.legal_actions())
            # One seat plays high and the others low in half the deals, so that some shoot the moon.
            pick = max if (ours.seat == 0) == (ours.asked == "play") else min
            move = rng.choice(legal) if deal % 2 else pick(legal, key=action_of)
            theirs.apply_action(action_of(ours.apply(move)))
        assert [26 + payoff for payoff in ours.payoffs()] == theirs.returns()
        moons += sum(ours.payoffs()) == -78
    assert moons
