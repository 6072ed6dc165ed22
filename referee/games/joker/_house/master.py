"""Puts a cost on each listed move's hand, and looks one draw ahead at the best few.

Play-outs are too slow and noisy here to tell two discards apart, so it samples only to learn which
cards are in other hands. A cost is counted in loose cards. A set of cards is a bit mask.
"""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from referee.games.joker import JOKER, Meld, View, after, find_additions, rank, suit, value
from referee.search import legal_moves, sample

SHORTLIST = 4
OUT = 0.25
"""What each card that would complete a pair takes off the cost of its two cards."""
PARTNERS = 0.03
HIGH_CARD = 0.01
SPARE_JOKER = 1.0
NO_OPENING, OPENING_BASE = 12.0, 3.0
HOLDING = 0.004
"""The cost of each point that could be laid and is not, once a rival has opened."""
FITS_TABLE, FEEDS, FEEDS_OPENING = 0.5, 0.15, 0.5

CARDS = [f"{letter}{number}" for number in range(1, 14) for letter in "SHDC"]
BIT = {card: 1 << place for place, card in enumerate(CARDS)}
VALUE = {BIT[card]: value(card) for card in CARDS}
RUNS = [
    [BIT[f"{letter}{number}"] for number in range(low, low + size)]
    for letter in "SHDC"
    for size in (3, 4, 5)
    for low in range(1, 15 - size)
]
SETS = [
    list(bits)
    for number in range(1, 14)
    for size in (3, 4)
    for bits in combinations([BIT[f"{letter}{number}"] for letter in "SHDC"], size)
]
THREES = [bits for bits in RUNS + SETS if len(bits) == 3]
MELDS_FROM = {bit: [sum(m) for m in RUNS + SETS if min(m) == bit] for bit in VALUE}
PAIRS_WITH = {bit: [sum(m) - bit for m in THREES if bit in m] for bit in VALUE}
COMPLETIONS = {
    pair: [bit for bit in VALUE if pair in PAIRS_WITH[bit]]
    for pairs in PAIRS_WITH.values()
    for pair in pairs
}
PAIRS_FROM = {bit: [pair for pair in COMPLETIONS if pair & -pair == bit] for bit in VALUE}
WORTH_30 = {sum(m) for m in RUNS + SETS if sum(map(VALUE.__getitem__, m)) >= 30}
OPENINGS = sorted(m for m in WORTH_30 if not any(m != n == m & n for n in WORTH_30))


def act(view: View) -> Any:
    counts = Counts(view)
    if view.asked == "start":
        first = best_turn(view, counts, [[[], card] for card in view.hand])[1][1]
        rest = replace(view, hand=without(view.hand, first))
        second = best_turn(rest, counts, [[[], card] for card in rest.hand])[1][1]
        return sorted([first, second], key=lambda card: -counts.feeding(card, ()))
    if view.asked == "turn":
        return best_turn(view, counts, legal_moves(view))[1]
    top, judge = view.pile[-1], counts.judge(view.table)
    if top == JOKER:
        return "pile"
    world: Any = sample(view, counts.rng)
    world.apply("pile")
    steps, _ = world.legal()[0]
    if len(laid(world.view(view.you), steps).hand) == 1:
        return "pile"
    opened = view.opened[view.you]
    taking = judge.cost_with(view.hand, opened, top)
    return "pile" if taking < judge.cost_after_a_draw(view.hand, opened) else "stock"


def without(hand: tuple[str, ...], card: str) -> tuple[str, ...]:
    return hand[: hand.index(card)] + hand[hand.index(card) + 1 :]


def laid(view: View, steps: Sequence[Any]) -> View:
    for step in steps:
        view = after(view, step)
    return view


def best_turn(view: View, counts: "Counts", moves: list[Any]) -> tuple[float, Any]:
    options, views = [], dict[str, View]()
    for move in moves:
        steps, card = move
        seen = views[repr(steps)] = views.get(repr(steps)) or laid(view, steps)
        hand, opened = without(seen.hand, card), seen.opened[view.you]
        if not hand:
            return 0, move
        if opened or not any(steps for steps, _ in moves):
            judge = counts.judge(seen.table)
            extra = counts.feeding(card, seen.table) + counts.risk * sum(map(value, hand))
            options.append((judge.cost(hand, opened) + extra, extra, judge, hand, opened, move))
    options.sort(key=lambda option: option[0])
    costs = [
        (judge.cost_after_a_draw(hand, opened) + extra, move)
        for _, extra, judge, hand, opened, move in options[:SHORTLIST]
    ]
    return min(costs, key=lambda option: option[0])


class Counts:
    """Where the cards are likely to be."""

    def __init__(self, view: View) -> None:
        self.view, self.rng = view, random.Random(random.getrandbits(64))
        self.next = (view.you + 1) % len(view.opened)
        hands = [Counter(sample(view, self.rng).view(self.next).hand) for _ in range(5)]
        self.theirs = hands[0] & hands[1] & hands[2] & hands[3] & hands[4]
        on_table = [JOKER if "=" in card else card for meld in view.table for card in meld]
        seen = Counter([*view.hand, *view.pile, *on_table]) + self.theirs
        self.live = {card: view.packs - seen[card] for card in CARDS}
        self.live[JOKER] = view.jokers * view.packs - seen[JOKER]
        self.unseen = sum(self.live.values()) or 1
        rivals = [n for s, n in enumerate(view.hand_sizes) if s != view.you and view.opened[s]]
        self.risk = HOLDING * sum(5 / size for size in rivals)
        self._judges: dict[tuple[Meld, ...], Judge] = {}

    def judge(self, table: tuple[Meld, ...]) -> "Judge":
        if table not in self._judges:
            self._judges[table] = Judge(self.live, table, self.view.packs)
        return self._judges[table]

    def feeding(self, card: str, table: Sequence[Meld]) -> float:
        """The cost of a discard that the next seat may use."""
        if card == JOKER:
            return 100
        has_opened = self.view.opened[self.next]
        hidden = (self.view.hand_sizes[self.next] - self.theirs.total()) / self.unseen
        cost = FITS_TABLE * has_opened * bool(find_additions([card], table, self.view.packs))
        for pair in PAIRS_WITH[BIT[card]]:
            chance = FEEDS if has_opened or pair | BIT[card] not in WORTH_30 else FEEDS_OPENING
            for other in (CARDS[(pair & -pair).bit_length() - 1], CARDS[pair.bit_length() - 1]):
                chance *= 1 if self.theirs[other] else self.live[other] * hidden
            cost += chance
        return cost


class Judge:
    """The cost of a hand beside one table: that of its best split into melds, pairs and rest."""

    def __init__(self, live: dict[str, int], table: tuple[Meld, ...], packs: int) -> None:
        self.draws = {card: count for card, count in live.items() if count > 0}
        self.live = {BIT[card]: live[card] for card in CARDS}
        self.free: dict[int, list[int]] = {bit: [] for bit in VALUE}
        """By their lowest card, the rows of cards that can be added to the table."""
        self.swaps = sum(
            {BIT[c] for m in table for j in m if "=" in j for c in CARDS if stands_for(j, c)}
        )
        bridges = Counter[int]()
        for _, number, card in find_additions(CARDS, table, packs):
            row, meld = [BIT[card]], table[number]
            step = 0 if rank(meld[0]) == rank(meld[1]) else 1 if rank(card) > rank(meld[0]) else -1
            for far in (1, 2) if step else ():
                if bit := BIT.get(f"{card[0]}{rank(card) + far * step}"):
                    row.append(bit)
            for size in range(1, len(row) + 1):
                self.free[min(row[:size])].append(sum(row[:size]))
            if row[1:]:
                bridges[row[1]] += live[card]
        self.hope = {
            bit: 0.1 * bridges[bit]
            + PARTNERS * sum(self.live[p & -p] * self.live[p & p - 1] for p in PAIRS_WITH[bit])
            for bit in VALUE
        }
        self.bridges = bridges
        self._costs: dict[tuple[int, int, bool, bool], float] = {}

    def loose(self, bit: int, outs: int = 0) -> float:
        return 1 / (1 + self.hope[bit] + OUT * outs) + HIGH_CARD * VALUE[bit]

    def split(self, cards: int, jokers: int, may_drop: bool, may_meld: bool) -> float:
        if not cards:
            return -SPARE_JOKER * jokers
        key = cards, jokers, may_drop, may_meld
        if key not in self._costs:
            bit = cards & -cards
            costs = [self.loose(bit) + self.split(cards ^ bit, jokers, may_drop, may_meld)]
            if may_drop:
                costs.append(self.split(cards ^ bit, jokers, False, may_meld))
            if bit & self.swaps:
                costs.append(self.split(cards ^ bit, jokers + 1, may_drop, may_meld))
            if jokers and bit in self.bridges:
                costs.append(self.split(cards ^ bit, jokers - 1, may_drop, may_meld) - 0.3)
            for meld in self.free[bit] + MELDS_FROM[bit] * may_meld:
                if cards & meld == meld:
                    costs.append(self.split(cards ^ meld, jokers, may_drop, may_meld))
            for pair in PAIRS_FROM[bit] * may_meld:
                if cards & pair == pair:
                    outs = sum(map(self.live.__getitem__, COMPLETIONS[pair]))
                    rest = self.split(cards ^ pair, jokers, may_drop, may_meld)
                    costs.append(self.loose(bit, outs) + self.loose(pair ^ bit, outs) + rest)
                    if jokers:
                        costs.append(self.split(cards ^ pair, jokers - 1, may_drop, may_meld) - 0.3)
            self._costs[key] = min(costs)
        return self._costs[key]

    def cost(self, hand: Sequence[str], opened: bool, may_drop: bool = False) -> float:
        """With `may_drop`, the hand has just drawn, and its worst card does not count."""
        cards, jokers = sum({BIT.get(card, 0) for card in hand}), hand.count(JOKER)
        copies = len(hand) - jokers - cards.bit_count()
        may_meld = len(hand) - may_drop >= 3
        if opened:
            return max(0, copies + self.split(cards, jokers, may_drop, may_meld) + 0.3 * jokers)
        outs, ways = 0.0, []
        for meld in OPENINGS:
            missing = meld & ~cards
            short = missing.bit_count() - jokers
            if short <= 0 and missing != meld:
                left = jokers - missing.bit_count()
                ways.append(self.split(cards & ~meld, left, may_drop, True) + 0.3 * left)
            elif short <= 2 and missing != meld:
                low, high = self.live[missing & -missing], self.live[1 << missing.bit_length() - 1]
                outs += (low + high * bool(jokers) + 0.25) if short == 1 else 0.2 * low * high
        if ways:
            return copies + min(ways)
        return (
            copies + self.split(cards, jokers, may_drop, True) + NO_OPENING / (OPENING_BASE + outs)
        )

    def cost_with(self, hand: Sequence[str], opened: bool, card: str) -> float:
        return self.cost((*hand, card), opened, may_drop=True)

    def cost_after_a_draw(self, hand: Sequence[str], opened: bool) -> float:
        now = self.cost(hand, opened)
        total = sum(n * min(now, self.cost_with(hand, opened, c)) for c, n in self.draws.items())
        return total / sum(self.draws.values()) if self.draws else now


def stands_for(joker: str, card: str) -> bool:
    return rank(joker) == rank(card) and suit(joker) in ("", suit(card))
