"""Reads the other hands with one small network, and judges each move with another.

Play-outs are too noisy here to tell two discards apart in the time allowed. The networks take
counts, such as the cards that would bring a win nearer, and bench/fit_networks.py fits them to the
master's own games. Once the pile has been turned over, two seats have nothing hidden, and it plans
a win on two cards that come together. An array of 52 holds a number for each card.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from referee.games.rummy import MELDS, View, is_winning
from referee.search import legal_moves

FADING = 0.85
"""What a turn leaves of the evidence of a refused card, and of the worth of a card to come."""
MOVING_ON = 0.05
"""In favour of a known card of the stock, since two seats that keep passing draw the game."""
NEVER = 60
"""More cards than any plan waits for."""
EXPOSED, STOCK = 0, 1
NEITHER, HELD, HELPS, WINS = range(4)
"""What a card is to another seat."""

FEATURES = (
    "one", "two", "three", "more", "outs", "root_outs", "ways", "log_ways", "after_outs",
    "longer_ways", "upgrades", "masked_outs", "shown_outs", "shown", "feeds_win", "feeds",
    "next_win", "blocks", "drawing", "round", "stock", "their_takes", "their_outs", "their_needs",
)  # fmt: skip
CLUES = 44
Judge = Callable[[Any], Any]


def marked(cards: Iterable[int]) -> Any:
    marks = np.zeros(52)
    marks[list(cards)] = 1
    return marks


THREES, FOURS = (np.array([marked(m) for m in MELDS if len(m) == size]) for size in (3, 4))
_FACE, _SUIT = np.arange(52) % 13, np.arange(52) // 13
_APART = np.minimum((_FACE[:, None] - _FACE) % 13, (_FACE - _FACE[:, None]) % 13)
NEIGHBOURS = (FOURS.T @ FOURS > 0) * np.array(
    [(_APART == 0) & (_SUIT[:, None] != _SUIT), _APART == 1, _APART == 2, _APART == 3], float
)
"""Of the same face, and then one, two and three places along a run."""
ONE_CARD = np.eye(52)
PARTNERS = NEIGHBOURS[0] + NEIGHBOURS[1] + 0.7 * NEIGHBOURS[2]


@cache
def winning_hands(ace_high: bool) -> Any:
    """A row for each card, and a column for each hand."""
    threes, fours = ([m for m in MELDS if len(m) == size] for size in (3, 4))
    hands = sorted({tuple(sorted({*a, *b})) for a in threes for b in fours})
    hands = [hand for hand in hands if is_winning(hand, ace_high)]
    table = np.zeros((52, len(hands)), np.int8)
    table[np.array(hands).T, np.arange(len(hands))] = 1
    return table


def act(view: View) -> Any:
    return choose(view, lambda rows: network(rows, JUDGE)[:, 0])[0]


def choose(view: View, judge: Judge) -> tuple[int, Any]:
    """The move and, if the network picked it, what the network was told."""
    drawing = view.asked == "phase0"
    cards: list[Any] = [*view.hand, view.exposed] if drawing else legal_moves(view)
    if (spare := winning_discard(view, cards)) is not None:
        return EXPOSED if drawing else spare, None
    table = Table(view)
    if table.stock:
        return choose_knowing(view, table, cards, judge), None
    rows = table.describe(cards, drawing)
    best = int(judge(rows).argmax())
    if drawing:
        return (STOCK, rows[best]) if best == 7 else (EXPOSED, None)
    return cards[best], rows[best]


def winning_discard(view: View, cards: list[int]) -> int | None:
    for place, card in enumerate(cards):
        if is_winning(cards[:place] + cards[place + 1 :], view.ace_high, view.wrap):
            return card
    return None


def choose_knowing(view: View, table: "Table", cards: list[int], judge: Judge) -> int:
    """Once the pile has been turned over, all can see what each move leaves to the next seat."""

    def worths(cards: list[int], stock: list[int]) -> Any:
        judged = judge(table.describe(cards, False))
        lost = table.next[cards, WINS] + table.next[stock[:1], WINS].sum()
        if view.players > 2:
            return judged - 3 * lost
        return judged - 4 * NEVER * lost - waits(cards, [*stock, *view.pile[:-1]], view.ace_high)

    if view.asked == "phase1":
        return cards[int(worths(cards, table.stock).argmax())]
    drawn = [*view.hand, table.stock[0]]
    if winning_discard(view, drawn) is not None:
        return STOCK
    is_stuck = all(turn.choice == EXPOSED for turn in view.history[-6:])
    drawing = worths(drawn, table.stock[1:]).max() + (NEVER if is_stuck else MOVING_ON)
    return int(drawing > worths(cards, table.stock).max())


def waits(cards: list[int], stock: list[int], ace_high: bool) -> Any:
    """For each discard, about how many cards of a known stock go by before it can hope to win.

    A rival can block one winning card, but not two that come together. On the way to those, passing
    lets us draw any card but the top one, though not two in a row.
    """
    found, reached = np.full(len(cards), NEVER), set(cards)
    for place, pair in enumerate(pairwise(stock)):
        for six in filter(reached.issuperset, completed_by_either(*pair, ace_high)):
            draws = sorted(map(stock.index, six.difference(cards)))
            if all(b - a > 1 for a, b in pairwise([-1, *draws, place + 1])):
                spare = [card not in six for card in cards]
                found[spare] = np.minimum(found[spare], place + len(draws))
        if found.min() < place - 6:
            break
        reached.add(pair[0])
    return found


@cache
def completed_by_either(first: int, second: int, ace_high: bool) -> list[frozenset[int]]:
    """The sets of six cards that win with the first card, and also with the second."""

    def completed(card: int) -> set[tuple[int, ...]]:
        wins = winning_hands(ace_high)
        hands = wins[:, wins[card] == 1].T.nonzero()[1]
        return set(map(tuple, hands[hands != card].reshape(-1, 6).tolist()))

    return list(map(frozenset, completed(first) & completed(second)))


class Seat:
    """What one seat's moves have shown to everyone."""

    def __init__(self) -> None:
        self.known: set[int] = set()
        self.returned, self.passed, self.taken = [-99] * 52, [-99] * 52, [-99] * 52
        """The last round in which it did so with each card."""
        self.takes = self.round = 0


def replay(view: View) -> tuple[list[Seat], list[int]]:
    """The seats, and the stock from its top if that is a pile which was turned over."""
    seats, stock = [Seat() for _ in range(view.players)], list[int]()
    pile, hidden = [view.history[0].exposed] if view.history else [], 51 - 7 * view.players
    for round, who, exposed, choice, returned in view.history:
        seat = seats[who]
        if choice == EXPOSED:
            seat.known.add(pile.pop())
            seat.taken[exposed], seat.takes = round, seat.takes + (returned != exposed)
        else:
            seat.passed[exposed], hidden = round, hidden - 1
            if stock:
                seat.known.add(stock.pop(0))
            if hidden <= 0 and not stock:
                stock, pile = pile, []
        seat.known.discard(returned)
        seat.returned[returned] = seat.round = round
        pile.append(returned)
    if view.choice == STOCK:
        stock = stock[1:] if view.pile else pile
    return seats, stock


def needs(hand: Sequence[int], ace_high: bool) -> Any:
    """What each card is to this hand."""
    wins = winning_hands(ace_high)
    held = wins[list(hand)].sum(axis=0, dtype=np.int8)
    kinds = wins[:, held == held.max()].any(axis=1) * (WINS if held.max() >= 6 else HELPS)
    kinds[list(hand)] = HELD
    return kinds


class Table:
    """Which cards are likely to come, and which the next seat needs."""

    def __init__(self, view: View) -> None:
        self.view, (seats, self.stock) = view, replay(view)
        self.us, *self.others = seats[view.you :] + seats[: view.you]
        known = [card for seat in self.others for card in seat.known]
        self.unseen = 1 - marked([*view.hand, *view.pile, *self.stock, *known])
        readings = list(map(self.read, self.others))
        self.next = readings[0]
        """For each card, the chance that it is NEITHER, HELD, HELPS or WINS to the next seat."""
        held = np.minimum(1, sum(reading[:, HELD] for reading in readings)) * self.unseen
        free = self.unseen * (1 - held - 0.5 * self.next[:, HELPS] - 0.5 * self.next[:, WINS])
        self.chance = 0.15 * held + 0.04 * (1 - self.unseen)
        """Of being offered each card, where 1 is that of a card in a stock of 20."""
        if not self.stock:
            self.chance += np.maximum(0, free) * 20 / max(6, view.stock_size)
        coming, first = [*self.stock, *view.pile], view.stock_size - len(self.stock)
        self.chance[coming] += 1.5 * FADING ** (2 * np.arange(first, first + len(coming)) / 3 + 3)

    def read(self, seat: Seat) -> Any:
        if self.stock and (len(self.others) == 1 or len(seat.known) == 7):
            hand = [*seat.known, *np.flatnonzero(self.unseen)][:7]
            return np.eye(4)[needs(hand, self.view.ace_high)]
        scores = network(self.clues(seat), READER)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def clues(self, seat: Seat) -> Any:
        """For each card, what the reading network is told."""
        view, known = self.view, marked(seat.known)
        ages = seat.round - np.array([seat.returned, seat.passed, seat.taken])
        returned, passed, taken = FADING**ages
        refused = np.maximum(returned, passed) ** 0.5 * (1 - known)
        marks = np.array([known, taken**2, returned**0.5, passed**0.5, refused**6, self.unseen])
        # How well each card would fit a meld of the seat's, and then how well each meld does.
        fit = 4 * known + self.unseen * 0.5 * np.exp(PARTNERS @ (0.5 * known - 0.6 * refused))
        melds, totals = [], []
        for table, slack in ((THREES, 0.02), (FOURS, 0.02), (FOURS, 0.3)):
            weights = np.exp(table @ (np.log(fit + slack) - 1.5 * refused))
            melds.append(weights @ table / (fit + slack))
            totals.append(weights.sum())
        overall = [min(view.round, 20) / 6, min(view.round, 5) / 3, len(seat.known) / 2, 1]
        overall += [taken.max(), min(seat.takes, 5) / 2, len(self.unseen.nonzero()[0]) / 20]
        return np.vstack(
            [
                marks,
                (marks @ NEIGHBOURS).reshape(-1, 52),
                np.log(melds) / 2,
                np.log(fit + 0.1),
                np.repeat([*overall, *np.log(totals) / 2], 52).reshape(-1, 52),
            ]
        ).T

    def describe(self, cards: list[int], drawing: bool) -> Any:
        """For each of eight cards, the FEATURES of the hand without it.

        With `drawing`, the last card is one that is passed for the stock.
        """
        view, wins, chance = self.view, winning_hands(self.view.ace_high), self.chance
        # A hand that needs a buried card is as far off as one that needs two.
        buried = chance < 0.1
        buried[cards] = False
        lacking = 7 - wins[cards].sum(0, np.int8) + wins[buried].sum(0, np.int8)
        near = np.flatnonzero(lacking <= lacking.min() + 1)
        missing = wins.take(near, axis=1).astype(float)
        used = missing[cards]
        missing[cards] = 0
        lacking, weights = lacking[near] + 9 * used, np.exp(np.log(chance) @ missing)
        # Giving up a card that all these hands use puts the win two cards further off, or so.
        least = np.minimum(lacking.min(axis=1, keepdims=True), lacking.min() + 2)
        nearest, longer = (lacking == least) * weights, (lacking == least + 1) * weights
        shortened, widened = nearest @ missing.T / chance, longer @ missing.T / chance
        outs, least = shortened > 0, least[:, 0]
        count, ways = outs @ chance, nearest.sum(axis=1)

        refused = (np.maximum(self.us.returned, self.us.passed) > 0) @ PARTNERS
        refused = np.minimum(2, refused + PARTNERS[cards])
        shown = marked(self.us.known | {view.exposed} if view.choice != STOCK else self.us.known)
        shown = shown * (1 - ONE_CARD[cards])
        helps, losses = self.next[cards, HELPS], self.next[cards, WINS]
        # The next to go is a card that the nearest hands do not use.
        spare = (nearest @ used.T < 0.6 * ways[:, None]) & ~np.eye(8, dtype=bool)
        offered = np.ones(8)
        offered[7] = not drawing
        overall = [min(view.round, 20) / 6, view.stock_size / 20, min(self.others[0].takes, 5) / 2]
        overall += list(self.unseen @ self.next[:, [WINS, HELPS]] / [1, 4])
        rows = [
            *(least <= 1, least == 2, least == 3, least > 3),
            *(count / 4, count**0.5, ways**0.5 / 2, np.log(ways + 0.05) / 2),
            shortened**0.5 @ chance / 8,
            longer.sum(axis=1) ** 0.5 / 5,
            (widened**0.5 * ~outs) @ chance / 15,
            (outs * refused) @ chance / (count + 0.1),
            (outs * np.minimum(2, shown @ PARTNERS)) @ chance / (count + 0.1),
            shown.sum(axis=1) / 2,
            *(8 * losses * offered, 4 * helps * offered),
            8 * np.minimum(0.3, np.where(spare, losses + 0.2 * helps, 1).min(axis=1)),
            *(2 * (losses.sum() - losses), 1 - offered),
        ]
        table = np.empty((len(FEATURES), 8))
        table[: len(rows)], table[len(rows) :] = rows, np.array(overall)[:, None]
        return table.T


def network(rows: Any, layer: Any) -> Any:
    """In whole numbers until the end, so that every machine gets the same."""
    size = rows.shape[1]
    hidden = np.maximum(np.rint(rows * 32) @ layer[:size] + 32 * layer[size], 0)
    return hidden @ layer[size + 1 :].T / (32 * 200 * 200)


# For each hidden unit, in 200ths: the weights of the inputs, its bias, and those of the outputs.
WEIGHTS = """
11 14 -24 0 -107 -57 49 122 -24 1 16 0 2 -15 -10 13 -2 -9 5 6 10 0 8 6 9 -59
-33 48 90 23 -9 0 -15 -76 6 -37 -1 29 -16 18 -65 42 12 25 -2 42 -45 -18 -204 -78 25 62
24 -46 -123 -275 1 31 25 105 -19 -23 -73 -4 -13 -17 0 -4 2 -1 6 -40 23 -9 17 -1 -11 34
3 -104 -40 -169 7 11 0 26 -9 -12 -32 -8 -16 1 -22 -13 -2 -3 2 -21 3 -5 2 -22 -13 -1
-19 59 55 -5 -24 -6 -18 -78 -48 -3 -158 10 7 47 11 19 16 -36 3 -1 21 -17 33 19 18 -32
30 -104 -134 0 -87 -34 12 -8 -53 -26 -154 5 28 2 0 -4 9 -7 -4 35 -10 -3 19 32 21 -57
-20 24 27 121 8 8 -2 -51 -15 29 -3 3 46 -5 89 59 -5 -36 -92 7 8 36 -25 -22 15 -16
38 -427 -449 -239 31 56 24 70 -55 10 23 22 -39 29 -46 8 11 13 10 -4 41 -13 26 1 13 51
12 -14 -47 3 -8 -6 11 28 4 40 -42 -7 10 -9 -75 -48 -7 6 -124 26 -66 5 55 -75 6 -23
45 -36 -130 -304 -7 18 25 64 10 10 49 -1 -27 -8 -58 -16 -3 13 5 -34 34 -9 -32 -14 -1 22
-167 -165 50 218 44 21 -7 -32 39 -10 19 11 -8 -5 -41 16 24 -6 -5 -14 25 -13 2 0 21 -38
34 -47 -35 -399 15 27 28 65 27 -4 -8 17 -54 12 -103 -3 -32 24 4 -5 13 3 -50 -27 -2 24
54 -34 -105 -218 4 22 30 68 12 15 53 13 -27 -3 -41 -10 -27 34 27 -19 28 -12 -28 -12 2 30
"""
READING_WEIGHTS = """
0 -16 37 -74 79 15 46 28 -28 -9 -4 -5 74 -11 18 -1 -12 -4 34 -7 22 30 0 -3 18 -31 21 12 -2 -4 -48
-12 -105 -5 32 32 138 17 17 -63 0 45 41 -50 18 19 -2 -67 56
0 -95 89 -31 -2 18 -63 38 -31 6 48 4 126 -22 -485 -415 -372 22 82 96 -17 -69 85 40 9 53 21 -16 44 -2
-13 -24 43 35 33 10 -21 15 14 -19 -15 -10 9 -9 15 -22 71 -30 -64
0 1 -1 -3 0 -2 0 2 -1 -1 -2 -3 0 2 1 -1 -1 -2 0 1 0 -2 -2 -1 -1 0 -1 -1 0 -1 0 0 -1 1 0 -1 -1 -2 -1
-1 -1 -2 1 -1 -1 0 0 -1 -2
0 43 125 13 93 -30 93 67 32 16 7 9 123 2 -33 -40 1 -30 97 65 -13 -21 19 -12 72 53 1 25 -5 11 -102
-74 56 19 -53 -56 56 -47 14 13 -5 7 -52 52 -47 24 -29 41 -440
0 -46 211 52 127 5 -136 -49 6 3 3 -5 -75 -28 33 -7 -9 22 -175 -387 72 27 13 -11 -13 -92 33 26 -1 -7
148 0 -24 -38 -4 -17 -24 -2 10 10 20 6 -36 27 -2 45 -92 34 -50
0 67 65 -15 -49 -218 81 29 1 12 -2 22 98 38 -2 19 -11 24 87 25 23 11 -10 26 44 48 23 4 18 27 -18 -1
-23 -98 -11 -27 13 -34 -18 -8 -22 0 -12 19 -34 0 -1279 2 20
0 -26 100 -102 68 -37 -9 5 15 -9 14 22 -1 -36 23 -4 19 26 -20 21 -3 8 14 9 -22 -14 10 9 19 -14 -10
-10 -53 14 63 -11 46 -12 82 18 -153 -19 18 -86 -11 -99 -6 163 -60
0 -182 -16 -96 -159 -10 -15 31 -4 -12 20 18 -194 154 -8 -54 53 22 -67 72 9 -32 48 17 -96 27 0 -15 15
2 -30 -4 -50 22 65 10 -57 -11 5 -12 -83 36 73 -8 -11 -123 88 -41 137
0 86 -48 -14 -5 -8 -4 -45 -7 20 -4 -21 -150 -12 -22 -51 35 -123 -89 -51 -30 -35 -6 -84 -60 -29 -12
-25 -7 -10 -52 -55 49 11 -29 -5 93 -15 -8 18 3 10 -22 24 -15 -76 117 -155 -466
0 -10 59 12 84 -13 59 -49 33 23 8 -7 132 -70 83 45 -11 23 121 -32 49 28 7 13 80 9 7 -9 -7 9 7 -15
-113 -2 -71 -14 15 -29 30 -30 6 19 2 -30 -29 54 -84 -19 38
0 -56 -58 -28 -42 16 93 -17 -151 -389 148 32 -161 137 49 58 13 -16 -37 -8 43 41 16 -14 18 -72 18 2
-10 -13 -25 5 -21 22 18 12 15 5 -9 -6 -27 12 3 -45 5 -113 113 -29 22
0 -2 -133 46 -403 33 45 -30 -346 -60 -29 25 77 20 -290 -77 -44 31 4 -23 -340 -57 -32 1 23 3 -79 -18
-10 0 -14 -48 49 23 -77 -58 -36 30 -5 -42 35 17 0 29 30 -30 61 -15 -85
0 62 -154 -65 -92 6 79 33 -23 -123 112 1 51 44 -42 -86 92 -10 14 59 -23 -54 76 -3 -45 33 -9 -8 9 -16
3 -41 33 43 42 21 27 7 21 28 -27 -16 -27 -27 7 3 69 -59 -93
0 -15 152 119 108 11 1 -7 1 -8 26 10 -38 1 21 30 16 -20 -19 -3 17 -16 27 7 2 -7 4 -6 27 2 -28 -35
-18 -6 -64 -44 -11 4 -45 -6 60 36 -12 99 4 20 -5 11 -140
0 -22 25 46 65 -3 -30 -25 64 67 0 -20 -14 -47 90 101 -36 -11 11 -24 48 48 -17 10 -12 -40 5 26 -17 1
18 11 -64 -78 -35 2 55 2 23 8 37 39 35 38 2 35 -65 6 12
0 42 40 -113 14 1 87 -1 17 7 39 -9 52 -13 11 5 10 -20 38 1 12 5 11 -14 69 44 19 18 -1 4 38 34 36 -5
81 53 31 9 -39 -35 -52 9 24 -67 9 10 31 -118 43
0 -87 124 110 -232 10 14 -20 10 8 -8 -12 -2 9 7 18 -1 -7 21 -1 3 10 -6 -4 35 11 18 2 -1 -5 40 -28 56
-23 20 -35 -209 9 -32 -2 33 21 -19 95 10 26 -27 48 -249
0 18 38 44 74 18 36 29 8 -8 7 6 46 3 3 -10 2 11 37 5 0 -19 16 1 -14 47 3 4 9 7 70 26 81 65 -14 -16
38 10 4 -20 14 -71 -81 -70 11 -179 136 35 -53
0 30 13 16 62 -6 -93 -37 6 3 -1 0 -120 -48 -1 0 3 4 -107 -45 1 0 -10 0 -104 -53 0 -1 1 -2 2 19 -24 1
-20 3 179 -9 -19 17 14 -23 12 -30 -9 245 -133 -114 -340
0 -2 -18 28 67 -27 -1 -96 86 16 -43 -6 31 -87 94 58 -56 3 20 39 33 28 -38 12 61 58 23 -1 -14 2 -7
-11 -98 -47 -39 -7 61 -17 17 6 12 12 0 -18 -17 11 -67 3 59
0 73 -128 -48 -29 -21 66 -36 -2 0 2 -14 149 26 -37 -4 -28 12 85 27 -7 5 -17 -2 76 -8 36 45 -31 -11 1
-53 -56 13 -51 38 64 -40 -4 -11 -5 30 -32 -15 -40 81 -4 -115 -203
0 -31 21 -8 60 46 63 37 -21 -28 15 -4 29 2 5 6 14 2 14 -1 15 -3 13 -2 -32 -61 32 15 21 -14 -57 -80
-121 -14 23 22 62 34 59 -3 44 19 -21 12 34 42 1 -50 -41
0 0 -52 53 -77 -12 44 -18 -15 3 14 -8 48 -36 -28 -25 38 -22 39 -26 -22 -23 24 -11 -31 -18 -13 8 22
-3 73 -19 132 14 -37 -8 123 16 -9 22 31 -28 -39 -39 17 -154 69 32 77
0 -142 -105 -46 -173 12 -222 115 101 49 60 -60 73 30 -52 -74 100 42 52 23 -5 -26 49 36 20 52 -26 -16
17 8 -11 -8 37 12 17 7 35 -4 7 -3 -45 1 -10 -21 -4 -89 79 -23 48
0 -42 41 80 37 15 -22 -14 75 39 20 -15 -46 -16 37 58 -29 0 5 12 26 15 -19 14 -41 -44 -3 16 -14 6 8
-24 -51 -61 -29 -6 -13 12 51 42 63 15 -12 71 12 38 -37 10 -58
0 -33 23 35 63 4 93 -25 -55 -65 27 -5 -99 62 30 -14 82 -8 -57 47 -25 -13 45 -3 13 -10 -23 -19 32 16
-29 -46 18 15 -48 -56 49 2 -3 -1 32 7 -48 62 3 22 26 -18 -171
0 -8 -171 78 -248 -12 -1 9 115 33 -10 -6 21 14 119 -5 27 -14 58 12 79 15 9 11 17 53 53 -5 15 7 54 37
64 -49 -82 -21 3 -5 -30 -13 24 34 16 45 -5 13 -76 33 8
0 -18 8 0 68 7 22 7 6 -4 -9 25 14 2 22 -4 38 31 2 23 4 -10 29 15 26 15 14 -10 16 10 -23 52 40 16 -16
24 76 5 12 -12 -12 -19 -88 -91 5 -75 30 9 58
0 -34 46 61 70 11 -56 38 18 -8 35 -10 33 -68 -65 -58 -86 -7 23 -48 -18 -24 -28 -14 -6 -33 17 -9 5 0
-41 -30 -16 -16 -48 -26 13 14 -9 -7 61 38 -21 53 14 24 3 -10 -107
"""
JUDGE = np.array(WEIGHTS.split(), float).reshape(-1, len(FEATURES) + 2).T
READER = np.array(READING_WEIGHTS.split(), float).reshape(-1, CLUES + 5).T
