"""Looks two cards ahead, weighing each by its chance to turn up, and reads the next seat's melds.

Play-outs are too noisy here to tell two discards apart in the time allowed, so it samples only to
learn what is certain: the cards that others hold, and the order of a turned stock. A set of winning
hands is an integer with a bit for each, and `near[n]` holds those that lack at most n cards.
"""

import random
from collections.abc import Iterable
from itertools import pairwise
from math import prod

from referee.games.rummy import MELDS, View, is_winning
from referee.search import sample

HAZARD = 0.07
"""The chance that the game ends while we wait for one more card."""
ODDS = ((0.62, 0.324, 0.143), (0.322, 0.242, 0.041), (0.177, 0.233, 0), (0.08, 0.21, 0))
"""By the cards lacking, a, b and c in: odds of winning = a * ways ** b * longer ways ** c."""
SHORTLIST, CARDS_AHEAD = 3, 14
HELD, WAITED_FOR, BURIED = 9.0, 0.45, 0.08
"""How well a card fits a meld that a seat collects, beside an unseen one, by where the card is."""
REFUSED = 0.3
"""What is left of that fit when the seat has just returned or passed the card."""
HELPING, WINNING = 0.3, 0.07
"""The part of our chances lost by a card that the next seat needs; and more for each round."""
RELEASED = 0.25
"""How likely a card in another hand is to come to us, beside one in the stock."""

THREES, FOURS = ([meld for meld in MELDS if len(meld) == size] for size in (3, 4))
WINS = sorted({tuple(sorted({*a, *b})) for a in THREES for b in FOURS if len({*a, *b}) == 7})
ALL_WINS = (1 << len(WINS)) - 1


def wins_by_card() -> list[int]:
    digits = [bytearray(b"0" * len(WINS)) for _ in range(52)]
    for place, win in enumerate(WINS):
        for card in win:
            digits[card][place] = ord("1")
    return [int(each, 2) for each in digits]


WITH = wins_by_card()
WITHOUT = [ALL_WINS ^ wins for wins in WITH]
Near = list[int]


def act(view: View) -> int:
    cards = [*view.hand, view.exposed] if view.asked == "phase0" else list(view.hand)
    for card in cards:
        if is_winning(other for other in cards if other != card):
            return 0 if view.asked == "phase0" else card
    table = Table(view, cards)
    if view.asked == "phase1":
        return table.best_discard(cards, view.hand[:7] if view.choice == 0 else cards)[1]
    near = nearness(view.hand, table.live_wins)
    if not near[lacking(near) + 1] & WITH[view.exposed]:
        return 1
    taking = table.worth(*table.after(list(view.hand), near, view.exposed), 2)
    return int(taking < table.worth_of_drawing(list(view.hand), without_card(near, view.exposed)))


def with_card(near: Near, card: int) -> Near:
    wins = WITH[card]
    return [nearer | farther & wins for nearer, farther in pairwise(near)] + near[-1:]


def without_card(near: Near, card: int) -> Near:
    """A card that is returned or passed is as good as gone."""
    wins = WITHOUT[card]
    return [each & wins for each in near]


def nearness(cards: Iterable[int], wins: int) -> Near:
    near = [0] * 7 + [wins] * 3
    for card in cards:
        near = with_card(near, card)
    return near


def lacking(near: Near) -> int:
    return next((count for count in range(7) if near[count]), 7)


def estimate(count: int, ways: int, longer_ways: int) -> float:
    if not count:
        return 1.0
    scale, power, longer_power = ODDS[min(count, 4) - 1]
    odds: float = scale * ways**power * longer_ways**longer_power
    return odds / (1 + odds) / max(1, count - 3)


def estimate_of(near: Near) -> float:
    count = lacking(near)
    return estimate(count, near[count].bit_count(), near[count + 1].bit_count())


def waiting(gains: list[tuple[float, float, int]]) -> float:
    """The worth of waiting for just those cards that are worth more than waiting."""
    worth, won, ended = 0.0, 0.0, HAZARD
    for after, chance, _ in gains:
        if after > worth:
            won, ended = won + after * chance, ended + chance
            worth = won / ended
    return worth


class Table:
    """Which cards are likely to come, and which the next seat needs."""

    def __init__(self, view: View, ours: list[int]) -> None:
        self.view, rng = view, random.Random(random.getrandbits(64))
        others = [(view.you + step) % view.players for step in range(1, view.players)]
        worlds = [sample(view, rng) for _ in range(6)]
        known = {s: set.intersection(*(set(w.view(s).hand) for w in worlds)) for s in others}
        placed = {*ours, *view.pile}.union(*known.values())
        self.unseen = [card for card in range(52) if card not in placed]
        self.held = [float(card in placed) for card in range(52)]
        for seat in reversed(others):
            self.needs = self.read(seat, known[seat], ours)
        self.in_stock = {card: max(0.05, 1 - self.held[card]) for card in self.unseen}
        weights = {c: w + RELEASED * (1 - w) for c, w in self.in_stock.items()}
        # The pile is the next stock, so its cards come back once this stock is nearly out.
        weights |= dict.fromkeys(view.pile, 0.8 ** (view.stock_size / view.players + 1))
        total = sum(weights.values()) or 1
        self.chances = [(w / total, c) for c, w in weights.items() if w > 0.1 and c not in ours]
        self.live_wins = ALL_WINS
        for card in set(range(52)) - {card for _, card in self.chances} - set(ours):
            self.live_wins &= WITHOUT[card]
        if not self.live_wins:
            self.live_wins = ALL_WINS
        if view.asked == "phase0":
            for world in worlds:
                world.apply(1)
            if len(drawn := {world.view(view.you).hand[-1] for world in worlds}) == 1:
                self.in_stock = dict.fromkeys(drawn, 1.0)

    def read(self, seat: int, known: set[int], ours: list[int]) -> list[float]:
        """Adds to `held` what the seat may hold, and gives the chance that it needs each card."""
        fit = [BURIED] * 52
        for cards, value in ((self.unseen, 1.0), (ours, WAITED_FOR), (known, HELD)):
            for card in cards:
                fit[card] = value
        turns = [turn for turn in self.view.history if turn.who == seat]
        for age, turn in enumerate(reversed(turns)):
            for card in {turn.returned, turn.exposed} - known:
                fit[card] *= min(1, REFUSED * (1 + age / 2))
        in_melds = [0.0] * 52
        for melds in (THREES, FOURS):
            weights = [prod(map(fit.__getitem__, meld)) for meld in melds]
            total = sum(weights)
            for meld, weight in zip(melds, weights, strict=True):
                for card in meld:
                    in_melds[card] += weight / total
        scale = (7 - len(known)) / (sum(in_melds[card] + 0.03 for card in self.unseen) or 1)
        for card in self.unseen:
            self.held[card] += scale * (in_melds[card] + 0.03)
        return in_melds

    def safety(self, card: int) -> float:
        cost = HELPING / (self.view.players - 1) + WINNING * min(self.view.round, 10)
        return max(0.01, 1 - cost * self.needs[card])

    def best_discard(self, cards: list[int], choices: Iterable[int]) -> tuple[float, int]:
        near = nearness(cards, self.live_wins)
        kept = {card: without_card(near, card) for card in choices}
        ranked = sorted(
            kept, key=lambda card: -self.worth(cards, kept[card], 1) * self.safety(card)
        )
        return max(
            (self.worth([c for c in cards if c != card], kept[card], 2) * self.safety(card), card)
            for card in ranked[:SHORTLIST]
        )

    def after(self, hand: list[int], near: Near, card: int) -> tuple[list[int], Near]:
        """The hand once it has taken the card and returned its least useful one."""
        near = with_card(near, card)
        count = lacking(near)
        nearest, longer = near[count], near[count + 1]

        def loss(spare: int) -> float:
            wins = WITHOUT[spare]
            ways = (nearest & wins).bit_count()
            return -estimate(count, ways, (longer & wins).bit_count()) if ways else 0

        spare = min(hand, key=loss)
        return [card, *(each for each in hand if each != spare)], without_card(near, spare)

    def gains(self, hand: list[int], near: Near, depth: int) -> list[tuple[float, float, int]]:
        """For each card that helps, best first: the worth with it, its chance, and the card."""
        count = lacking(near)
        nearest, longer, longest = near[count : count + 3]
        ways, longer_ways, gains = nearest.bit_count(), longer.bit_count(), []
        for chance, card in self.chances:
            if card not in hand and (opened := (longer & WITH[card]).bit_count()):
                if shortened := (nearest & WITH[card]).bit_count():
                    after = estimate(count - 1, shortened, ways + opened - shortened)
                else:
                    more = (longest & WITH[card]).bit_count() - opened
                    after = estimate(count, ways + opened, longer_ways + more)
                gains.append((after, chance, card))
        gains.sort(reverse=True)
        if depth > 1:
            gains = [
                (self.worth(*self.after(hand, near, card), 1) if after < 1 else 1.0, chance, card)
                for after, chance, card in gains[:CARDS_AHEAD]
            ]
            gains.sort(reverse=True)
        return gains

    def worth(self, hand: list[int], near: Near, depth: int) -> float:
        return waiting(self.gains(hand, near, depth)) if lacking(near) else 1.0

    def worth_of_drawing(self, hand: list[int], near: Near) -> float:
        gains = self.gains(hand, near, 2)
        worth, total = waiting(gains), sum(self.in_stock.values()) or 1
        return worth + sum(
            self.in_stock.get(card, 0) / total * max(0, after - worth) for after, _, card in gains
        )
