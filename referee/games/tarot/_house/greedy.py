"""Bids on a point count, and plays by simple rules with no memory of earlier tricks."""

from collections import Counter

from referee.games.tarot import (
    SUITS,
    View,
    half_points,
    is_ally,
    largest_handful,
    make_discard,
    rank,
    suit,
    winning_card,
)

OUDLER_COUNT = {"T21": 10, "EX": 8, "T1": 5}
COURT_COUNT = {14: 6, 13: 3, 12: 2, 11: 1}
STEP_ABOVE_PRISE = {"prise": 0, "garde": 3, "garde_sans": 15, "garde_contre": 23}
PRISE_COUNT = {3: 43, 4: 37, 5: 29}


def point_count(hand: tuple[str, ...]) -> int:
    trumps = [rank(card) for card in hand if suit(card) == "T"]
    total = 2 * len(trumps) + sum(trump >= 16 for trump in trumps)
    total += sum(OUDLER_COUNT.get(card, 0) for card in hand)
    return total + sum(COURT_COUNT.get(rank(card), 0) for card in hand if suit(card) in SUITS)


def bid(view: View) -> str:
    spare = point_count(view.hand) - PRISE_COUNT[view.players]
    return [b for b in view.legal if b == "pass" or spare >= STEP_ABOVE_PRISE[b]][-1]


def call(view: View) -> str:
    """The missing card whose suit holds the most points."""

    def support(called: str) -> int:
        return sum(half_points(card) for card in view.hand if suit(card) == suit(called))

    return max((card for card in view.legal if card not in view.hand), key=support)


def discard(view: View) -> list[str]:
    """Empties the short suits that have no king, dearest cards first."""
    lengths = Counter(map(suit, view.hand))

    def order(card: str) -> tuple[bool, int, str, int]:
        letter = suit(card)
        height = rank(card) if letter == "T" else -rank(card)
        return f"{letter}14" in view.hand, lengths[letter], letter, height

    return make_discard(view, sorted(view.legal, key=order))


def handful(view: View) -> list[str] | None:
    return largest_handful(view) if view.you in (view.taker, view.partner) else None


def play(view: View) -> str:
    if "EX" in view.legal and len(view.hand) <= 2:
        return "EX"  # It would be lost in the last trick.
    cards = [card for card in view.legal if card != "EX"] or ["EX"]
    best = winning_card(view.trick)
    return follow(view, cards, best) if best else lead(view, cards)


def cost(card: str) -> tuple[int, int]:
    return half_points(card), rank(card)


def lead(view: View, cards: list[str]) -> str:
    """A king, or else the cheapest card of the longest suit."""
    plain = [card for card in cards if suit(card) in SUITS]
    if not plain:
        return min(cards, key=cost)
    lengths = Counter(map(suit, plain))
    return min(plain, key=lambda card: (rank(card) != 14, -lengths[suit(card)], cost(card)))


def follow(view: View, cards: list[str], best: str) -> str:
    """Gives points to a trick that is safe, takes one cheaply, or loses as little as it can."""
    later = [(view.you + step) % view.players for step in range(1, view.players - len(view.trick))]
    no_enemy_left = all(is_ally(view, seat) for seat in later)
    winners = [card for card in cards if winning_card([*view.trick, card]) == card]
    if is_ally(view, (view.leader + view.trick.index(best)) % view.players) and no_enemy_left:
        return max(cards, key=gift)
    if winners and no_enemy_left:
        return max(winners, key=gift)
    if kings := [card for card in winners if suit(card) in SUITS and rank(card) == 14]:
        return kings[0]
    if "T1" in winners:
        return "T1"  # A first ruff is its best chance to get home.
    cheapest = min(cards, key=cost)
    return "EX" if "EX" in view.legal and half_points(cheapest) > 1 else cheapest


def gift(card: str) -> tuple[int, int]:
    """T21 can never be lost, so it is no gift."""
    return 0 if card == "T21" else half_points(card), -rank(card)
