"""The rules before the tricks: the deal, bids, the call, the discard and handfuls."""

from collections.abc import Iterable, Sequence
from itertools import count

from referee.chance import shuffled
from referee.errors import IllegalMoveError
from referee.games.tarot._cards import (
    DECK,
    EXCUSE,
    JACK,
    KING,
    OUDLERS,
    PETIT,
    RANK,
    SUITS,
    TRUMPS,
    checked_card,
    checked_cards,
    in_order,
    names,
    of_suit,
)
from referee.games.tarot._view import View
from referee.narration import mark_card, phrase

BIDS = ("pass", "prise", "garde", "garde_sans", "garde_contre")
PASS = BIDS[0]
TAKES_THE_DOG = ("prise", "garde")
DOG_SIZE = {3: 6, 4: 6, 5: 3}
HANDFUL_SIZES = {3: (13, 15, 18), 4: (10, 13, 15), 5: (8, 10, 13)}
_is_trump_or_excuse = frozenset(card for card in DECK if card[0] not in SUITS).__contains__


def deal(seed: str, players: int) -> tuple[list[list[str]], list[str]]:
    """The hands and the dog of the seed's first shuffle that is not void."""
    dealt = len(DECK) - DOG_SIZE[players]
    attempts = count()
    while True:
        deck = shuffled(DECK, seed, f"deck {next(attempts)}")
        hands = [deck[seat:dealt:players] for seat in range(players)]
        if not any(map(voids_the_deal, hands)):
            return hands, deck[dealt:]


def voids_the_deal(hand: Sequence[str]) -> bool:
    return EXCUSE not in hand and of_suit(hand, TRUMPS) == [PETIT]


def legal_bids(best: str | None) -> tuple[str, ...]:
    return (PASS, *BIDS[BIDS.index(best or PASS) + 1 :])


def legal_calls(hand: Sequence[str]) -> list[str]:
    calls: list[str] = []
    for rank in range(KING, JACK - 1, -1):
        calls += [f"{suit}{rank}" for suit in SUITS]
        if not all(card in hand for card in calls):
            break
    return calls


def discardable(hand: Sequence[str], size: int) -> list[str]:
    """Suit cards first, and then trumps if some must go."""
    cards = [card for card in hand if card[0] in SUITS and RANK[card] != KING]
    if len(cards) < size:
        cards += [card for card in of_suit(hand, TRUMPS) if card not in OUDLERS]
    return cards


def discard_from(hand: Sequence[str], move: object, size: int) -> list[str]:
    """The move as `size` cards of the hand, whether or not they may be set aside."""
    cards = _cards_from_hand(move, hand, "the discard")
    if len(cards) != size:
        raise IllegalMoveError(f"the discard is {size} cards, not {len(cards)}")
    return cards


def checked_discard(move: object, hand: Sequence[str], size: int) -> list[str]:
    cards, allowed = discard_from(hand, move, size), discardable(hand, size)
    for card in cards:
        if card in OUDLERS or (card[0] in SUITS and RANK[card] == KING):
            kind = "an oudler" if card in OUDLERS else "a king"
            raise IllegalMoveError(
                phrase(
                    "{} is {}, which may never be discarded; choose from {}",
                    mark_card(card),
                    kind,
                    names(allowed),
                )
            )
    spare = [card for card in allowed if card[0] != TRUMPS and card not in cards]
    if spare and (trumps := of_suit(cards, TRUMPS)):
        raise IllegalMoveError(
            phrase(
                "a trump may be discarded only when unavoidable, and {} could go before {}",
                names(spare),
                names(trumps),
            )
        )
    return cards


def make_discard(view: View, preferred: Iterable[str]) -> list[str]:
    """A legal discard that follows the order of `preferred` as far as the rules allow.

    >>> view = View(players=5, asked="discard", hand=("S2", "S14", "H5", "H9", "C3", "T4"))
    >>> make_discard(view, ["T4", "S14", "C3", "H9"])
    ['C3', 'H9', 'S2']
    """
    size = DOG_SIZE[view.players]
    allowed = discardable(view.hand, size)
    wishes = map(checked_card, preferred)
    cards = [card for card in dict.fromkeys([*wishes, *allowed]) if card in allowed]
    return sorted(cards, key=lambda card: card[0] == TRUMPS)[:size]


def showable(hand: Sequence[str], discard: Sequence[str], players: int) -> list[str]:
    """The cards that a handful may be made of, in the order to use them; empty if too few."""
    smallest, _, largest = HANDFUL_SIZES[players]
    cards = [*filter(_is_trump_or_excuse, hand)]
    discarded = of_suit(discard, TRUMPS) if discard else []
    if len(cards) < largest <= len(cards) + len(discarded):
        cards += discarded
    return cards if len(cards) >= smallest else []


def largest_handful(view: View) -> list[str] | None:
    """The largest handful that you can show, keeping the highest trumps hidden; None if none.

    >>> largest_handful(View(players=5, hand=tuple(f"T{rank}" for rank in range(2, 11))))
    ['T2', 'T3', 'T4', 'T5', 'T6', 'T7', 'T8', 'T9']
    """
    cards = showable(view.hand, view.discard if view.you == view.taker else (), view.players)
    sizes = [size for size in HANDFUL_SIZES[view.players] if size <= len(cards)]
    return in_order(cards[: sizes[-1]]) if sizes else None


def checked_handful(
    move: object, hand: Sequence[str], discard: Sequence[str], players: int
) -> list[str]:
    discarded, sizes = of_suit(discard, TRUMPS), HANDFUL_SIZES[players]
    cards = _cards_from_hand(move, [*hand, *discarded], "a handful")
    trumps = [card for card in hand if card[0] not in SUITS]
    hidden = [card for card in of_suit(hand, TRUMPS) if card not in cards]
    if plain := [card for card in cards if card[0] in SUITS]:
        problem = phrase("a handful holds only trumps and the Excuse, not {}", names(plain))
    elif len(cards) not in sizes:
        problem = f"a handful is exactly {sizes[0]}, {sizes[1]} or {sizes[2]} trumps, "
        problem += f"not {len(cards)}"
    elif len(cards) < sizes[-1] and any(card in discarded for card in cards):
        problem = f"a discarded trump counts only towards a handful of {sizes[-1]}"
    elif EXCUSE in cards and hidden:
        problem = phrase(
            "the Excuse may fill a handful only if no trump stays hidden, as {} does",
            mark_card(hidden[0]),
        )
    else:
        return cards
    raise IllegalMoveError(
        phrase("{}; you hold {}, and need not show any", problem, names(trumps) or "no trump")
    )


def _cards_from_hand(move: object, hand: Sequence[str], what: str) -> list[str]:
    cards = checked_cards(move, what)
    if missing := [card for card in cards if card not in hand]:
        raise IllegalMoveError(
            phrase(
                "{} must come from the hand, and {} is not in {}", what, names(missing), names(hand)
            )
        )
    return in_order(cards)
