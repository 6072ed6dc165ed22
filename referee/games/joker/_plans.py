"""The ways to arrange a hand, whether or not the seat may lay the cards yet."""

from collections.abc import Iterator
from typing import NamedTuple

from referee.games.joker._cards import FACES, JOKER, hand_value, without
from referee.games.joker._melds import (
    OPENING,
    Meld,
    Step,
    checked_meld,
    extenders,
    find_additions,
    find_swaps,
    is_run,
    joker_for,
    runs,
    sets,
)
from referee.games.joker._steps import replaced

_MOST_PLANS = 300
"""The most sets of melds that one search tries. Only a hand with several jokers has more."""


class Plan(NamedTuple):
    """Legal steps, in order, for a seat that has opened or opens with the first of them."""

    steps: tuple[Step, ...]
    loose: tuple[str, ...]
    """The cards left over: always at least one, for the discard."""
    table: tuple[Meld, ...]

    def lay(self, meld: Meld) -> "Plan":
        return Plan((*self.steps, ("meld", meld)), without(self.loose, meld), (*self.table, meld))

    def add(self, number: int, card: str) -> "Plan":
        meld = tuple(sorted((*self.table[number], card), key=lambda card: FACES[card][1]))
        steps: tuple[Step, ...] = (*self.steps, ("add", number, card))
        return Plan(steps, without(self.loose, [card]), replaced(self.table, number, meld))

    def swap(self, number: int, card: str, packs: int) -> "Plan":
        meld = self.table[number]
        meld = checked_meld(replaced(meld, meld.index(joker_for(card, meld)), card), packs)
        steps: tuple[Step, ...] = (*self.steps, ("swap", number, card))
        return Plan(
            steps, (*without(self.loose, [card]), JOKER), replaced(self.table, number, meld)
        )


def openings(hand: tuple[str, ...], packs: int, opening: int = OPENING) -> list[Meld]:
    return [meld for meld in melds_in(hand, packs) if hand_value(meld) >= opening]


def arrangements(start: Plan, packs: int) -> Iterator[Plan]:
    """Plans that take every joker they can, lay some melds, and add every card that fits."""
    while swaps := find_swaps(start.loose, start.table):
        start = start.swap(*swaps[0][1:], packs)
    melds = sorted(melds_in(start.loose, packs), key=len, reverse=True)
    for _, plan in zip(range(_MOST_PLANS), _with_melds(start, melds), strict=False):
        yield from _with_additions(plan, packs)


def melds_in(hand: tuple[str, ...], packs: int) -> list[Meld]:
    return [
        meld
        for meld in (*runs(hand, save_jokers=True), *sets(hand, packs))
        if len(meld) < len(hand)
    ]


def _with_melds(plan: Plan, melds: list[Meld]) -> Iterator[Plan]:
    yield plan
    for index, meld in enumerate(melds):
        laid = plan.lay(meld)
        # From `index` itself, since two packs may hold the same meld twice.
        yield from _with_melds(laid, [m for m in melds[index:] if can_lay(laid.loose, m)])


def can_lay(hand: tuple[str, ...], meld: Meld) -> bool:
    left = list(hand)
    for card in meld:
        card = JOKER if card[0] == JOKER else card
        if card not in left:
            return False
        left.remove(card)
    return bool(left)


def _with_additions(plan: Plan, packs: int) -> Iterator[Plan]:
    """A joker is added only to go out, or to bridge a gap to a loose card."""
    plan = with_naturals_added(plan, packs)
    jokers = plan.loose.count(JOKER)
    if jokers and len(plan.loose) - jokers <= 1:
        while len(plan.loose) > 1 and (steps := find_additions([JOKER], plan.table, packs)):
            plan = plan.add(*steps[0][1:])
    yield plan
    if JOKER in plan.loose and len(plan.loose) > 2:
        for _, number, joker in find_additions([JOKER], plan.table, packs):
            suit, rank = FACES[joker]
            if any(
                FACES.get(card, ("J", 0))[0] == suit and abs(FACES[card][1] - rank) <= jokers
                for card in plan.loose
            ):
                yield from _with_additions(plan.add(number, joker), packs)


def with_naturals_added(plan: Plan, packs: int) -> Plan:
    while len(plan.loose) > 1:
        fits = [
            (is_run(meld), number, card)
            for number, meld in enumerate(plan.table)
            for card in extenders(meld, packs)
            if card in plan.loose
        ]
        if not fits:
            break
        # Runs first: a card on a run makes room for the next.
        plan = plan.add(*max(fits)[1:])
    return plan
