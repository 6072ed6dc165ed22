"""The exact search for a turn that lays every card but the discard."""

from collections.abc import Iterator

from referee.games.joker._cards import BY_SUIT, FACES, JOKER, STANDS_FOR, hand_value, without
from referee.games.joker._melds import (
    OPENING,
    SET_PER_PACK,
    Meld,
    find_additions,
    find_melds,
    find_swaps,
    is_run,
)
from referee.games.joker._plans import Plan, can_lay


def way_out(start: Plan, opened: bool, packs: int, opening: int = OPENING) -> Plan | None:
    """A plan that leaves one card, if there is any."""
    firsts = [start]
    if not opened:
        melds = find_melds(start.loose, packs)
        firsts = [
            start.lay(m) for m in melds if hand_value(m) >= opening and len(m) < len(start.loose)
        ]
    for first in firsts:
        for plan in _with_swaps(first, packs, set()):
            if out := _lay_all(plan, find_melds(plan.loose, packs), (), packs):
                return out
    return None


def _with_swaps(plan: Plan, packs: int, seen: set[tuple[str, ...]]) -> Iterator[Plan]:
    """A swap changes no meld's room, so plans that leave the same cards are as good as one."""
    if (cards := tuple(sorted(plan.loose))) not in seen:
        seen.add(cards)
        yield plan
        for _, number, card in find_swaps(plan.loose, plan.table):
            yield from _with_swaps(plan.swap(number, card, packs), packs, seen)


def _lay_all(plan: Plan, melds: list[Meld], kept: tuple[str, ...], packs: int) -> Plan | None:
    """Tries each use of the card that has the fewest. `kept` holds the discard, once chosen."""
    if len(plan.loose) == 1:
        return plan
    free = without(plan.loose, kept)
    naturals = [card for card in dict.fromkeys(free) if card != JOKER]
    if not naturals:
        steps = find_additions([JOKER], plan.table, packs)
        return _lay_all(plan.add(*steps[0][1:]), melds, kept, packs) if steps else None
    # `can_lay` keeps a card back for the discard, so a chosen discard leaves a blank in its place.
    cards = (*free, *[""] * len(kept))
    melds = [meld for meld in melds if can_lay(cards, meld)]
    uses = {
        card: (
            [meld for meld in melds if card in meld],
            [a for a in _additions(card, plan.table, free, packs) if can_lay(cards, a[1])],
        )
        for card in naturals
    }
    counts = {card: len(new) + len(added) for card, (new, added) in uses.items()}
    card = min(naturals, key=counts.__getitem__)
    new, added = uses[card]
    for meld in new:
        if out := _lay_all(plan.lay(meld), melds, kept, packs):
            return out
    for number, row in added:
        longer = plan
        for each in row:
            longer = longer.add(number, each)
        if out := _lay_all(longer, melds, kept, packs):
            return out
    return None if kept else _lay_all(plan, melds, (card,), packs)


def _additions(
    card: str, table: tuple[Meld, ...], hand: tuple[str, ...], packs: int
) -> Iterator[tuple[int, Meld]]:
    """Each meld that the card can join, with the cards to add: any that bridge a gap, then it."""
    suit, rank = FACES[card]
    for number, meld in enumerate(table):
        meld_suit, low = FACES[meld[0]]
        if not is_run(meld):
            if rank == low and len(meld) < SET_PER_PACK * packs:
                yield number, (card,)
        elif suit == meld_suit and not low <= rank < low + len(meld):
            gap = range(low - 1, rank, -1) if rank < low else range(low + len(meld), rank)
            rows: list[Meld] = [()]
            for between in map(BY_SUIT[suit].__getitem__, gap):
                fillers = [between] * (between in hand) + [STANDS_FOR + between] * (JOKER in hand)
                rows = [(*row, f) for row in rows for f in fillers if can_lay(hand, (*row, f))]
            yield from ((number, (*row, card)) for row in rows)
