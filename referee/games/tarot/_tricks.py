"""Which cards may be played to a trick, and which one takes it."""

from collections.abc import Sequence

from referee.errors import IllegalMoveError
from referee.games.tarot._cards import (
    EXCUSE,
    RANK,
    SUIT_NAMES,
    TRUMPS,
    checked_cards,
    names,
    of_suit,
)
from referee.narration import mark_card, phrase


def legal_cards(hand: Sequence[str], trick: Sequence[str]) -> list[str]:
    """The cards of `hand` that may be played to `trick`, which lists its cards from the lead on.

    It does not know the called card, which narrows the first lead among five; `view.legal` does.

    >>> legal_cards(["H3", "T2", "T15", "EX"], ["S4", "T9"])
    ['T15', 'EX']
    """
    hand, trick = checked_cards(hand, "the hand"), checked_cards(trick, "the trick")
    if both := set(hand) & set(trick):
        raise IllegalMoveError(f"{names(both)} cannot be in both the hand and the trick")
    return playable(hand, trick)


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
        if best == EXCUSE or (RANK[card] > RANK[best] if card[0] == best[0] else card[0] == TRUMPS):
            best = card
    return best


def playable(hand: Sequence[str], trick: Sequence[str]) -> list[str]:
    led = led_suit(trick)
    if not led:
        return list(hand)
    cards = of_suit(hand, led)
    if not cards or led == TRUMPS:
        cards = cards or of_suit(hand, TRUMPS)
        if not cards:
            return list(hand)
        best = best_card(trick)
        if best[0] == TRUMPS:
            cards = [card for card in cards if RANK[card] > RANK[best]] or cards
    if EXCUSE in hand:
        cards.append(EXCUSE)
    return cards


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
