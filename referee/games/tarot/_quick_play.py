"""How a play-out bids and plays when it is given no policy."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

from referee.games.tarot._cards import (
    DECK,
    EXCUSE,
    HALF_POINTS,
    JACK,
    KING,
    PETIT,
    PLACE,
    RANK,
    SUITS,
    TRUMPS,
    in_order,
)
from referee.games.tarot._declarations import PASS
from referee.games.tarot._masks import ALL_TRUMPS, SUIT_MASKS, cards_of, mask_of
from referee.games.tarot._tricks import NO_CARD, led_suit

if TYPE_CHECKING:
    from referee.games.tarot._rules import TarotState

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
_SUIT_NUMBERS = {suit: number for number, suit in enumerate((*SUITS, TRUMPS, EXCUSE[0]))}
_SUIT_OF = {card: _SUIT_NUMBERS[card[0]] for card in DECK}
_POINTS = [HALF_POINTS[card] // 2 for card in DECK]
_SMALL = frozenset(place for place in range(PLACE[PETIT]) if not _POINTS[place])
_TRUMPS, _PETIT = _SUIT_NUMBERS[TRUMPS], PLACE[PETIT]

_Hand: TypeAlias = tuple[list[int], ...]
"""Its suits, its trumps and its Excuse, each lowest first."""
_Seats: TypeAlias = tuple[int, ...]
_Turn: TypeAlias = tuple[int, _Seats, _Seats, _Seats]
"""A seat, its side, and its allies and foes that play later in the trick."""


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
def _turns(players: int, attack: tuple[int, ...]) -> list[list[_Turn]]:
    """By the leader, the turns of a trick."""

    def turn(seat: int, *later: int) -> _Turn:
        side = tuple(other for other in range(players) if (other in attack) == (seat in attack))
        allies = tuple(other for other in later if other in side)
        return seat, side, allies, tuple(other for other in later if other not in side)

    seats = [*range(players)] * 2
    return [
        [turn(*seats[leader + place : leader + players]) for place in range(players)]
        for leader in range(players)
    ]


def quick_cards(state: "TarotState", attack: tuple[int, ...]) -> Iterator[int]:
    """Each card to the end of the deal, by its place in DECK. The state plays one before the next.

    It looks at every hand, in place of card counting, which would cost far more. Hands are sorted
    into suits here, since picking a card from a mask costs several times as much.
    """
    hands: list[_Hand] = []
    attackers, defenders, excuse = hands[:], hands[:], None
    for seat, held in enumerate(state.hands):
        hand: _Hand = ([], [], [], [], [], [])
        hands.append(hand)
        for card in held:
            hand[_SUIT_OF[card]].append(PLACE[card])
        excuse = seat if hand[-1] else excuse
        (attackers if seat in attack else defenders).append(hand)
    by_leader, led = _turns(len(hands), attack), _SUIT_NUMBERS.get(led_suit(state.trick), _TRUMPS)
    turns = by_leader[state.leader][len(state.trick) :]
    barred = (
        _SUIT_NUMBERS[state.called[0]]
        if state.called and not (state.trick or state.tricks)
        else None
    )
    for left in range(len(state.hands[state.seat]), 0, -1):
        for seat, side, allies, foes in turns:
            hand, best = hands[seat], state.best
            if seat == excuse and left <= 3:
                excuse = None  # It would be lost in the last trick.
                yield NO_CARD
                continue
            if best == NO_CARD:
                if barred is not None:
                    hand, barred = (*hand[:barred], [], *hand[barred + 1 :]), None
                led, place = _lead(hand, defenders if seat in attack else attackers)
                yield hand[led].pop(place)
                continue
            if cards := hand[led] or hand[_TRUMPS]:
                top = cards[-1]
                if (top == cards[0] and seat != excuse) or (top < best and top in _SMALL):
                    yield cards.pop(0)
                    continue
            if state.winning in side:
                ours, theirs = best, -1
            else:
                ours, theirs = -1, best
            for other in foes:
                if (rival := hands[other][led] or hands[other][_TRUMPS]) and rival[-1] > theirs:
                    theirs = rival[-1]
            for other in allies:
                if ours > theirs:
                    break
                if rival := hands[other][led] or hands[other][_TRUMPS]:
                    ours = rival[-1]
            if not cards:
                yield _throw(hand, ours > theirs)
            elif ours > theirs:
                if top < _PETIT:
                    yield cards.pop(0 if top in _SMALL else -1)
                else:
                    yield _trump(cards, best, defenders if seat in attack else attackers)
            elif top > theirs:
                if top < _PETIT:
                    yield cards.pop()
                else:
                    yield _trump(cards, theirs, defenders if seat in attack else attackers)
            elif top > best >= _PETIT:
                yield cards.pop(bisect(cards, best))
            elif seat == excuse and _POINTS[cards[0]]:
                excuse = None
                yield NO_CARD
            else:
                yield cards.pop(1 if cards[0] == _PETIT else 0)
        turns = by_leader[state.leader]


def _trump(cards: list[int], above: int, foes: list[_Hand]) -> int:
    """The lowest that will do. T1 waits for the last trick if it has trumps enough to get there."""
    place = bisect(cards, above) if cards[-1] > above else 0
    if cards[place] == _PETIT and len(cards) > 1 + max([len(foe[_TRUMPS]) for foe in foes]):
        place += 1
    return cards.pop(place)


def _throw(hand: _Hand, dearest: bool) -> int:
    """A card of any suit, for a seat that can neither follow nor trump."""
    suits = [cards for cards in hand[:_TRUMPS] if cards]
    for cards in suits:
        if dearest and cards[-1] not in _SMALL:
            return cards.pop()
        if not dearest and cards[0] in _SMALL:
            return cards.pop(0)
    return suits[0].pop(0)


def _lead(hand: _Hand, foes: list[_Hand]) -> tuple[int, int]:
    """A suit and a place in it: a winner, a trump if it has most, or a long or ruffed suit."""
    chosen = most = their_trumps = 0
    for foe in foes:
        their_trumps += len(foe[_TRUMPS])
    for suit in (0, 1, 2, 3):
        if cards := hand[suit]:
            best, merit = cards[-1], len(cards) + 1
            for foe in foes:
                if theirs := foe[suit]:
                    if theirs[-1] > best:
                        best = _PETIT
                elif foe[_TRUMPS]:
                    merit += 3
                    break
            else:
                if best != _PETIT and (_POINTS[best] or not their_trumps):
                    return suit, -1
            if _POINTS[cards[0]]:
                merit = 1
            if merit > most:
                chosen, most = suit, merit
    if (trumps := hand[_TRUMPS]) and (not most or 0 < their_trumps < len(trumps)):
        return _TRUMPS, 1 if trumps[0] == _PETIT != trumps[-1] else 0
    return chosen, 0
