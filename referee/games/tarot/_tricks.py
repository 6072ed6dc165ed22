"""Which cards may be played to a trick, and which one takes it."""

from collections.abc import Sequence

from referee.errors import IllegalMoveError
from referee.games.tarot._cards import (
    DECK,
    EXCUSE,
    PLACE,
    RANK,
    SUIT_NAMES,
    TRUMPS,
    checked_cards,
    names,
    of_suit,
)
from referee.games.tarot._masks import ALL_CARDS, ALL_TRUMPS, BIT, EXCUSE_BIT, SUIT_MASKS, mask_of
from referee.narration import mark_card, phrase

BEATS = [
    mask_of(
        card
        for card in DECK
        if (RANK[card] > RANK[best] if card[0] == best[0] else card[0] == TRUMPS or best == EXCUSE)
    )
    for best in DECK
]
"""By the place in DECK of a trick's best card so far, the mask of the cards that beat it."""
_OVERTRUMPS = [cards & ALL_TRUMPS for cards in BEATS]
MUST_FOLLOW = [ALL_CARDS if card == EXCUSE else SUIT_MASKS[card[0]] & ~ALL_TRUMPS for card in DECK]
"""By the place of the card that set a trick's suit, that suit, unless it is trumps."""
NO_CARD = PLACE[EXCUSE]
"""Serves as both places in an empty trick, since the Excuse sets no suit and beats nothing."""


def legal_cards(hand: Sequence[str], trick: Sequence[str]) -> list[str]:
    """The cards of `hand` that may be played to `trick`, which lists its cards from the lead on.

    It does not know the called card, which narrows the first lead among five; `view.legal` does.

    >>> legal_cards(["H3", "T2", "T15", "EX"], ["S4", "T9"])
    ['T15', 'EX']
    """
    hand, trick = checked_cards(hand, "the hand"), checked_cards(trick, "the trick")
    if both := set(hand) & set(trick):
        raise IllegalMoveError(f"{names(both)} cannot be in both the hand and the trick")
    led, held = led_suit(trick), mask_of(hand)
    if not led or not held & (SUIT_MASKS[led] | ALL_TRUMPS):
        return hand
    allowed = playable(held, suit_to_follow(trick), PLACE[best_card(trick)])
    return sorted((card for card in hand if BIT[card] & allowed), key=EXCUSE.__eq__)


def winning_card(trick: Sequence[str]) -> str | None:
    """The card that takes the trick as it stands; None until a card has set its suit.

    >>> winning_card(["EX", "S4", "H14", "S9"]), winning_card(["S14", "T1"]), winning_card([])
    ('S9', 'T1', None)
    """
    trick = checked_cards(trick, "the trick")
    return best_card(trick) if led_suit(trick) else None


def led_suit(trick: Sequence[str]) -> str:
    """Empty until a card has set it."""
    for card in trick:
        if card != EXCUSE:
            return card[0]
    return ""


def best_card(trick: Sequence[str]) -> str:
    best = EXCUSE
    for card in trick:
        if BIT[card] & BEATS[PLACE[best]]:
            best = card
    return best


def suit_to_follow(trick: Sequence[str]) -> int:
    return MUST_FOLLOW[next((PLACE[card] for card in trick if card != EXCUSE), NO_CARD)]


def playable(hand: int, suit: int, best: int) -> int:
    """Follow suit, else overtrump, else trump, else play anything; or play the Excuse.

    `hand` and the result are masks. `suit` is from MUST_FOLLOW, and `best` is a place in DECK.
    """
    cards = hand & suit or hand & _OVERTRUMPS[best] or hand & ALL_TRUMPS or hand
    return cards if hand < EXCUSE_BIT else cards | EXCUSE_BIT


def opening_leads(hand: Sequence[str], called: str) -> list[str]:
    return [card for card in hand if card[0] != called[0] or card == called]


def broken_rule(card: str, hand: Sequence[str], trick: Sequence[str]) -> str:
    """The rule that forbids a card of the hand."""
    if not trick:
        return "the first trick may not be opened in the called suit, except with the called card"
    led = led_suit(trick)
    if card[0] != led and of_suit(hand, led):
        return f"you must follow suit in {SUIT_NAMES[led]}"
    if card[0] != TRUMPS:
        return f"with no {SUIT_NAMES[led]} you must play a trump"
    return phrase("you must overtrump {}", mark_card(best_card(trick)))
