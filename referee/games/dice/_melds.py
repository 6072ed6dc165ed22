"""What may be laid down, and why other cards may not."""

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations, groupby

from referee.games.dice._cards import by_rank, names, rank, suit
from referee.narration import phrase

SHORTEST_RUN = 3


def is_valid(cards: Sequence[int], hand: Collection[int]) -> bool:
    """Whether every card is in the hand, and none is named twice.

    >>> is_valid([210, 310], [210, 302, 310]), is_valid([210, 210], [210, 302, 310])
    (True, False)
    """
    return len(set(cards)) == len(cards) and set(cards) <= set(hand)


def is_discardable_kind(cards: Sequence[int]) -> bool:
    """Whether the cards are two, three or four of a rank.

    >>> is_discardable_kind([207, 107]), is_discardable_kind([207])
    (True, False)
    """
    return 2 <= len(set(cards)) == len(cards) <= 4 and len(set(map(rank, cards))) == 1


def is_discardable_seq(cards: Sequence[int]) -> bool:
    """Whether the cards, in any order, are three or more consecutive ranks of one suit.

    >>> is_discardable_seq([313, 311, 312]), is_discardable_seq([312, 313, 301])
    (True, False)
    """
    return (
        SHORTEST_RUN <= len(set(cards)) == len(cards) == max(cards) - min(cards) + 1
        and len(set(map(suit, cards))) == 1
    )


def why_no_meld(cards: Sequence[int]) -> str:
    """The rule that these distinct cards break; empty if they are a meld."""
    if is_discardable_kind(cards) or is_discardable_seq(cards):
        return ""
    if len(cards) < SHORTEST_RUN:
        return phrase(
            "{} is too short: a meld is at least two of a rank or three in a run",
            names(cards) or "an empty meld",
        )
    if len(set(map(suit, cards))) > 1:
        return phrase("{} are not of one rank, and a run cannot have mixed suits", names(cards))
    return phrase("the ranks of {} are not consecutive", names(cards))


def find_melds(hand: Iterable[int]) -> list[list[int]]:
    """Every meld in the hand: those of a rank, then the runs. They may share cards.

    >>> find_melds([105, 106, 107, 207, 413])
    [[107, 207], [105, 106, 107]]
    """
    held = set(hand)
    melds = []
    for _, group in groupby(by_rank(held), key=rank):
        kind = list(group)
        for size in range(2, len(kind) + 1):
            melds += [list(meld) for meld in combinations(kind, size)]
    for low in sorted(held):
        # No card has rank 0, so a run cannot pass from one suit into the next.
        high = low + 1
        while high in held:
            high += 1
            if high - low >= SHORTEST_RUN:
                melds.append(list(range(low, high)))
    return melds
