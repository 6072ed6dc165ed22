"""The simulator's speed on one core, beside OpenSpiel's hearts stepped at random from Python.

python -m bench.search [--rounds 5]
"""

import argparse
import time
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count
from random import Random
from typing import TypeVar

from bench import peers
from bench.measuring import alternate, report, report_ratio
from referee.game import State, View
from referee.games import NAMES, get_game
from referee.search import sample

T = TypeVar("T")
_DEALS = 200
_SECONDS = 0.5
_RNG, _SEEDS = Random(1), count()


def fresh(name: str) -> State:
    game = get_game(name)
    seats = 1 if game.solitaire else game.ladder_bots
    return game.start(str(next(_SEEDS)), seats, game.read_options({}))


def contract() -> State:
    """A tarot deal just before its first card. Nobody shows a handful."""
    state = fresh("tarot")
    while state.asked != "play":
        takes = state.asked == "bid" and state.seat == 1
        state.apply("garde" if takes else state.legal()[0])
    return state


def per_second(work: Callable[[T], object], items: Iterable[T]) -> float:
    items = list(items)
    started = time.process_time()
    for item in items:
        work(item)
    return len(items) / (time.process_time() - started)


def step_through(state: State) -> None:
    while state.asked:
        state.apply(_RNG.choice(state.legal()))


def views_of_one_seat() -> list[View]:
    """Each view in which a defender must play a card, over some deals."""
    views = []
    for _ in range(10):
        state = contract()
        while state.asked:
            if (state.seat, state.asked) == (0, "play"):
                views.append(state.view(0))
            state.apply(_RNG.choice(state.legal()))
    return views


def play_outs(name: str) -> float:
    """Whole games from the deal, which is not timed."""
    spent, games = 0.0, 0
    while spent < _SECONDS:
        spent += 10 / per_second(lambda state: state.play_out(_RNG), map(fresh, [name] * 10))
        games += 10
    return games / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    peers.install()
    deals = [contract() for _ in range(_DEALS)] * 5
    cards = 72

    def samples(each: int) -> float:
        views = [view for view in views_of_one_seat() for _ in range(each)]
        return per_second(lambda view: sample(view, _RNG), views)

    # Each game is copied and then dropped, as in a search, and the copy is timed too.
    rates = alternate(
        {
            "peer": partial(peers.peer_rate, "hearts"),
            "play_out": lambda: cards * per_second(lambda s: s.copy().play_out(_RNG), deals),
            "steps": lambda: cards * per_second(lambda s: step_through(s.copy()), deals),
            "copy": lambda: per_second(lambda state: state.copy(), deals * 10),
            "sample": partial(samples, 50),
            "first sample": partial(samples, 1),
        },
        rounds,
    )
    whole = [rate / cards for rate in rates["play_out"]]
    report("OpenSpiel's hearts, moves a second", rates["peer"])
    report("Tarot, play_out, cards a second", rates["play_out"])
    report("Tarot, legal and apply, cards a second", rates["steps"])
    report_ratio("play_out over OpenSpiel", rates["play_out"], rates["peer"])
    report_ratio("legal and apply over OpenSpiel", rates["steps"], rates["peer"])
    report_ratio("A copy, in moves of play_out", rates["play_out"], rates["copy"])
    report_ratio("A sample, 50 to a view, in play-outs", whole, rates["sample"])
    report_ratio("The first sample of a view, in play-outs", whole, rates["first sample"])
    for name, values in alternate({n: partial(play_outs, n) for n in NAMES}, rounds).items():
        report(f"Play-outs a second from the deal, {name}", values)


if __name__ == "__main__":
    main()
