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
15 57 -69 -4 -83 -38 22 28 -45 -34 -108 -3 19 4 50 6 1 -23 10 18 26 13 0 10 33 -19
29 -110 -66 -32 -115 -54 42 25 -36 -16 -69 10 30 -25 -10 -1 0 -10 -5 34 9 2 -5 19 34 -73
-2 -2 -4 -4 -2 -1 -5 6 -1 -2 -2 -3 -3 0 -1 0 -3 -1 1 0 -3 -1 1 -4 6 1
-89 36 110 87 18 7 -11 -18 21 22 3 9 46 38 17 -14 9 -22 -43 28 -22 9 8 -3 11 -20
20 -101 -115 -107 27 27 -2 41 -23 -8 -23 8 -8 -35 -122 26 -25 -2 60 -9 -23 14 -15 -37 -11 14
29 -39 -88 -332 16 33 14 78 3 -8 -30 21 -89 12 -3 10 1 17 -6 -10 -8 -20 -11 16 -9 23
-1 -4 -3 0 -2 1 -3 0 -1 -2 -4 -4 -1 -3 1 0 0 -1 -1 0 1 -1 -1 -1 2 1
18 -79 -97 -17 -42 -27 34 9 2 28 -86 -30 8 -30 -2 -82 6 -20 -29 53 -50 2 6 -76 24 -50
-51 -5 -74 50 72 21 -37 15 55 -35 8 -21 -87 -24 -108 2 36 15 0 -28 -38 10 7 -6 -31 -37
24 -40 -115 -87 20 35 19 82 -8 -2 -122 -6 11 -43 -16 -6 -4 12 4 -38 16 9 -13 -13 -9 38
3 -13 -8 -16 -3 -4 -5 5 -6 -3 -2 -6 3 -1 -5 -1 -5 -5 -2 -4 -1 -8 -1 -2 1 -1
-39 44 39 18 -12 -10 -22 -49 -5 -80 -109 2 60 -37 -3 1 14 7 -10 35 -128 6 -77 -123 21 30
-150 25 100 80 41 21 -19 -23 29 23 23 -9 -3 36 7 51 26 -19 5 1 5 6 5 8 12 -29
50 -78 -104 -132 26 32 10 55 5 7 -6 15 0 14 -36 0 -17 37 2 -5 -6 4 -20 1 -3 21
19 -36 -112 -11 0 9 -23 -22 -22 7 62 -7 -40 46 -1 -25 50 20 2 -9 18 -43 -54 -8 3 17
45 -60 -210 -324 10 25 11 60 1 22 52 1 -45 -20 -42 -10 -5 10 2 -35 15 -7 15 15 -3 33
-35 17 81 108 -2 -6 -19 -70 12 -24 13 23 12 38 -29 28 12 10 -4 55 -63 -34 -146 -60 30 62
28 -40 -14 -36 -21 -1 13 25 -32 36 60 -11 8 -24 65 51 -24 -34 -47 -10 27 -11 -37 -81 21 -19
-3 -3 0 0 -1 -2 -1 2 0 -5 -1 -2 0 1 -2 0 -2 -2 0 -3 -2 0 -2 -5 7 1
37 -85 -135 -143 14 32 3 68 -29 0 -30 14 -81 5 -8 -4 -10 11 0 -28 2 -9 20 1 -10 25
50 -131 -182 -216 6 30 2 49 -4 35 12 10 -7 17 -24 -3 -12 19 14 -6 4 -4 -7 2 -3 28
-1 -9 -14 -15 -1 -3 -5 5 -5 -3 -4 -1 -4 -1 -3 -2 -3 0 0 -5 -9 -2 -2 -4 0 3
-21 4 -12 -2 -6 -11 -13 -9 -11 -10 -15 -14 -12 8 -9 -4 -12 -17 -21 -6 -2 0 -4 -2 1 1
-81 44 -48 35 -3 -3 3 -8 11 -85 -35 19 -32 -29 30 -1 -55 -73 35 -12 4 36 32 -87 -2 18
56 -36 -107 -72 19 23 12 4 10 12 44 17 -7 -8 -139 6 -12 -12 21 -11 10 12 -71 -3 7 27
-48 70 -162 -4 12 8 -30 -46 -14 19 -35 -5 27 -45 26 -50 17 -10 -19 39 -23 -6 16 -12 19 -13
-20 23 98 100 -15 -6 -6 -145 48 -41 -100 14 -3 -16 12 19 6 -13 0 1 31 11 11 9 34 -28
-3 -3 3 -8 -1 -1 1 0 -3 -5 -2 -4 0 2 -2 -1 -4 0 -7 -5 -1 0 -4 -3 1 1
"""
READING_WEIGHTS = """
-5 -30 -8 -64 58 42 102 24 -36 -5 27 7 59 -17 11 4 50 6 40 -35 -4 30 31 -4 34 15 14 15 28 4 -33 -17
-53 -7 75 50 125 30 -18 -89 -12 43 28 -22 37 13 13 -77 39
1 -32 43 -39 137 -3 10 -26 39 28 -7 -7 1 -34 51 18 -27 -34 12 -16 28 21 -49 -24 23 -7 15 27 -33 6 24
34 -37 -25 3 35 132 -2 -11 -4 -5 47 71 3 6 22 -31 -51 52
-3 54 136 -15 54 -183 45 59 -24 -10 -28 5 57 73 -4 -18 -28 17 20 26 5 -6 -22 2 8 54 15 28 -11 3 7 -3
-1 -126 3 -11 25 -20 -10 7 -1 -1 -9 -2 -10 0 -846 16 34
3 8 -14 -51 8 4 49 25 -68 -115 83 29 -273 212 80 3 61 -40 -121 2 40 11 24 -26 -62 0 15 2 10 -22 -36
-3 -29 18 51 3 10 -6 0 10 -62 40 11 -15 4 -118 125 -11 10
-2 4 -5 -1 -1 1 0 -1 -5 1 0 -4 -2 2 -5 -4 2 -1 0 1 -1 2 2 -2 -3 -1 1 2 0 -4 0 3 3 1 -2 0 -3 0 0 -2 0
-4 1 -1 1 2 2 1 2
2 62 123 -61 97 -49 101 55 16 6 18 7 88 65 -14 -15 13 -27 85 87 -5 -9 12 -14 35 46 19 -1 -9 -5 -62
-59 34 26 -33 -51 143 -57 79 57 -52 -45 -47 -4 -46 -34 1 113 -366
3 30 -5 49 -60 -1 55 7 -15 -2 -4 -15 61 -11 -6 -4 30 -27 54 -20 -41 -15 21 -19 31 27 -29 -13 28 -9
72 4 137 16 -72 2 76 17 -3 14 51 -19 -47 -29 26 -138 44 36 83
2 -25 52 18 53 -33 -2 -52 75 22 19 -34 -10 -360 29 -7 -31 0 -21 -332 7 -1 -7 0 32 -12 6 21 -4 8 1
-24 -77 -54 -22 7 34 -2 36 31 28 -24 -1 -3 0 32 -60 1 6
-3 81 -15 16 17 4 -162 -22 3 10 -2 -8 -136 -29 19 13 -14 -4 -131 -44 10 4 -11 -1 -94 -16 3 0 -6 -6
29 8 -9 0 -24 0 172 -5 -21 19 25 -14 1 -26 4 233 -141 -60 -355
1 18 -73 -88 -20 44 84 -20 2 -69 69 -4 37 -17 -29 -44 76 -6 15 -13 13 -44 68 -10 -8 7 7 -24 30 -2 -6
-27 34 84 65 33 29 7 0 -33 -47 18 11 -32 9 -22 86 -95 -35
1 58 210 45 63 -7 -52 19 8 11 40 -13 73 16 -151 -121 -101 -3 76 6 -41 -20 -9 -6 32 67 34 38 2 -14
-24 -62 77 -12 -8 -20 -54 9 -24 43 36 -5 -5 47 22 14 30 -2 -131
0 -55 98 110 -240 11 -1 -30 -6 36 -22 -11 10 7 49 24 -6 -10 9 -1 21 31 -6 -13 42 -1 19 15 13 -3 51
-22 50 -21 -9 -26 -165 15 -56 -26 45 41 1 71 27 12 -31 44 -163
0 -13 -285 96 -342 16 -2 20 9 -23 11 24 -24 1 -2 19 -3 2 -8 30 8 15 11 8 33 7 -14 -1 6 18 -17 -16 45
-17 -72 -4 -146 12 -56 -46 48 27 30 62 25 -20 0 49 -105
-1 -14 138 79 55 5 -22 -1 39 33 8 -23 -32 -12 41 23 -9 -18 24 11 9 -9 -8 -2 -6 -28 14 19 -14 -2 26
-33 -8 -46 -38 -16 -36 11 36 47 67 1 -18 66 23 34 -28 9 -71
2 -11 65 6 87 18 -68 105 -65 -65 33 14 23 57 -29 -65 20 15 9 27 -22 -21 44 9 -39 18 -12 -28 25 -4
-93 -36 -37 22 -75 -54 48 11 20 21 38 2 -11 19 18 24 41 -64 -87
-2 -10 54 -36 62 18 24 7 2 -58 74 31 29 35 -5 -24 73 41 6 38 -21 -25 57 16 -18 48 -11 -2 17 3 -15 19
40 57 21 14 19 -2 24 -10 -37 -50 -51 -74 14 -71 60 19 -16
3 -26 86 55 43 -15 -34 -119 55 14 -6 -1 -5 -43 38 13 -27 -4 -102 -312 75 3 14 -13 -92 -373 49 29 9
-6 49 -8 -3 -55 -28 -13 -47 1 15 14 51 5 -24 31 13 36 -60 17 -43
-3 -66 -83 16 -353 20 -3 -4 -268 47 -41 18 82 30 -198 -400 -232 32 49 17 -177 -266 -248 7 -45 25 -40
-12 38 28 -14 -55 6 39 -32 -46 -31 15 5 -17 11 9 29 10 22 -26 52 -19 -49
-6 -14 114 61 50 -11 -40 -11 42 42 -17 -23 -17 -6 57 23 -30 -18 14 14 21 -13 -43 -6 10 -12 11 29 -17
-8 23 -14 -23 -55 -25 -11 -9 0 29 45 43 -6 -19 42 12 15 -24 12 -22
-4 -28 15 31 61 -25 -35 -26 60 73 -17 -16 -20 -26 96 43 -21 -8 10 -5 42 20 -41 -4 40 -1 26 35 -3 4
-2 6 -70 -99 -19 9 68 6 25 12 33 26 3 21 15 32 -57 -9 36
-1 -31 24 17 49 9 14 -6 27 41 17 -19 -9 -37 58 30 11 -11 33 -23 16 8 -9 -6 13 -18 16 30 -3 0 -4 -25
-61 -57 -3 17 63 19 21 -15 44 35 10 34 33 31 -21 -27 -1
-4 -29 -85 73 -278 -9 19 22 97 23 -4 -11 -13 0 110 -34 20 -10 -46 -40 129 -3 -20 -12 -11 -19 38 3 32
8 77 21 36 -40 -93 -12 -32 -1 -17 -41 30 36 25 44 7 16 -89 46 -16
3 3 107 34 49 -8 63 -11 -6 6 -7 11 40 3 -1 11 -6 12 9 10 11 -21 9 5 32 10 10 5 15 5 52 26 99 22 -25
-14 74 12 8 -7 10 -56 -74 -84 20 -143 121 -6 21
2 -25 126 85 46 8 -1 7 4 -24 31 -4 -28 -19 2 26 16 -8 -14 -21 -23 -2 5 1 -15 -37 -6 18 16 4 -14 -55
5 -22 -50 -28 -42 20 -1 13 81 12 -17 71 22 27 -11 -2 -110
0 -5 96 45 54 -2 74 6 -31 -17 11 -13 -2 -77 -2 0 12 -16 -33 -70 -10 9 26 -5 27 59 -22 0 7 5 -22 -70
47 9 -46 -50 74 0 -41 -13 37 16 -30 63 11 25 15 -15 -189
-3 -22 100 -34 43 7 -202 67 102 95 38 -70 68 4 -65 -126 115 30 45 -6 -9 -65 69 26 -15 59 3 -10 26 4
0 -12 35 4 23 1 17 -4 17 27 -40 -12 0 -12 2 -114 114 -25 32
1 -29 22 -22 44 57 100 51 -55 -40 41 -4 44 13 -47 -28 52 -1 41 -18 -37 -24 54 -11 -26 -6 -6 -12 11
-7 12 -62 29 37 33 8 -19 30 -8 -16 23 10 -6 23 37 16 26 -32 -53
-4 -27 61 37 46 18 40 33 -16 -33 23 -14 14 14 2 -5 31 -12 6 7 3 -40 35 -2 -13 17 26 1 -10 -17 28 -56
24 -1 -12 -24 -53 5 20 19 50 -21 -39 45 18 11 4 1 -68
3 111 -126 -67 -31 -11 70 18 19 9 5 -18 176 49 2 17 -35 -6 120 30 4 9 -31 -16 63 8 48 33 -15 -2 -36
-57 -21 18 -48 55 23 -43 24 -39 -16 17 -7 -8 -30 111 -30 -141 -193
1 1 -6 -1 -9 -7 1 3 -13 -5 -4 -2 -2 1 -9 -3 -5 -9 -1 0 -6 -2 -9 3 -5 -6 -4 -4 1 3 4 5 1 3 -3 -7 -6
-3 -6 -1 -6 -3 -5 -6 9 -6 -5 0 -2
0 -72 -5 32 -52 -77 56 3 28 1 -7 -7 137 -13 88 19 21 26 99 31 27 14 14 21 46 52 14 -11 8 3 -8 -9 -52
-65 -31 -37 24 -20 -12 -21 -3 25 -7 -10 -8 15 -145 -4 43
5 1 -2 0 -2 -1 4 3 0 -3 -1 -7 -1 -3 -1 3 -5 -5 2 -1 -5 1 2 -3 -2 -2 1 0 -3 -4 5 3 0 2 -3 -1 -3 0 -2
-3 -1 -5 -2 -1 4 -4 4 -1 -1
"""
JUDGE = np.array(WEIGHTS.split(), float).reshape(-1, len(FEATURES) + 2).T
READER = np.array(READING_WEIGHTS.split(), float).reshape(-1, CLUES + 5).T
