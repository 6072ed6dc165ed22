"""What makes a meld, and how to find melds, additions and swaps.

A meld is kept in one order: a run upwards, a set by suit with its jokers last.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Literal, TypeAlias

from referee.errors import IllegalMoveError
from referee.games.joker._cards import (
    BY_SUIT,
    FACES,
    JOKER,
    RANKS,
    STANDS_FOR,
    SUITS,
    as_held,
    by_suit,
    checked_card,
    is_joker,
    names,
)
from referee.narration import phrase

Meld: TypeAlias = tuple[str, ...]
CardStep: TypeAlias = tuple[Literal["add", "swap"], int, str]
Step: TypeAlias = tuple[Literal["meld"], Meld] | CardStep

SHORTEST = 3
SET_PER_PACK = 4
OPENING = 30


def is_run(meld: Meld) -> bool:
    return FACES[meld[0]][1] != FACES[meld[1]][1]


def checked_meld(cards: Sequence[str], packs: int) -> Meld:
    """The cards as a meld, in its order. Raises IllegalMoveError if they make none."""

    def refusal(reason: str) -> IllegalMoveError:
        return IllegalMoveError(phrase("{} is not a meld: {}", names(cards), reason))

    if len(cards) < SHORTEST:
        raise refusal("a meld has at least three cards")
    if all(map(is_joker, cards)):
        raise refusal("a meld needs at least one natural card")
    if JOKER in cards:
        raise refusal("say what each joker stands for, like J=H7 in a run or J=7 in a set")
    ranks = sorted(FACES[card][1] for card in cards)
    if ranks[0] == ranks[-1]:
        if len(cards) > SET_PER_PACK * packs:
            raise refusal(f"a set has at most {SET_PER_PACK * packs} cards, four for each pack")
        if any(is_joker(card) and FACES[card][0] for card in cards):
            raise refusal(f"a joker in a set has no suit, so write {STANDS_FOR}{ranks[0]}")
        return tuple(by_suit(cards))
    if len({FACES[card][0] for card in cards}) > 1:
        hint = ", which its jokers name too, like J=H7" if any(map(is_joker, cards)) else ""
        raise refusal(f"a set has one rank, and a run one suit{hint}")
    if ranks != list(range(ranks[0], ranks[0] + len(cards))):
        raise refusal("the cards of a run are consecutive, and the ace is low only")
    return tuple(sorted(cards, key=FACES.__getitem__))


def find_melds(hand: Iterable[str], packs: int = 1) -> list[Meld]:
    """Every meld that the cards can make, each once, with every use of the jokers.

    >>> find_melds(["H9", "H8", "S2", "J"])
    [('J=H7', 'H8', 'H9'), ('H8', 'H9', 'J=H10')]
    >>> find_melds(["H9", "S9", "J"])
    [('S9', 'H9', 'J=9')]
    """
    cards = [as_held(checked_card(card)) for card in hand]
    return [*runs(cards), *sets(cards, packs)]


def runs(hand: Sequence[str], save_jokers: bool = False) -> Iterator[Meld]:
    """With `save_jokers`, no joker stands for a card that is in the hand."""
    held, jokers = set(hand), hand.count(JOKER)
    suits = [card[0] for card in held]
    for suit, cards in BY_SUIT.items():
        if suits.count(suit) + jokers < SHORTEST:
            continue
        # The runs that end at the rank before, each with the number of its jokers.
        growing: list[tuple[Meld, int]] = []
        for card in cards.values():
            if not jokers and card not in held:
                growing = []
                continue
            stems, growing = [*growing, ((), 0)], []
            if card in held:
                growing += [((*run, card), used) for run, used in stems]
            if jokers and not (save_jokers and card in held):
                joker = STANDS_FOR + card
                growing += [((*run, joker), used + 1) for run, used in stems if used < jokers]
            for run, used in growing:
                if len(run) >= SHORTEST and used < len(run):
                    yield run


def sets(hand: Sequence[str], packs: int) -> Iterator[Meld]:
    jokers = hand.count(JOKER)
    by_rank: dict[int, list[str]] = {}
    for card in hand:
        if card != JOKER:
            by_rank.setdefault(FACES[card][1], []).append(card)
    for rank, cards in sorted(by_rank.items()):
        if len(cards) + jokers >= SHORTEST:
            pool = [*by_suit(cards), *[f"{STANDS_FOR}{rank}"] * jokers]
            for size in range(SHORTEST, min(len(pool), SET_PER_PACK * packs) + 1):
                choices = dict.fromkeys(combinations(pool, size))
                yield from (meld for meld in choices if not is_joker(meld[0]))


def extenders(meld: Meld, packs: int) -> list[str]:
    """The natural cards that can be added to the meld."""
    suit, low = FACES[meld[0]]
    if is_run(meld):
        return [BY_SUIT[suit][rank] for rank in (low - 1, low + len(meld)) if rank in RANKS]
    return _of_rank(low) if len(meld) < SET_PER_PACK * packs else []


def joker_for(card: str, meld: Meld) -> str:
    """How a joker is written in the place that the natural `card` would take in the meld."""
    return STANDS_FOR + (card if is_run(meld) else card[1:])


def replacers(joker: str) -> list[str]:
    """The natural cards that a laid joker stands for."""
    suit, rank = FACES[joker]
    return [BY_SUIT[suit][rank]] if suit else _of_rank(rank)


def _of_rank(rank: int) -> list[str]:
    return [BY_SUIT[suit][rank] for suit in SUITS]


def find_additions(hand: Iterable[str], table: Iterable[Meld], packs: int = 1) -> list[CardStep]:
    """Every step that adds one of the cards to a meld of the table.

    >>> find_additions(["H4", "J", "C2"], [("H5", "H6", "H7")])
    [('add', 0, 'H4'), ('add', 0, 'J=H4'), ('add', 0, 'J=H8')]
    """
    held = set(map(checked_card, hand))
    steps: list[CardStep] = []
    for number, meld in enumerate(table):
        wanted = extenders(meld, packs)
        cards = [card for card in wanted if card in held]
        if JOKER in held:
            cards += dict.fromkeys(joker_for(card, meld) for card in wanted)
        steps += [("add", number, card) for card in cards]
    return steps


def find_swaps(hand: Iterable[str], table: Iterable[Meld]) -> list[CardStep]:
    """Every step that takes a joker from the table for one of the cards.

    >>> find_swaps(["H6", "C6"], [("H5", "J=H6", "H7"), ("S6", "D6", "J=6")])
    [('swap', 0, 'H6'), ('swap', 1, 'H6'), ('swap', 1, 'C6')]
    """
    held = set(map(checked_card, hand))
    return [
        ("swap", number, card)
        for number, meld in enumerate(table)
        for joker in dict.fromkeys(filter(is_joker, meld))
        for card in replacers(joker)
        if card in held
    ]
