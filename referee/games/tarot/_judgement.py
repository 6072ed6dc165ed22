"""The expert's features of a bid, a call or a discard: named numbers, to be weighted."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple, TypeAlias

from referee.games.tarot import strategy
from referee.games.tarot._cards import HALF_POINTS, JACK, KING, RANK, SUITS, TRUMPS, of_suit
from referee.games.tarot._declarations import DOG_SIZE, PASS, make_discard
from referee.games.tarot._scoring import CONTRACT_POINTS, MULTIPLIER
from referee.games.tarot._view import View

Features: TypeAlias = dict[str, float]
Weights: TypeAlias = Mapping[str, Mapping[str, float]]
"""For each situation, the weight of each feature."""

_MARGIN_SPREAD = 11
"""About how far, in points, a deal's margin strays from the forecast."""
_CAUTION = 3
"""Makes a higher multiplier need a safer hand, and not merely one that wins on average."""


class Choice(NamedTuple):
    situation: str
    moves: list[str] | list[list[str]]
    features: list[Features]


def weigh(features: Features, weights: Mapping[str, float]) -> float:
    return sum([weights.get(name, 0.0) * value for name, value in features.items() if value])


def bid_features(view: View, bid: str) -> Features:
    """Weighted, these forecast the margin if the bid wins the auction."""
    hand, levels = view.hand, strategy.bid(view, bid)
    trumps = [RANK[card] for card in of_suit(hand, TRUMPS)]
    ranks = [RANK[card] for card in hand if card[0] in SUITS]
    lengths = [len(of_suit(hand, suit)) for suit in SUITS]
    return {
        "take": levels.take,
        "straightkeep": levels.straightkeep,
        "doublekeep": levels.doublekeep,
        "rival_bid": sum(levels) - 1 - strategy.outbid(view, bid).outbid,
        "trumps": len(trumps),
        "trump_height": sum((rank / 21) ** 2 for rank in trumps),
        "t21": 21 in trumps,
        "excuse": "EX" in hand,
        "petit": 1 in trumps,
        "petit_guards": (1 in trumps) * len(trumps),
        "kings": ranks.count(KING),
        "queens": ranks.count(KING - 1),
        "knights": ranks.count(JACK + 1),
        "jacks": ranks.count(JACK),
        "longest": max(lengths),
        "shortest": min(lengths),
    }


def bid_worth(bid: str, margin: float) -> float:
    """The unit score to expect from a bid, given its forecast margin, less a charge for risk."""
    if bid == PASS:
        return 0.0
    multiplier = MULTIPLIER[bid]
    made_less_failed = math.erf(margin / (_MARGIN_SPREAD * math.sqrt(2)))
    expected = margin + CONTRACT_POINTS * made_less_failed
    return multiplier * (expected - _CAUTION * (multiplier - 1))


def call_choice(view: View) -> Choice:
    features = [
        {
            **strategy.call_by_length(view, card)._asdict(),
            **strategy.call_myself(view, card)._asdict(),
            **strategy.call_marriage(view, card)._asdict(),
        }
        for card in view.legal
    ]
    return Choice("call", list(view.legal), features)


def discard_choice(view: View) -> Choice:
    discards = [list(cards) for cards in dict.fromkeys(_discards(view))]
    discards = discards or [make_discard(view, ())]
    return Choice("discard", discards, [_discard_features(view, cards) for cards in discards])


def _discards(view: View) -> Iterator[tuple[str, ...]]:
    """Each way to share the discard among the suits, from their tops and from their bottoms."""
    size = DOG_SIZE[view.players]
    suits = [of_suit(view.legal, suit) for suit in SUITS]
    for counts in product(*(range(min(len(cards), size) + 1) for cards in suits)):
        if sum(counts) == size:
            shares = list(zip(suits, counts, strict=True))
            yield tuple(card for cards, n in shares for card in cards[len(cards) - n :])
            yield tuple(card for cards, n in shares for card in cards[:n])


def _discard_features(view: View, cards: list[str]) -> Features:
    kept = [card for card in view.hand if card not in cards]
    letters = [card[0] for card in kept]
    kingless = [letters.count(suit) for suit in SUITS if f"{suit}{KING}" not in kept]
    with_king = [letters.count(suit) for suit in SUITS if f"{suit}{KING}" in kept]
    return {
        **strategy.discard_save(view, cards)._asdict(),
        **strategy.discard_junk(view, cards)._asdict(),
        **strategy.discard_by_length(view, cards)._asdict(),
        "half_points": sum(HALF_POINTS[card] for card in cards) / 4,
        "voids": kingless.count(0),
        "singletons": kingless.count(1),
        "bare_kings": with_king.count(1),
        "called_void": view.called is not None and view.called[0] not in letters,
    }
