"""Infers an opponent's hand, and the cards that it needs, from what it takes, passes and returns.

The weights are logistic regressions on games between `greedy` and `expert`.
"""

from math import exp, log
from operator import mul

from referee.games.rummy._cards import DECK
from referee.games.rummy._distance import WINS_WITH, distance, wins_within
from referee.games.rummy._melds import HAND_SIZE, MELDS, mask_of
from referee.games.rummy._memory import Seat


def _partners(size: int) -> list[list[tuple[int, ...]]]:
    partners: list[list[tuple[int, ...]]] = [[] for _ in DECK]
    for meld in MELDS:
        if len(meld) == size:
            for place, card in enumerate(meld):
                partners[card].append(meld[:place] + meld[place + 1 :])
    return partners


def _neighbours(card: int) -> tuple[int, int, int]:
    """The cards of the same face, those next to it in a run, and those one further off."""
    same_face = mask_of(DECK[card % 13 :: 13]) ^ 1 << card
    in_runs = mask_of(other for pair in PAIRS[card] for other in pair) & ~same_face
    adjacent = mask_of(card - card % 13 + (card + step) % 13 for step in (-1, 1))
    return same_face, adjacent, in_runs & ~adjacent


PAIRS, TRIPLES = _partners(3), _partners(4)
"""For each card, the cards that make a meld with it."""
_NEIGHBOURS = [_neighbours(card) for card in DECK]

# A row for the cards that the seat holds, returned, passed, last refused, and that are unseen;
# a column for each kind of neighbour.
_HOLDS = (
    1.31, 1.46, 1.25,
    -0.73, -1.15, -0.7,
    -0.4, -0.68, -0.36,
    0.09, 0.08, 0.11,
    0.15, 0.19, 0.23,
)  # fmt: skip
# The same rows, then the rest of `Reading.features`.
_HELPS = (
    0.44, 0.53, 0.53,
    -0.1, -0.3, -0.33,
    -0.31, -0.25, -0.29,
    0.0, -0.13, -0.03,
    0.12, 0.1, 0.09,
    0.18, 0.22, -0.29, -0.51, -2.55, -0.14,
)  # fmt: skip
_WINS = (
    0.15, 0.59, 0.31,
    0.0, 0.06, -0.03,
    -0.11, -0.15, -0.08,
    -0.11, -0.01, 0.13,
    0.08, 0.2, 0.19,
    0.6, 0.25, 0.03, 1.89, -1.96, -5.54,
)  # fmt: skip


def cards_in(mask: int) -> list[int]:
    return [card for card in DECK if mask >> card & 1]


def _logistic(weights: tuple[float, ...], features: list[float]) -> float:
    return 1 / (1 + exp(-sum(map(mul, weights, features))))


class Reading:
    """One opponent at one moment."""

    def __init__(self, seat: Seat, unseen: int, round: int) -> None:
        self._seat, self._round = seat, round
        self._card_sets = (seat.holds, seat.returned, seat.passed, seat.last_refused, unseen)
        known, candidates = cards_in(seat.holds), cards_in(unseen)
        unknown = HAND_SIZE - len(known)
        self._nearest: tuple[int, int] | None = None
        if unknown in (0, len(candidates)):
            known, candidates = known + candidates[:unknown], []
            within = wins_within(known)
            self._nearest = distance(within), within[distance(within)]
        self.holding = [0.0] * len(DECK)
        """The chance that it holds each card."""
        for card in known:
            self.holding[card] = 1.0
        odds = [exp(sum(map(mul, _HOLDS, self._neighbour_counts(card)))) for card in candidates]
        # Three steps bring the chances near enough to adding up to the unknown cards.
        scale = unknown / (sum(odds) or 1)
        for _ in range(3 if candidates else 0):
            scale *= unknown / sum([scale * each / (1 + scale * each) for each in odds])
        for card, each in zip(candidates, odds, strict=True):
            self.holding[card] = scale * each / (1 + scale * each)

    def _neighbour_counts(self, card: int) -> list[int]:
        return [
            (cards & near).bit_count() for cards in self._card_sets for near in _NEIGHBOURS[card]
        ]

    def features(self, card: int) -> list[float]:
        holding = self.holding
        threes = sum([holding[a] * holding[b] for a, b in PAIRS[card]])
        fours = sum([holding[a] * holding[b] * holding[c] for a, b, c in TRIPLES[card]])
        return [
            *self._neighbour_counts(card),
            log(threes + 0.003),
            log(fours + 0.0003),
            min(self._seat.takes, 4),
            log(min(self._round, 20)),
            (self._seat.returned | self._seat.passed) >> card & 1,
            1,
        ]

    def need(self, card: int) -> tuple[float, float]:
        """The chances that the card only brings the opponent nearer, and that it wins."""
        if self._nearest:
            lacking, wins = self._nearest
            helps = bool(wins & WINS_WITH[card])
            return helps and lacking > 1, helps and lacking <= 1
        features = self.features(card)
        return _logistic(_HELPS, features), _logistic(_WINS, features)
