"""Scores each legal move from the strategy functions and a card counter, and makes the best."""

from referee.game import Move
from referee.games.tarot import View, largest_handful
from referee.games.tarot._card_play import card_choice
from referee.games.tarot._judgement import (
    Choice,
    bid_features,
    bid_worth,
    call_choice,
    discard_choice,
    weigh,
)
from referee.games.tarot._weights import WEIGHTS


def bid(view: View) -> str:
    weights = WEIGHTS[f"bid among {view.players}"]
    return max(view.legal, key=lambda b: bid_worth(b, weigh(bid_features(view, b), weights)))


def call(view: View) -> Move:
    return best(call_choice(view))


def discard(view: View) -> Move:
    return best(discard_choice(view))


def handful(view: View) -> Move:
    """Its bonus goes to the side that wins, which is more often the attack."""
    return largest_handful(view) if view.you in (view.taker, view.partner) else None


def play(view: View) -> Move:
    return view.legal[0] if len(view.legal) == 1 else best(card_choice(view))


def best(choice: Choice) -> Move:
    scores = [weigh(features, WEIGHTS[choice.situation]) for features in choice.features]
    return choice.moves[scores.index(max(scores))]
