"""Fills in the other hands and the stock from a view.

Every card that a seat got unseen came from a stock: the shuffled packs, or a later one made of
known discards. A card that the seat then showed accounts for one of its draws, and for one copy of
that card in the same stock. The copies left over are dealt to the draws left over.
"""

from collections import Counter, defaultdict
from random import Random
from typing import NamedTuple

from referee.games._dealing import impossible_view, in_random_order
from referee.games.joker._cards import JOKER, as_held, deck
from referee.games.joker._view import View, dealt_sizes

_DISPLACING = 0.01
"""The weight of a source for each card that it displaces, beside one that is free."""
_STEPS_A_CARD = 20


class _Shown(NamedTuple):
    """A card that a seat put down, or that we hold, which it was not seen to take."""

    seat: int
    card: str
    draws: dict[int, range]
    """For each stock that it may have come from, the seat's draws from that stock until then."""


class _Source(NamedTuple):
    stock: int
    draw: int


def sampler_for(view: View) -> "Sampler":
    """Sharing out the cards of many stocks is a hard puzzle, so the oldest are merged if need be.

    That takes two packs and a dozen shuffles. A hand may then hold a card from a stock whose
    draws its seat has all shown since.
    """
    shuffles = sum(event.action == "shuffle" for event in view.history)
    for merged in (0, *range(shuffles // 2, shuffles + 1)):
        if (sampler := Sampler(view, merged)).sources is not None:
            return sampler
    raise impossible_view()


class Sampler:
    """What a view's history shows, worked out once for all its samples."""

    def __init__(self, view: View, merged: int = 0) -> None:
        """The first `merged` shuffles are taken as part of the first stock."""
        self._view = view
        cards_in_play = deck(view.packs, view.jokers)
        self._stocks = [Counter(cards_in_play)]
        # A time is a place in the history. It puts each sampled hand in the order of its draws.
        self._times = [[[-1] * size] for size in dealt_sizes(len(view.hand_sizes))]
        """For each seat and stock, the time of each draw."""
        self._taken: list[list[tuple[int, str]]] = [[] for _ in view.hand_sizes]
        """The cards that each seat was seen to take and still holds, with their times."""
        self._shown: list[_Shown] = []
        self._hidden = Counter(cards_in_play)
        self._origins = defaultdict(list, {card: [0] for card in cards_in_play})
        """The stocks that each card's hidden copies may be from."""
        for time, (who, action, cards, _) in enumerate(view.history):
            if action == "stock":
                self._times[who][-1].append(time)
            elif action == "pile":
                self._taken[who].append((time, cards[0]))
            elif action == "shuffle":
                self._add_stock(cards, merge=merged > 0)
                merged -= 1
            else:
                for card in cards:
                    self._show(who, as_held(card))
                if action == "swap":
                    self._taken[who].append((time, JOKER))
        for card in view.hand:
            self._show(view.you, card)
        self.sources = self._find_sources(Random(0))

    def _add_stock(self, cards: tuple[str, ...], merge: bool) -> None:
        if not merge:
            self._stocks.append(Counter())
            for times in self._times:
                times.append([])
        self._stocks[-1].update(cards)
        self._hidden.update(cards)
        for card in cards:
            if len(self._stocks) - 1 not in self._origins[card]:
                self._origins[card].append(len(self._stocks) - 1)

    def _show(self, seat: int, card: str) -> None:
        # Supposing that it is the copy that the seat was seen to take rules out no hand.
        for entry in self._taken[seat]:
            if entry[1] == card:
                self._taken[seat].remove(entry)
                return
        times = self._times[seat]
        draws = {stock: range(len(times[stock])) for stock in self._origins[card] if times[stock]}
        if not draws:
            raise impossible_view()
        self._shown.append(_Shown(seat, card, draws))
        self._hidden[card] -= 1
        if not self._hidden[card]:
            self._origins[card] = []

    def _find_sources(self, rng: Random) -> dict[tuple[int, _Source], int] | None:
        """Gives each shown card a draw of its own, and maps (seat, draw) to the card's number.

        With two packs a card may be from either of two stocks, and an early choice can leave a
        later card no source. That card then displaces one, which looks again. None if this goes
        on too long.
        """
        shown, sizes = self._shown, [stock.total() for stock in self._stocks]
        owners: dict[tuple[int, _Source], int] = {}
        sources: dict[int, _Source] = {}
        copies: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        is_movable = [len(each.draws) > 1 for each in shown]
        waiting = sorted(range(len(shown)), key=lambda n: (is_movable[n], n), reverse=True)

        def displace(number: int) -> None:
            (seat, card, _), source = shown[number], sources.pop(number)
            del owners[seat, source]
            copies[source.stock, card].remove(number)
            waiting.append(number)

        for _ in range(_STEPS_A_CARD * len(shown) + 1):
            if not waiting:
                return owners
            number = waiting.pop()
            seat, card, draws = shown[number]
            options, weights = [], []
            for stock, places in draws.items():
                spare = self._stocks[stock][card] - len(copies[stock, card])
                free = [d for d in places if (seat, (stock, d)) not in owners]
                options.append(_Source(stock, free[-1] if free else rng.choice(places)))
                ways = (len(free) or _DISPLACING) * (spare or _DISPLACING)
                weights.append(ways / sizes[stock])
            (source,) = rng.choices(options, weights)
            if (seat, source) in owners:
                displace(owners[seat, source])
            if len(copies[source.stock, card]) == self._stocks[source.stock][card]:
                displace(rng.choice(copies[source.stock, card]))
            owners[seat, source], sources[number] = number, source
            copies[source.stock, card].append(number)
        return None

    def sample_draws(self, rng: Random) -> tuple[list[list[list[tuple[str, bool]]]], list[str]]:
        """For each seat, stock and draw, its card and whether that was shown; and the stock."""
        is_open = any(len(each.draws) > 1 for each in self._shown)
        owners = (is_open and self._find_sources(rng)) or self.sources or {}
        left = [stock.copy() for stock in self._stocks]
        for (_, source), number in owners.items():
            left[source.stock][self._shown[number].card] -= 1
        spare = [in_random_order(cards.elements(), rng) for cards in left]

        def draw(seat: int, source: _Source) -> tuple[str, bool]:
            if (seat, source) in owners:
                return self._shown[owners[seat, source]].card, True
            if not spare[source.stock]:
                raise impossible_view()
            return spare[source.stock].pop(), False

        draws = [
            [[draw(seat, _Source(s, d)) for d in range(len(times))] for s, times in enumerate(each)]
            for seat, each in enumerate(self._times)
        ]
        return draws, spare[-1]

    def sample(self, rng: Random) -> tuple[list[list[str]], list[str]]:
        """The hands and the stock."""
        view = self._view
        draws, stock = self.sample_draws(rng)
        hands = []
        for seat, taken in enumerate(self._taken):
            unshown = [
                (time, card)
                for times, cards in zip(self._times[seat], draws[seat], strict=True)
                for time, (card, shown) in zip(times, cards, strict=True)
                if not shown
            ]
            hands.append([card for _, card in sorted(unshown + taken, key=lambda pair: pair[0])])
        hands[view.you] = list(view.hand)
        if tuple(map(len, hands)) != view.hand_sizes or len(stock) != view.stock_size:
            raise impossible_view()
        return hands, stock
