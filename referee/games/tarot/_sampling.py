"""Fills in the other hands, and the dog or the discard, from a view."""

from random import Random

from referee.games._dealing import MOST_ATTEMPTS, Dealer, impossible_view
from referee.games.tarot._cards import DECK, KING, PETIT, RANK, SUITS, in_order
from referee.games.tarot._declarations import DOG_SIZE, voids_the_deal
from referee.games.tarot._masks import DISCARDABLE, cards_of, mask_of
from referee.games.tarot._view import Play, View
from referee.games.tarot.strategy._counter import CardCounter, masks_of


class Sampler:
    """What a view's history shows, worked out once for all its samples.

    The cards set aside, the dog or the discard, count as one more hand after those of the seats.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        self.played: list[list[str]] = [[] for _ in range(view.players)]
        for event in view.history:
            if type(event) is Play:
                self.played[event.seat].append(event.card)
        self._discarding = view.asked == "discard"
        in_the_dog = view.dog if self._discarding else ()
        self._hand = [card for card in view.hand if card not in in_the_dog]
        self._aside = [*in_the_dog, *view.discard]
        hand_size = (len(DECK) - DOG_SIZE[view.players]) // view.players
        sizes = [hand_size - len(cards) for cards in self.played]
        sizes[view.you] -= len(self._hand)
        sizes.append(DOG_SIZE[view.players] - len(self._aside))

        out, possible, known = masks_of(CardCounter(view))
        takers = self._dealt_to_taker()
        for seat in range(view.players):
            if seat != view.taker:
                possible[seat] &= ~takers
        possible.append((DISCARDABLE if view.dog else ~(sum(known) | takers)) if sizes[-1] else 0)
        # Splits the cards by the set of hands that they may be in.
        kinds = {0: out & ~mask_of(in_the_dog)}
        for holder, allowed in enumerate(possible):
            for holders, cards in list(kinds.items()):
                if cards & allowed:
                    kinds[holders], kinds[holders | 1 << holder] = cards & ~allowed, cards & allowed
        self._dealer = Dealer({holders: cards_of(m) for holders, m in kinds.items()}, sizes)

    def _dealt_to_taker(self) -> int:
        """Only a taker who holds all the higher court cards may call a lower one."""
        called = self._view.called
        ranks = range(RANK[called] + 1, KING + 1) if called else ()
        return mask_of(f"{suit}{rank}" for rank in ranks for suit in SUITS)

    def sample(self, rng: Random) -> tuple[list[list[str]], list[str]]:
        """The hands, and the cards set aside."""
        for _ in range(MOST_ATTEMPTS):
            *hands, aside = self._dealer.deal(rng)
            hands[self._view.you] = self._hand
            aside += self._aside
            if not self._is_void_deal(hands, aside):
                return list(map(in_order, hands)), in_order(aside)
        raise impossible_view()

    def _is_void_deal(self, hands: list[list[str]], aside: list[str]) -> bool:
        view = self._view
        for seat, (hand, played) in enumerate(zip(hands, self.played, strict=True)):
            if seat != view.you and (PETIT in hand or PETIT in played):
                dealt = hand + played
                if seat == view.taker and view.dog:
                    dealt = [card for card in dealt + aside if card not in view.dog]
                return voids_the_deal(dealt)
        return False
