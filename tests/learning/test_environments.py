import gc
import subprocess
import sys
from random import Random

import numpy as np
import psutil
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

import cardhall
from referee.games import NAMES, get_game
from referee.learning import action_mask, encode, to_action, to_move
from referee.search import sample
from tests.playing import play


def first_action(view):
    return to_move(view, action_mask(view).argmax())


def finish(env, policy=lambda mask: mask.argmax()):
    """Plays the game of a Gymnasium environment to its end, and gives the rewards."""
    rewards, is_over = [], False
    while not is_over:
        _, reward, is_over, _, _ = env.step(policy(env.action_masks()))
        rewards.append(reward)
    return rewards


@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably")
@pytest.mark.parametrize("name", NAMES)
def test_pettingzoos_own_tests(name):
    api_test(cardhall.env(name), num_cycles=150)
    seed_test(lambda: cardhall.env(name), num_cycles=20)
    render_test(lambda render_mode: cardhall.env(name, render_mode=render_mode))


@pytest.mark.filterwarnings("ignore:an action outside the mask")
@pytest.mark.parametrize("name", NAMES)
def test_gymnasiums_own_tests(name):
    with cardhall.gym_env(name) as env:
        check_env(env)


@pytest.mark.parametrize("name", ["rummy", "dice", "tarot"])
def test_a_seed_gives_the_deals_and_payoffs_of_that_match(name):
    record = play(name, ["greedy"] * get_game(name).ladder_bots, seed="5", deals=3)
    env = cardhall.env(name)
    for game in [game for game in record.results.games if game.rotation == 0]:
        env.reset(seed=None if game.deal else 5)
        for move in game.moves:
            env.step(to_action(env.view(env.agent_selection), move))
        rewards = {}
        for agent in env.agent_iter():
            _, rewards[agent], is_over, _, _ = env.last()
            assert is_over
            env.step(None)
        assert [rewards[agent] for agent in env.possible_agents] == game.payoffs


@pytest.mark.parametrize("name", NAMES)
def test_an_observation_is_the_encoded_view_and_ignores_hidden_cards(name):
    env, rng = cardhall.env(name), Random(1)
    env.reset(seed=3)
    for _ in range(12):
        for agent in env.agents:
            view, seen = env.view(agent), env.observe(agent)
            elsewhere = sample(view, rng).view(view.you)
            assert np.array_equal(seen["observation"], encode(elsewhere))
            assert np.array_equal(seen["action_mask"], action_mask(elsewhere))
        env.step(rng.choice(env.last()[0]["action_mask"].nonzero()[0]))


def test_an_illegal_action_changes_nothing():
    env = cardhall.env("rummy")
    with pytest.raises(cardhall.InputError, match=r"call reset\(\)"):
        env.step(52)
    env.reset(seed=1)
    before = env.view("player_0")
    with pytest.raises(cardhall.InputError, match="action 0 is not legal"):
        env.step(0)
    assert env.view("player_0") == before


def test_a_seat_against_a_sandboxed_bot_is_that_seats_game_of_a_match():
    record = play("rummy", ["greedy", "random"], seed="5", deals=2)
    with cardhall.gym_env("rummy", ["house:random"], seat=0) as env:
        for game in record.results.games[:2]:
            env.reset(seed=None if game.deal else 5)
            own = iter(move for number, move in enumerate(game.moves) if number % 4 < 2)
            rewards = finish(env, lambda _, own=own: to_action(env.view(), next(own)))
            assert rewards == [0] * (len(rewards) - 1) + game.payoffs[:1]


def test_opponents_sit_in_order_after_a_seat_that_varies():
    asked = set()

    def opponent(number):
        return lambda view: asked.add((number, view.you)) or first_action(view)

    env, seats = cardhall.gym_env("tarot", [opponent(1), opponent(2)]), set()
    for seed in range(12):
        asked.clear()
        seats.add(seat := env.reset(seed=seed)[1]["seat"])
        finish(env)
        assert asked == {(1, (seat + 1) % 3), (2, (seat + 2) % 3)}
    assert seats == {0, 1, 2}


def test_a_masked_action_is_replaced_and_one_outside_the_space_is_refused():
    env = cardhall.gym_env("rummy", ["house:greedy"], seat=0, trusted=True)
    env.reset(seed=1)
    with pytest.raises(cardhall.InputError, match="action 54 is not legal"):
        env.step(54)
    with pytest.warns(UserWarning, match="outside the mask"):
        assert env.step(0)[4]["replaced"]
    assert env.view().asked == "phase1"


def test_a_seats_render_hides_the_other_hand():
    env = cardhall.gym_env(
        "rummy", [lambda view: view.hand[0] if view.choice else 1], seat=1, render_mode="ansi"
    )
    env.reset(seed=1)
    lines = env.render().splitlines()
    assert lines[0] == "seat 0 draws from the stock"
    assert "  seat 0: 7 cards" in lines
    assert f"  seat 1: {' '.join(map(get_game('rummy').card_name, env.view().hand))}" in lines


def test_an_opponents_foul_is_named_and_the_environment_goes_on(tmp_path):
    bot = tmp_path / "fragile.py"
    bot.write_text(
        "def act(view):\n    return view.hand[0] if view.choice else 1 // (2 - view.round)\n"
    )
    with cardhall.gym_env("rummy", [bot]) as env:
        for _ in range(2):
            env.reset(seed=1)
            with pytest.raises(cardhall.InputError, match=r"fragile.py fouled: crash: .*line 2"):
                finish(env)
            with pytest.raises(cardhall.InputError, match=r"call reset\(\)"):
                env.step(52)


def test_closing_or_dropping_an_environment_ends_its_bots():
    def bots():
        return {bot for server in psutil.Process().children() for bot in server.children()}

    env = cardhall.gym_env("rummy")
    env.reset(seed=1)
    assert (running := bots())
    env.close()
    assert not running <= bots()
    env.reset(seed=1)
    running = bots()
    del env
    gc.collect()
    assert not running <= bots()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: cardhall.env("tarrot"), "did you mean tarot"),
        (lambda: cardhall.env("tarot", seats=2), "tarot has 3 to 5 seats, not 2"),
        (lambda: cardhall.env("dice", seats=2), "dice has one seat"),
        (lambda: cardhall.env("dice", options={"ranks": 2}), "from 3 to 99"),
        (lambda: cardhall.env("dice", render_mode="rgb_array"), "render_mode is 'ansi'"),
        (lambda: cardhall.env("dice").render(), "with render_mode="),
        (lambda: cardhall.gym_env("tarot", ["house:greedy"]), "takes 2 to 4 opponents, not 1"),
        (lambda: cardhall.gym_env("rummy", "house:greedy"), "opponents is a list"),
        (lambda: cardhall.gym_env("rummy", [3]), "an opponent is a path"),
        (lambda: cardhall.gym_env("rummy", ["missing.py"]), "missing.py"),
        (lambda: cardhall.gym_env("rummy", seat=2), "seat is from 0 to 1"),
    ],
)
def test_bad_arguments_name_their_cause(make, cause):
    with pytest.raises(cardhall.InputError, match=cause):
        make()


@pytest.mark.parametrize("name", ["env", "gym_env"])
def test_without_the_extra_the_error_says_what_to_install(name):
    code = f"import sys, cardhall; sys.modules['gymnasium'] = None; cardhall.{name}('rummy')"
    failed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install '.[learn]'" in failed.stderr.splitlines()[-1]
