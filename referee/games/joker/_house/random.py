"""Makes any legal move: at each point of a turn, stopping is as likely as each step."""

import random

from referee.games.joker import Step, View, after, legal_steps


def start(view: View) -> list[str]:
    return random.sample(view.hand, 2)


def draw(view: View) -> str:
    return random.choice(["stock", "pile"])


def turn(view: View) -> tuple[list[Step], str]:
    steps = []
    while step := random.choice([None, *legal_steps(view)]):
        steps.append(step)
        view = after(view, step)
    return steps, random.choice(view.hand)
