"""Runs in the peers' environment: plays one peer for two seconds, and prints its rate."""

import itertools
import random
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from bench import trivial_bot
from referee.games import get_game

_SECONDS = 2


def rlcard() -> Callable[[], int]:
    """Gin rummy with the package's own random agents, on its faster training path."""
    table = import_module("rlcard").make("gin-rummy", config={"seed": 1})
    agent = import_module("rlcard.agents.random_agent").RandomAgent(table.num_actions)
    table.set_agents([agent, agent])

    def play() -> int:
        trajectories, _ = table.run(is_training=True)
        return sum(len(steps) // 2 for steps in trajectories)

    return play


def random_episodes(env: Any) -> Callable[[], int]:
    """PettingZoo's usual loop, which bench.learning runs on Cardhall's environments too."""
    chance = random.Random(1)
    env.reset(seed=1)

    def play() -> int:
        steps = 0
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(chance.choice(seen["action_mask"].nonzero()[0].tolist()))
                steps += 1
        env.reset()
        return steps

    return play


def pettingzoo() -> Callable[[], int]:
    """Gin rummy without the wrappers that check each call, which is its quicker form."""
    return random_episodes(import_module("pettingzoo.classic.rlcard_envs.gin_rummy").raw_env())


def rlcard_steps() -> Callable[[], int]:
    """Gin rummy, stepped directly. Each step gives an observation and the legal actions."""
    table, chance = import_module("rlcard").make("gin-rummy", config={"seed": 1}), random.Random(1)

    def play() -> int:
        (seen, _), steps = table.reset(), 0
        while not table.is_over():
            seen, _ = table.step(chance.choice(list(seen["legal_actions"])))
            steps += 1
        return steps

    return play


def openspiel() -> Callable[[], int]:
    """Gin rummy with random moves. No observation is built, and dealing is no decision."""
    game, chance = import_module("pyspiel").load_game("gin_rummy"), random.Random(1)

    def play() -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            decisions += not state.is_chance_node()
            state.apply_action(chance.choice(state.legal_actions()))
        return decisions

    return play


def hearts() -> Callable[[], int]:
    """OpenSpiel's hearts with random moves. Every step counts, the 52 of the deal too."""
    game, chance = import_module("pyspiel").load_game("hearts"), random.Random(1)

    def play() -> int:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(chance.choice(state.legal_actions()))
        return int(state.move_number())

    return play


def kaggle() -> Callable[[], int]:
    """Our rummy rules as one of its environments, with the same trivial bots."""
    package, seeds = import_module("kaggle_environments"), itertools.count()
    rules: Any = None
    decisions = 0

    def interpreter(seats: Any, environment: Any) -> Any:
        nonlocal rules
        if environment.done:
            rules = get_game("rummy").start(str(next(seeds)), 2, {})
        else:
            rules.apply(seats[rules.seat].action)
        for number, seat in enumerate(seats):
            seat.status = "INACTIVE" if rules.asked else "DONE"
            seat.reward = 0 if rules.asked else rules.payoffs()[number]
        if rules.asked:
            seats[rules.seat].status = "ACTIVE"
            seats[rules.seat].observation.call = [rules.asked, *rules.arguments()]
        return seats

    def agent(observation: Any, configuration: Any) -> Any:
        nonlocal decisions
        decisions += 1
        return getattr(trivial_bot, observation.call[0])(*observation.call[1:])

    specification = {
        "name": "rummy",
        "agents": [2],
        "configuration": {"episodeSteps": 1000},
        "observation": {"call": {"type": "array", "default": []}},
        "action": {"type": "integer"},
        "reward": {"type": "integer", "default": 0},
    }
    parts = {"specification": specification, "interpreter": interpreter}
    package.register("rummy", parts | {"renderer": lambda: "", "html_renderer": lambda: ""})
    table = package.make("rummy")

    def play() -> int:
        before = decisions
        table.run([agent, agent])
        assert rules.asked is None, "the game did not reach its end"
        return decisions - before

    return play


if __name__ == "__main__":
    peers = (rlcard, rlcard_steps, pettingzoo, openspiel, hearts, kaggle)
    play_one = {peer.__name__: peer for peer in peers}[sys.argv[1]]()
    started, made = time.process_time(), 0
    while time.process_time() - started < _SECONDS:
        made += play_one()
    print(made / (time.process_time() - started))
