"""The seatings in which each deal is played, so that no bot is favoured by its place."""

from functools import cache

Seating = tuple[int, ...]

# These generate the groups A4 and PSL(2, 5), in which any two bots take any two seats equally
# often. Turning the table is not enough: partners would stay partners, and always tie.
_PARTNERS_CHANGE: dict[int, list[Seating]] = {
    4: [(1, 0, 3, 2), (1, 2, 0, 3)],
    6: [(1, 2, 3, 4, 0, 5), (5, 4, 2, 3, 1, 0)],
}
PARTNERSHIP_SEATS = tuple(_PARTNERS_CHANGE)


@cache
def seatings(bots: int, partnerships: bool = False, mirrored: bool = False) -> list[Seating]:
    """For each rotation, the bot in each seat. Records depend on the order.

    >>> seatings(3), len(seatings(3, mirrored=True)), len(seatings(4, partnerships=True))
    ([(0, 1, 2), (1, 2, 0), (2, 0, 1)], 6, 12)
    """
    steps = [(*range(1, bots), 0)]
    if partnerships and bots in _PARTNERS_CHANGE:
        steps = _PARTNERS_CHANGE[bots]
    elif mirrored:
        steps.append(tuple(reversed(range(bots))))
    found = [tuple(range(bots))]
    for seating in found:
        for step in steps:
            if (following := tuple(step[bot] for bot in seating)) not in found:
                found.append(following)
    return found
