"""Makes any legal move. It mostly passes, or nearly every deal would be a garde contre."""

import random

from referee.games.tarot import View, largest_handful, make_discard

BID_ODDS = {"pass": 40, "prise": 8, "garde": 4, "garde_sans": 2, "garde_contre": 1}
SLAM_CHANCE = 0.01


def bid(view: View) -> str:
    return random.choices(view.legal, [BID_ODDS[choice] for choice in view.legal])[0]


def call(view: View) -> str:
    return random.choice(view.legal)


def discard(view: View) -> list[str]:
    return make_discard(view, random.sample(view.legal, len(view.legal)))


def slam(view: View) -> bool:
    return random.random() < SLAM_CHANCE


def handful(view: View) -> list[str] | None:
    return largest_handful(view) if view.legal and random.getrandbits(1) else None


def play(view: View) -> str:
    return random.choice(view.legal)
