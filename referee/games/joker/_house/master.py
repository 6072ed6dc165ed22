"""Splits its hand into melds in several ways, and judges each discard with a small network.

Play-outs are too slow and noisy here to tell two discards apart. The network takes counts, such as
the cards that would make a meld, and bench/fit_networks.py fits it to the master's own games.
A set of cards is a bit mask, with 16 bits for each suit.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from referee.games.joker import (
    JOKER,
    Event,
    Meld,
    View,
    after,
    find_additions,
    find_swaps,
    rank,
    suit,
)
from referee.search import legal_moves

MOST_OPENINGS, MOST_SPLITS = 3, 4

BIT = {f"{s}{n}": 1 << 16 * place + n for place, s in enumerate("SHDC") for n in range(1, 14)}
CARD = {bit: card for card, bit in BIT.items()}
ALL, ROW, COLUMN = sum(CARD), 0xFFFF, 0x0001_0001_0001_0001
Row = tuple[float, ...]
Judge = Callable[[Sequence[Row]], Any]


def bits(cards: int) -> Iterator[int]:
    while cards:
        yield cards & -cards
        cards &= cards - 1


@lru_cache(maxsize=4096)
def points(cards: int) -> int:
    return sum(min((bit.bit_length() - 1) % 16, 10) for bit in bits(cards))


def same_rank(cards: int) -> int:
    return ((cards | cards >> 16 | cards >> 32 | cards >> 48) & ROW) * COLUMN


def paired_ranks(cards: int) -> int:
    a, b, c, d = cards, cards >> 16, cards >> 32, cards >> 48
    return ((a & b | c & d | (a | b) & (c | d)) & ROW) * COLUMN


def completing(cards: int) -> int:
    """The cards that make a meld with two of these."""
    up, down = cards << 1 & ALL, cards >> 1 & ALL
    return (up & cards << 2 | down & cards >> 2 | up & down | paired_ranks(cards)) & ALL


def partners(cards: int) -> int:
    return (cards << 1 | cards << 2 | cards >> 1 | cards >> 2 | same_rank(cards)) & ALL


RUNS = [
    (1 << size) - 1 << 16 * place + low
    for place in range(4)
    for size in range(3, 9)
    for low in range(1, 15 - size)
]
SETS = [sum(c) for n in range(1, 14) for k in (3, 4) for c in combinations(bits(COLUMN << n), k)]
THREES = {bit: [m for m in RUNS + SETS if m & bit and m.bit_count() == 3] for bit in CARD}


@cache
def openings(least: int) -> list[int]:
    """The melds that are worth enough, and would not be with a card less."""
    melds = {meld for meld in RUNS + SETS if points(meld) >= least}
    return sorted(meld for meld in melds if not any(meld ^ bit in melds for bit in bits(meld)))


class Group(NamedTuple):
    """A meld, or cards to add to the table, with the cards that could then join it."""

    cards: int
    ends: int
    fills: int
    swaps: int = 0
    jokers: int = 0
    meld: int = 0
    """With the cards that its jokers stand for."""


@lru_cache(maxsize=4096)
def group(meld: int, cards: int) -> Group:
    jokers = (meld ^ cards).bit_count()
    if meld & meld << 1:
        return Group(cards, (meld << 1 | meld >> 1) & ALL & ~meld, 0, meld ^ cards, jokers, meld)
    others = same_rank(meld) & ~cards
    return Group(cards, 0, others, others if jokers else 0, jokers, meld)


@lru_cache(maxsize=4096)
def runs_in(row: int, jokers: int) -> list[int]:
    """Within one suit. A joker ends a run only when the run needs it as a third card."""
    return [
        run
        for run in RUNS[: len(RUNS) // 4]
        if (gaps := run & ~row).bit_count() == jokers
        and (run.bit_count() == 3 or not gaps & ~(run << 1 & run >> 1))
    ]


def melds_in(cards: int, jokers: int) -> list[Group]:
    """Those with just this many jokers, which is 0 or 1."""
    melds = [run << at for at in (0, 16, 32, 48) for run in runs_in(cards >> at & ROW, jokers)]
    for bit in bits(paired_ranks(cards) & ROW):
        held = cards & COLUMN * bit
        if jokers and held.bit_count() == 2:
            melds.append(held | next(bits(COLUMN * bit ^ held)))
        elif not jokers and held.bit_count() > 2:
            melds += [held] if held.bit_count() == 3 else [held, *(held ^ b for b in bits(held))]
    return [group(meld, meld & cards) for meld in melds]


@lru_cache(maxsize=256)
def room_on(table: tuple[Meld, ...], packs: int) -> Group:
    ends = fills = swaps = 0
    for meld in table:
        low = rank(meld[0])
        if low == rank(meld[1]):
            fills |= COLUMN << low if len(meld) < 4 * packs else 0
            swaps |= COLUMN << low if "=" in meld[-1] else 0
        else:
            first = BIT[f"{suit(meld[0])}{low}"]
            ends |= (first >> 1 | first << len(meld)) & ALL
            swaps |= sum(BIT[card[2:]] for card in meld if "=" in card)
    return Group(0, ends, fills, swaps)


class Split(NamedTuple):
    groups: tuple[Group, ...]
    loose: int
    jokers: int

    def add(self, more: Group) -> "Split":
        return Split((*self.groups, more), self.loose ^ more.cards, self.jokers - more.jokers)

    def untidiness(self) -> int:
        loose = self.loose
        return 3 * loose.bit_count() - (completing(loose) != 0) + len(self.groups) // 2


def splits(cards: int, jokers: int, room: Group) -> list[Split]:
    """The tidiest few without jokers, and what jokers can then make of their loose cards."""
    found = [Split((), cards, jokers)]
    for meld in melds_in(cards, 0):
        found += [split.add(meld) for split in found if split.loose & meld.cards == meld.cards]
    distinct = {split.loose: split for split in (add_to(room, each) for each in found[::-1])}
    best = sorted(distinct.values(), key=Split.untidiness)[:MOST_SPLITS]
    best = latest = [
        s for s in best if s.untidiness() <= best[0].untidiness() + 6 or not best[0].loose
    ]
    for _ in range(jokers):
        latest = [split.add(meld) for split in latest for meld in melds_in(split.loose, 1)]
        latest = sorted(latest, key=lambda s: (s.untidiness(), points(s.loose)))[:MOST_SPLITS]
        best = best + latest
    return best


def add_to(room: Group, split: Split) -> Split:
    added, ends = split.loose & room.fills, room.ends
    while fits := split.loose & ends & ~added:
        added, ends = added | fits, ends | (fits << 1 | fits >> 1) & ALL
    return split.add(Group(added, ends, 0)) if added else split


def masks(cards: Sequence[str]) -> tuple[int, int]:
    """The natural cards, and those of them that are there twice."""
    once = twice = 0
    for card in cards:
        bit = BIT.get(card, 0)
        once, twice = once | bit, twice | once & bit
    return once, twice


class Others:
    """What the history shows of the cards that are not ours."""

    def __init__(self, view: View) -> None:
        seats = len(view.opened)
        following = (view.you + 1) % seats
        held, refused, takes, idle, top = list[str](), 0, 0, 0, 0
        for who, action, cards, _ in view.history:
            if who == following and action == "stock":
                refused, idle = refused | top, idle + 1
            elif who == following and action == "pile":
                held, takes, idle = [*held, *cards], takes + 1, idle + 1
            elif who == following and action != "shuffle":
                for card in cards:
                    if (card := JOKER if "=" in card else card) in held:
                        held.remove(card)
                held += [JOKER] * (action == "swap")
                refused |= BIT.get(cards[0], 0) * (action == "discard")
                idle *= action == "discard"
            top = BIT.get(cards[0], 0) if action == "discard" else top
        seen = [*view.hand, *view.pile, *held, *(card for meld in view.table for card in meld)]
        self.known, self.refused = masks(held)[0], refused
        self.unseen = ALL & ~masks(seen)[view.packs - 1]
        self.jokers = min(2, view.jokers * view.packs - sum(card[0] == JOKER for card in seen))
        self.opened, self.least = view.opened[following], view.opening
        hidden = view.hand_sizes[following] - len(held)
        self.share = hidden / (hidden + view.stock_size)
        size = min(n for seat, n in enumerate(view.hand_sizes) if seat != view.you)
        self.row: Row = (
            *(self.opened, size / 4, size == 1, size == 2, size == 3, min(view.round, 12) / 4),
            *(min(idle, 6) / 2, min(takes, 4) / 2, held.count(JOKER), self.jokers),
        )
        self._feeding: dict[int, Row] = {0: (0, 0, 0, 0, 1)}

    def feeding(self, bit: int) -> Row:
        """The melds and the openings that a discard may make for the next seat."""
        if bit not in self._feeding:
            melds = opens = 0.0
            for meld in THREES[bit]:
                if not (meld ^ bit) & ~(self.unseen | self.known):
                    chance = self.share ** (meld & self.unseen & ~bit).bit_count()
                    melds += chance
                    opens += chance * (not self.opened and points(meld) >= self.least - 3)
            near = partners(bit)
            refused, known = (near & self.refused).bit_count(), (near & self.known).bit_count()
            self._feeding[bit] = (3 * melds, 3 * opens, min(refused, 2), known, 0)
        return self._feeding[bit]


class Hand:
    """Our cards once the steps that are always right have been made: an opening, and swaps."""

    def __init__(self, view: View, others: Others, steps: tuple[Any, ...] = ()) -> None:
        for step in steps:
            view = after(view, step)
        self.opened = view.opened[view.you]
        while self.opened and (swaps := find_swaps(view.hand, view.table)):
            view, steps = after(view, swaps[0]), (*steps, swaps[0])
        self.view, self.others, self.steps = view, others, steps
        self.cards, self.twins = masks(view.hand)
        self.jokers, self.room = view.hand.count(JOKER), room_on(view.table, view.packs)
        self.splits = splits(self.cards, self.jokers * self.opened, self.room)
        self.near_openings = [
            meld
            for meld in ([] if self.opened else openings(view.opening))
            if meld & self.cards and (meld & ~self.cards).bit_count() <= self.jokers + 2
        ]

    def ways_to_open(self) -> list[Any]:
        ways = [group(meld, meld & self.cards) for meld in self.near_openings]
        ways = [way for way in ways if way.jokers <= self.jokers]
        ways.sort(key=lambda way: (way.jokers, (way.swaps & self.others.unseen).bit_count()))
        spare = [way for way in ways if way.meld.bit_count() < len(self.view.hand)]
        return list(map(meld_step, spare[:MOST_OPENINGS]))

    def may_go_out(self) -> bool:
        """Errs towards yes."""
        spare = 1 + 2 * self.jokers if self.view.packs == 1 else len(self.view.hand)
        return self.opened and any(
            s.loose.bit_count() <= spare - 2 * (self.jokers - s.jokers) for s in self.splits
        )

    def opening_outs(self, discard: int) -> Row:
        """The cards that would let it open, and roughly the pairs of cards."""
        if self.opened:
            return (1, 0, 0, 0)
        lacking, unseen = ~(self.cards ^ discard & ~self.twins), self.others.unseen
        outs = nearer = pairs = 0
        for meld in self.near_openings:
            missing = meld & lacking
            short, live = missing.bit_count() - self.jokers, missing & unseen
            if short <= 1:
                outs |= live
            elif short == 2 and live.bit_count() >= 2:
                nearer, pairs = nearer | live, pairs + 1
        return (0, outs.bit_count() ** 0.5, (nearer & ~outs).bit_count() / 6, pairs**0.5)

    def row(self, split: Split, discard: int, laid: tuple[Group, ...]) -> Row:
        """What the network is told of the hand that is left. See FEATURES."""
        others, unseen = self.others, self.others.unseen
        loose = split.loose & ~discard | self.twins & ~(discard & ~split.loose)
        count = split.loose.bit_count() + self.twins.bit_count() - bool(discard)
        jokers = split.jokers if self.opened else self.jokers
        _, ends, fills, swaps, _, _ = self.room
        shown, shown_swaps, held, spare = ends | fills, swaps, 25 * jokers, False
        for each in split.groups:
            ends, fills, swaps = ends | each.ends, fills | each.fills, swaps | each.swaps
            if each in laid:
                shown, shown_swaps = shown | each.ends | each.fills, shown_swaps | each.swaps
            else:
                held += points(each.cards) + 25 * each.jokers
                spare = spare or each.meld.bit_count() != 3
        pairing = completing(loose)
        melds = pairing & unseen if count + spare + jokers > 2 else 0
        bridges = ends & unseen & (loose << 1 | loose >> 1)
        fits, near = (ends | fills | swaps) & unseen, partners(loose) & unseen
        hopeful = loose & (bridges << 1 | bridges >> 1 | in_melds(loose, melds))
        if jokers:
            ways_out = near | fits if count <= 2 * jokers else melds if count == 4 else 0
        else:
            ways_out = fits if count == 1 else melds | bridges * (count == 2) if count < 4 else 0
        return (
            *(min(count, 9) / 3, count == 1, count == 2, count == 3, count == 4, jokers),
            *(points(loose) / 20, held / 20, spare, hopeful.bit_count() / 2, pairing != 0),
            *(melds.bit_count() / 3, bridges.bit_count(), (fits & ~melds).bit_count() / 3),
            *((near & ~melds).bit_count() / 8, (swaps & unseen).bit_count()),
            ways_out.bit_count() ** 0.5,
            *((shown & unseen).bit_count() / 3, (shown & others.known).bit_count()),
            *((shown_swaps & unseen).bit_count(), (shown_swaps & others.known).bit_count()),
            *self.opening_outs(discard),
            *others.feeding(discard),
            *others.row,
        )

    def move(self, laid: tuple[Group, ...], discard: int) -> Any:
        view = self.view
        steps = [*self.steps, *(meld_step(each) for each in laid if each.meld)]
        cards = [CARD[bit] for each in laid if not each.meld for bit in bits(each.cards)]
        while cards and (additions := find_additions(cards, view.table, view.packs)):
            view = after(view, additions[0])
            steps.append(additions[0])
            cards.remove(additions[0][2])
        return [steps, CARD[discard]]


FEATURES = (
    "loose", "one", "two", "three", "four", "jokers", "points", "held_points", "spare", "hopeful",
    "pair", "melds", "bridges", "fits", "partners", "swaps", "ways_out", "shown", "shown_known",
    "exposed", "exposed_known", "opened", "opening_outs", "opening_cards", "opening_pairs", "feeds",
    "feeds_opening", "refused", "collected", "drawing", "their_opened", "their_size", "their_one",
    "their_two", "their_three", "round", "their_idle", "their_takes", "their_jokers",
    "unseen_jokers",
)  # fmt: skip


def in_melds(loose: int, outs: int) -> int:
    """The loose cards that one of the outs would meld."""
    cards = loose | outs
    runs = (
        cards & cards >> 1 & cards >> 2 & (loose & loose >> 1 | (loose | loose >> 1) & loose >> 2)
    )
    return runs | runs << 1 | runs << 2 | paired_ranks(loose) & same_rank(outs)


def meld_step(meld: Group) -> Any:
    start = 0 if meld.meld & meld.meld << 1 else 1  # A joker in a set has no suit.
    return "meld", [CARD[b] if b & meld.cards else f"J={CARD[b][start:]}" for b in bits(meld.meld)]


def act(view: View) -> Any:
    return choose(view, network)[0]


def choose(view: View, judge: Judge) -> tuple[Any, Row | None]:
    """The move and, if the network picked it, what the network was told."""
    others = Others(view)
    if view.asked == "turn":
        return best_turn(view, others, judge)[1:]
    if view.asked == "start":
        first = best_discard([Hand(view, others)], judge)[2]
        rest = list(view.hand)
        rest.remove(CARD[first])
        second = best_discard([Hand(replace(view, hand=tuple(rest)), others)], judge)[2]
        return [CARD[first], CARD[second]], None
    if (top := view.pile[-1]) == JOKER:
        return "pile", None
    history = (*view.history, Event(view.you, "pile", (top,)))
    taken = replace(view, hand=(*view.hand, top), pile=view.pile[:-1], history=history)
    taking, (_, discard), _ = best_turn(taken, others, judge)
    hand = Hand(view, others)
    rows = [hand.row(split, 0, ()) for split in hand.splits]
    worths = judge(rows)
    if taking == np.inf or (discard != top and taking > worths.max()):
        return "pile", None
    return "stock", rows[worths.argmax()]


def best_turn(view: View, others: Others, judge: Judge) -> tuple[float, Any, Row | None]:
    closed = Hand(view, others)
    hands = [Hand(view, others, (step,)) for step in closed.ways_to_open()] or [closed]
    if any(hand.may_go_out() or not hand.cards for hand in hands):
        first: Any = legal_moves(view)[0]
        left = view
        for step in first[0]:
            left = after(left, step)
        if len(left.hand) == 1 or not all(hand.cards for hand in hands):
            return np.inf, first, None
    hand, split, discard = best_discard(hands, judge)
    sizes = range(len(split.groups) * hand.opened + 1)
    choices = [laid for size in sizes for laid in combinations(split.groups, size)]
    rows = [hand.row(split, discard, laid) for laid in choices]
    worths = judge(rows)
    best = worths.argmax()
    return worths[best], hand.move(choices[best], discard), rows[best]


def best_discard(hands: list[Hand], judge: Judge) -> tuple[Hand, Split, int]:
    options = [
        (hand, split, discard)
        for hand in hands
        for split in hand.splits
        for discard in bits(split.loose | hand.twins)
    ] or [(h, Split((), h.cards, h.jokers), bit) for h in hands for bit in bits(h.cards)]
    rows = [hand.row(split, bit, split.groups * hand.opened) for hand, split, bit in options]
    return options[int(judge(rows).argmax())]


def network(rows: Sequence[Row]) -> Any:
    """In whole numbers, so that every machine gets the same."""
    inputs = np.rint(np.array(rows, float) * 32)
    return np.maximum(inputs @ LAYER[:-2] + 32 * LAYER[-2], 0) @ LAYER[-1]


# For each hidden unit, in 200ths: the weights of the features, its bias, and its own weight.
WEIGHTS = """
-14 -67 55 2 -39 -13 0 6 -23 -29 -17 2 -53 -9 -53 -125 -16 -25 75 -127 50 -263 -6 1 29 -105 44 6 85
34 29 -76 19 5 64 24 30 72 15 -43 0 55
48 -39 -11 -7 -49 -75 18 -4 -17 0 0 12 38 16 22 3 -42 20 97 30 -90 -129 -36 -11 15 21 -26 5 62 -31
31 3 -1 22 -49 11 -17 -32 56 13 16 -22
-15 14 69 -4 -18 -136 -38 -19 7 30 -22 13 25 49 -11 -14 41 18 65 -4 -63 -319 -19 7 19 46 -96 -20 70
-63 25 -36 -6 -94 48 32 13 3 2 -50 29 -49
-5 19 44 54 17 -17 -18 7 24 -2 -2 -1 5 20 0 -10 -6 33 32 15 -74 -351 -73 -42 -34 25 2 7 26 18 7 40
-6 36 72 -3 -2 18 8 20 53 -99
29 15 -69 -39 13 8 12 12 24 -3 19 -10 -26 -6 4 28 -4 39 84 21 114 -89 -36 0 -11 -5 6 16 20 -22 72
-31 -18 -52 48 18 16 19 27 -13 14 -18
-15 -94 66 36 -82 26 15 4 88 -14 -10 3 8 -12 29 23 -15 -74 117 -3 -55 10 -64 -41 -50 -2 26 4 11 6
-132 5 -6 -31 -84 3 -52 5 69 -49 3 32
-95 15 35 47 -57 -19 26 -4 2 -47 -16 15 2 19 -28 10 61 -28 21 -6 -78 23 -158 -90 -102 -6 14 0 23 20
-82 43 -1 21 19 -5 7 23 28 17 0 38
-65 -7 5 -102 15 -6 -10 3 -56 -40 -29 -18 -28 38 -36 -5 27 11 -121 -1 -122 -9 -61 -30 -33 19 -75 -38
27 28 -130 6 -3 32 -107 24 16 -40 56 21 -14 26
13 -20 -37 52 32 6 22 22 34 -27 -85 -218 94 -36 -35 -9 16 -6 52 15 25 -100 -20 -28 4 -23 32 13 -73
-19 -22 15 -2 17 62 32 2 -29 43 12 15 -36
-29 -12 19 68 32 20 7 13 11 -1 8 26 6 20 10 -9 -19 -62 -24 -13 -27 52 -26 -13 11 13 -173 34 97 -36
-64 5 -1 53 -52 -29 21 14 -161 -64 15 16
50 -7 73 -172 -113 -24 19 -7 -56 -10 7 -1 -35 -34 24 7 -35 4 46 11 21 -118 -11 -4 11 5 16 -12 -22
-21 0 19 -4 -26 12 21 14 -5 7 22 24 -24
11 -5 20 17 -3 -84 61 -28 50 -45 -40 -102 8 -57 -37 -4 -47 8 -107 6 123 7 -30 -60 -57 -15 -45 -1 3
-12 -138 16 22 -90 29 34 13 3 27 32 11 -35
-40 3 35 22 65 -66 -19 -31 -3 -2 12 15 33 48 -4 -5 48 -14 61 -8 -84 22 -14 -60 -83 -13 -64 0 -10 3
-71 22 39 -72 27 -3 10 -11 47 9 10 16
26 2 -13 -13 76 33 -21 -4 11 6 -4 -13 -7 18 24 -1 25 0 42 7 105 -160 -38 -6 6 20 -30 -11 7 -35 59
-12 -30 -54 12 13 5 -12 28 12 32 -27
-43 10 -23 73 30 67 18 37 -21 14 41 11 26 40 -7 -23 -2 -34 95 20 -91 16 -24 -11 -6 0 -33 -4 -8 4
-207 13 83 8 -76 -13 -21 11 -37 -88 -1 45
45 -133 -2 -105 18 -41 -21 -86 -2 28 10 16 23 -24 26 -3 72 -26 62 -11 -21 -175 -29 -9 1 0 -23 9 -172
-9 32 -29 107 21 4 14 -29 -4 -59 -19 -2 -18
-84 30 -18 20 -69 -16 -6 0 50 -3 -6 42 40 33 -7 2 49 -53 -119 -19 -35 -15 14 13 0 -1 -46 -4 -7 24
-111 27 -133 -82 -116 -26 26 -16 12 21 -26 32
-59 -4 -60 27 -64 -69 -77 5 21 11 2 10 62 39 -58 -7 27 14 -95 -21 -11 -17 -12 37 16 48 -22 -19 -79
49 12 -42 -40 36 -143 -19 18 -4 -157 -24 17 -29
-54 -6 -49 81 -123 -22 12 -16 19 1 -19 21 59 -60 -9 34 16 -26 95 16 82 8 -69 -32 -44 -56 66 1 -16 19
-11 -8 -66 31 -7 26 -25 -10 72 44 -8 19
-49 10 -22 -42 -40 -53 35 -19 36 -28 -73 1 -23 0 -47 -34 39 10 15 -9 18 30 -138 -90 -101 -161 105 4
49 23 2 15 -29 -22 63 1 -39 -4 16 39 -13 18
11 18 -58 -21 -22 24 -72 -105 -81 4 -7 4 5 -9 28 -1 -36 -6 -14 1 -16 38 5 -7 3 -99 23 -21 13 -222 49
-11 88 -19 52 7 20 10 123 4 41 15
2 -2 31 51 61 36 8 34 -14 8 -4 -5 -27 1 -7 18 6 4 -2 -15 167 -166 -40 12 -11 -7 15 -7 -37 -28 44 -42
36 -4 26 -2 37 1 -147 6 33 -31
-3 0 -8 -2 8 1 -7 -4 -1 -4 0 0 -2 -5 -6 -4 3 0 1 -7 0 -6 2 -7 -5 0 -1 -4 6 -1 -2 -4 -3 -1 -1 1 0 -8
-3 -1 7 -1
-18 0 2 57 74 -203 -66 -45 -32 11 25 17 -1 14 6 8 7 -11 72 1 25 40 -194 -80 -62 -19 -72 -6 -64 5 4
-4 21 -3 46 19 36 2 73 29 19 19
15 -32 -80 11 -24 44 60 26 -7 -4 -22 -19 7 13 -21 -29 17 28 20 14 123 -85 -48 -9 -26 29 9 -6 31 -56
4 -47 13 -4 22 36 -13 6 100 18 2 -33
-47 -12 -80 51 -37 -43 -41 20 34 19 9 7 -87 26 -35 -32 -8 -133 8 -28 -4 -131 26 4 -6 0 -52 15 84 33
42 36 -71 -38 -2 -62 20 -136 -12 -26 9 42
7 -1 -38 12 -13 16 -19 43 37 -5 -13 17 -31 9 -56 -16 -44 30 -66 14 -9 11 29 -18 -61 -176 5 -34 65 8
-7 -100 18 -26 77 9 -61 0 71 11 10 35
-49 36 0 27 29 8 7 35 22 12 -6 11 19 29 -6 -22 25 -26 -21 -36 -152 51 34 -23 11 14 -25 -10 -74 28
-81 34 -27 -19 -147 -17 14 9 -21 -30 -2 22
2 6 3 -1 1 3 0 -3 -5 -2 -5 -3 -6 -8 -4 -1 -7 -5 0 -2 2 -4 -4 -9 3 2 -4 -2 5 1 -5 0 5 -1 1 -8 -3 3 -4
-5 7 1
-41 64 -72 -26 -2 -76 30 59 12 15 -7 -13 6 -41 -5 -42 -37 -131 -53 -30 19 -72 18 29 31 4 -1 12 59 17
-21 -6 78 7 51 3 -2 -30 -60 -45 -7 32
-3 66 -25 -20 48 -3 15 -25 8 6 15 -7 6 15 6 -2 26 39 114 -2 -19 -81 -39 14 11 25 -46 -16 -7 -42 83
-34 2 -12 33 -14 24 11 -17 -32 22 -15
-23 30 34 28 54 60 -47 3 9 15 2 29 11 47 28 4 18 3 2 -3 -118 82 10 4 -66 -4 -14 8 39 1 -48 34 17 21
-19 -23 -14 4 6 -8 28 26
"""
LAYER = np.array(WEIGHTS.split(), float).reshape(-1, len(FEATURES) + 2).T
