"""How a play-out bids and plays when it is given no policy."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

from referee.games.tarot._cards import (
    DECK,
    EXCUSE,
    HALF_POINTS,
    JACK,
    KING,
    PETIT,
    RANK,
    SUITS,
    TRUMPS,
    in_order,
)
from referee.games.tarot._declarations import PASS
from referee.games.tarot._masks import ALL_TRUMPS, BIT, EXCUSE_BIT, SUIT_MASKS, cards_of, mask_of
from referee.games.tarot._tricks import NO_CARD

_COURT_COUNT = {JACK: 1, JACK + 1: 2, JACK + 2: 3, KING: 6}
_COUNT = {
    **{card: _COURT_COUNT.get(RANK[card], 0) for card in DECK if card[0] in SUITS},
    **{card: 2 + (RANK[card] > 15) for card in DECK if card[0] == TRUMPS},
    PETIT: 7,
    "T21": 13,
    EXCUSE: 8,
}
_COUNT_TO_BID = {3: 43, 4: 36, 5: 29}
_PLAIN_SUITS = tuple(SUIT_MASKS[suit] for suit in SUITS)
_CHEAPEST_FIRST = [
    mask_of(card for card in DECK if card[0] in SUITS and HALF_POINTS[card] == points)
    for points in (1, 3, 5, 7, 9)
]
_DEAREST_FIRST = _CHEAPEST_FIRST[::-1]
_SMALL, _COURTS = _CHEAPEST_FIRST[0], sum(_CHEAPEST_FIRST[1:])
_BITS, _PETIT_BIT = tuple(BIT.values()), BIT[PETIT]

CardPolicy: TypeAlias = Callable[[int, int, int, int, int, int], int]
"""Takes a seat, its playable cards, the trick's suit and best card as `playable` takes them, and
the seats that are winning it and that led it. Gives a card's place in DECK."""


def quick_bid(hand: Sequence[str], players: int, allowed: Sequence[str]) -> str:
    is_strong = sum(map(_COUNT.__getitem__, hand)) >= _COUNT_TO_BID[players]
    return "garde" if is_strong and "garde" in allowed else PASS


def quick_call(hand: Sequence[str], allowed: Sequence[str]) -> str:
    return next(card for card in allowed if card not in hand or card == allowed[-1])


def quick_discard(hand: Sequence[str], allowed: Sequence[str], size: int) -> list[str]:
    """Empties the short suits that have no king."""
    held, free = mask_of(hand), mask_of(allowed)
    suits = sorted([(bool(held & s & ~free), (held & s).bit_count(), s) for s in _PLAIN_SUITS])
    cards: list[str] = []
    for _, _, suit in suits:
        cards += reversed(cards_of(free & suit))
    return in_order([*cards, *cards_of(free & ALL_TRUMPS)][:size])


@cache
def _seating(players: int, attack: tuple[int, ...]) -> list[list[tuple[list[int], list[int]]]]:
    """By seat and leader, the allies and the foes that play later in the trick."""

    def later(seat: int, leader: int) -> tuple[list[int], list[int]]:
        seats = [(seat + step) % players for step in range(1, (leader - seat - 1) % players + 1)]
        allies = [other for other in seats if (other in attack) == (seat in attack)]
        return allies, [other for other in seats if other not in allies]

    return [[later(seat, leader) for leader in range(players)] for seat in range(players)]


def card_policy(hands: list[int], attack: tuple[int, ...]) -> CardPolicy:
    """It looks at every hand, in place of card counting, which would cost far more."""
    seating = _seating(len(hands), attack)
    sides = [seat in attack for seat in range(len(hands))]

    def choose(seat: int, cards: int, suit: int, best: int, winning: int, leader: int) -> int:
        if cards.bit_count() == 1:
            return cards.bit_length() - 1
        has_excuse = cards > EXCUSE_BIT
        if has_excuse:
            if hands[seat].bit_count() <= 3:
                return NO_CARD  # The Excuse would be lost in the last trick.
            cards ^= EXCUSE_BIT
        allies, foes = seating[seat][leader]
        if best == NO_CARD:
            return _lead(cards, hands, foes)
        if sides[winning] is sides[seat]:
            ours, theirs = _BITS[best], 0
        else:
            ours, theirs = 0, _BITS[best]
        for other in foes:
            theirs |= hands[other] & suit or hands[other] & ALL_TRUMPS
        for other in allies:
            ours |= hands[other] & suit or hands[other] & ALL_TRUMPS
        if cards & suit:
            if ours > theirs:
                if cards & _COURTS:
                    return cards.bit_length() - 1
            elif cards > theirs:
                return cards.bit_length() - 1
            elif has_excuse and not cards & _SMALL:
                return NO_CARD
        elif cards >= _PETIT_BIT:
            if ours < theirs:
                if cards > theirs:
                    cards &= -1 << theirs.bit_length()
                elif cards & _PETIT_BIT:
                    if has_excuse:
                        return NO_CARD
                    cards ^= _PETIT_BIT
        else:
            for each in _DEAREST_FIRST if ours > theirs else _CHEAPEST_FIRST:
                if cards & each:
                    cards &= each
                    break
        return (cards & -cards).bit_length() - 1

    return choose


def _lead(cards: int, hands: list[int], foes: list[int]) -> int:
    """A card that will win; else a trump, when holding most; else a long or a ruffed suit."""
    others, ruffers = 0, []
    for foe in foes:
        hand = hands[foe]
        others |= hand
        if hand & ALL_TRUMPS:
            ruffers.append(hand)
    chosen = most = 0
    for suit in _PLAIN_SUITS:
        if own := cards & suit:
            for hand in ruffers:
                if not hand & suit:
                    bonus = 4
                    break
            else:
                if own > others & suit and (own & _COURTS or not ruffers):
                    return own.bit_length() - 1
                bonus = 1
            merit = own.bit_count() + bonus if own & _SMALL else 1
            if merit > most:
                chosen, most = own, merit
    if trumps := cards & ALL_TRUMPS:
        theirs = others & ALL_TRUMPS
        if not chosen or (theirs and trumps.bit_count() > theirs.bit_count()):
            chosen = trumps & ~_PETIT_BIT or trumps
    return (chosen & -chosen).bit_length() - 1
