"""Counts cards. A set of cards is a bit mask."""

from collections.abc import Sequence

from referee.errors import InputError
from referee.games.tarot._cards import (
    EXCUSE,
    PLACE,
    RANK,
    TRUMPS,
    checked_card,
    of_suit,
)
from referee.games.tarot._masks import ALL_CARDS, BIT, DISCARDABLE, SUIT_MASKS, cards_of, mask_of
from referee.games.tarot._tricks import led_suit
from referee.games.tarot._view import Handful, Trick, View
from referee.wording import brief

_ABOVE = {
    (suit, rank): mask & (mask << rank) for suit, mask in SUIT_MASKS.items() for rank in range(22)
}


class CardCounter:
    """What a view shows about the other hands. Make a new one for each view.

    It draws only certain conclusions: from the duties to follow, trump and overtrump, from a shown
    dog, from discarded trumps and from handfuls.

    >>> trick = Trick(leader=0, cards=("S14", "T12", "T3", "H2"), winner=1)
    >>> counter = CardCounter(View(hand=("S2", "T21"), history=(trick,)))
    >>> counter.is_void(1, "S"), counter.count_out("S"), len(counter.out)
    (True, 12, 72)
    >>> [counter.highest_trump(seat) for seat in range(4)]
    [21, 20, 11, 0]
    """

    def __init__(self, view: View) -> None:
        self._players = view.players
        self._played = 0
        # For each seat, the cards that it may hold and those that it does.
        self._possible = dict.fromkeys(range(view.players), ALL_CARDS)
        self._known = dict.fromkeys(range(view.players), 0)
        for event in view.history:
            if type(event) is Trick:
                self._note_trick(event.leader, event.cards)
            elif type(event) is Handful:
                self._note_handful(event)
        self._note_trick(view.leader, view.trick)
        if view.taker is not None:
            self._note_dog(view, view.taker)
        hand = mask_of(view.hand)
        self._out = ALL_CARDS & ~(self._played | hand | mask_of(view.discard))
        placed = 0
        for known in self._known.values():
            placed |= known
        for seat, known in self._known.items():
            self._possible[seat] &= self._out & (known | ~placed)
            self._known[seat] &= self._out
        for seat in self._finished_seats(view):
            self._possible[seat] = 0
        self._possible[view.you] = self._known[view.you] = hand

    def _note_trick(self, leader: int, cards: Sequence[str]) -> None:
        self._played |= mask_of(cards)
        led, best_trump = led_suit(cards), 0
        for place, card in enumerate(cards, leader):
            suit = card[0]
            if suit == TRUMPS:
                lacks = 0 if led == TRUMPS else SUIT_MASKS[led]
                if RANK[card] > best_trump:
                    best_trump = RANK[card]
                else:
                    lacks |= _ABOVE[TRUMPS, best_trump]
            elif suit == led or card == EXCUSE:
                continue
            else:
                lacks = SUIT_MASKS[led] | SUIT_MASKS[TRUMPS]
            self._possible[place % self._players] &= ~lacks

    def _note_handful(self, handful: Handful) -> None:
        shown = mask_of(handful.cards)
        self._known[handful.seat] |= shown
        if EXCUSE in handful.cards:
            self._possible[handful.seat] &= shown | ~SUIT_MASKS[TRUMPS]

    def _note_dog(self, view: View, taker: int) -> None:
        dog = mask_of(view.dog)
        for seat in self._possible:
            if seat != taker:
                self._possible[seat] &= ~dog
        self._known[taker] |= dog & ~DISCARDABLE
        if of_suit(view.discard, TRUMPS):
            self._possible[taker] &= ~DISCARDABLE

    def _finished_seats(self, view: View) -> list[int]:
        """Those that have played their last card."""
        seats = [(view.leader + place) % view.players for place in range(view.players)]
        have_played = seats[: len(view.trick)]
        if view.hand:
            return have_played if len(view.hand) == 1 and view.you not in have_played else []
        return have_played if view.trick else seats

    @property
    def out(self) -> tuple[str, ...]:
        """The cards not played, not in your hand, and not known to you as discarded."""
        return cards_of(self._out)

    def count_out(self, suit: str, above: int = 0) -> int:
        """How many cards of a suit, or of "T", are out with a rank higher than `above`."""
        return (self._out & _higher(suit, above)).bit_count()

    def count_played(self, suit: str, above: int = 0) -> int:
        """How many such cards have been played, in the trick in progress too."""
        return (self._played & _higher(suit, above)).bit_count()

    def count_possible(self, seat: int, suit: str, above: int = 0) -> int:
        """How many such cards `seat` may hold."""
        return (self._of(self._possible, seat) & _higher(suit, above)).bit_count()

    def may_hold(self, seat: int, card: str) -> bool:
        """False when `seat` is known not to hold the card."""
        return bool(self._of(self._possible, seat) & BIT[checked_card(card)])

    def known(self, seat: int) -> tuple[str, ...]:
        """The cards that `seat` was seen to have, and still holds."""
        return cards_of(self._of(self._known, seat))

    def is_void(self, seat: int, suit: str) -> bool:
        """Whether `seat` is known to hold no card of a suit, or of "T"."""
        return not self.count_possible(seat, suit)

    def highest_trump(self, seat: int) -> int:
        """The rank of the highest trump that `seat` can still hold; 0 for none."""
        trumps = self._of(self._possible, seat) & SUIT_MASKS[TRUMPS]
        return (trumps >> PLACE["T1"]).bit_length()

    def _of(self, masks: dict[int, int], seat: int) -> int:
        try:
            return masks[seat]
        except (KeyError, TypeError):
            last = self._players - 1
            raise InputError(f"a seat is a number from 0 to {last}, not {brief(seat)}") from None


def masks_of(counter: CardCounter) -> tuple[int, list[int], list[int]]:
    """For the sampler: the cards that are out, that each seat may hold, and that each does."""
    return counter._out, [*counter._possible.values()], [*counter._known.values()]


def _higher(suit: str, rank: int) -> int:
    try:
        return _ABOVE[suit, rank]
    except (KeyError, TypeError):
        raise InputError(
            f"a suit is S, H, D, C or T and a rank is 0 to 21, not {brief(suit)} and {brief(rank)}"
        ) from None
