"""The moves that search chooses from, and those that a play-out makes."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from random import Random

from referee.game import Move
from referee.games.joker._cards import FACES, JOKER, NATURALS, VALUES, hand_value, is_joker
from referee.games.joker._going_out import way_out
from referee.games.joker._melds import Meld, extenders, find_additions, find_swaps
from referee.games.joker._odds import partner_pairs
from referee.games.joker._plans import Plan, melds_in, openings, with_naturals_added
from referee.games.joker._view import FIRST_DISCARDS, View

_MOST_OPENINGS = 2
_PARTNERS = {card: frozenset(c for pair in partner_pairs(card) for c in pair) for card in NATURALS}


def legal_moves(view: View) -> list[Move]:
    """For a turn: a few ways to lay cards, each with every discard. Going out comes first."""
    if view.asked is None or view.turn != view.you:
        return []
    if view.asked == "start":
        return list(map(list, dict.fromkeys(permutations(view.hand, FIRST_DISCARDS))))
    if view.asked == "draw":
        return ["stock", "pile"]
    plans: dict[tuple[str, ...], Plan] = {}
    for plan in _plans(Plan((), view.hand, view.table), view):
        plans.setdefault(tuple(sorted(plan.loose)), plan)
    return [_move(plan, card) for plan in plans.values() for card in dict.fromkeys(plan.loose)]


def _plans(start: Plan, view: View) -> Iterator[Plan]:
    opened, packs = view.opened[view.you], view.packs
    if out := way_out(start, opened, packs, view.opening):
        yield out
    yield _lay_greedily(start, view)
    if opened:
        yield _with_jokers_taken(start, packs)
        yield _lay_greedily(start, view, use_jokers=False)
    else:
        for meld in sorted(openings(start.loose, packs, view.opening), key=_appeal)[
            -_MOST_OPENINGS:
        ]:
            yield start.lay(meld)
    yield start


def _move(plan: Plan, discard: str) -> Move:
    steps = [["meld", list(step[1])] if step[0] == "meld" else list(step) for step in plan.steps]
    return [steps, discard]


def _appeal(meld: Meld) -> tuple[int, int]:
    jokers = sum(map(is_joker, meld))
    return -jokers, len(meld)


def _with_jokers_taken(plan: Plan, packs: int) -> Plan:
    while swaps := find_swaps(plan.loose, plan.table):
        plan = plan.swap(*swaps[0][1:], packs)
    return plan


def _lay_greedily(plan: Plan, view: View, use_jokers: bool = True) -> Plan:
    packs = view.packs
    if not view.opened[view.you]:
        if not (firsts := openings(plan.loose, packs, view.opening)):
            return plan
        plan = plan.lay(max(firsts, key=_appeal))
    plan = _with_jokers_taken(plan, packs)
    while melds := melds_in(plan.loose, packs):
        best = max(melds, key=_appeal)
        if _appeal(best)[0] and not use_jokers:
            break
        plan = plan.lay(best)
    plan = with_naturals_added(plan, packs)
    while use_jokers and len(plan.loose) > 1 >= len(plan.loose) - plan.loose.count(JOKER):
        if not (steps := find_additions([JOKER], plan.table, packs)):
            break
        plan = plan.add(*steps[0][1:])
    return plan


def quick_move(view: View, rng: Random) -> Move:
    """Lays all that it can, and takes a discard only to lay it or to hold a meld."""
    hand, opened = view.hand, view.opened[view.you]
    if view.asked == "start":
        return sorted(hand, key=lambda card: _usefulness(card, hand, False))[:FIRST_DISCARDS]
    if view.asked == "draw":
        return "pile" if _is_wanted(view.pile[-1], view) else "stock"
    plan = _lay_greedily(Plan((), hand, view.table), view)
    opened, random = opened or bool(plan.steps), rng.random
    # Chance breaks up hands that wait for ever on cards that are gone.
    return _move(
        plan, min(plan.loose, key=lambda card: _usefulness(card, plan.loose, opened) + random())
    )


def _is_wanted(card: str, view: View) -> bool:
    if card == JOKER:
        return True
    hand, packs = view.hand, view.packs
    melds = any(one in hand and other in hand for one, other in partner_pairs(card))
    if not view.opened[view.you]:
        if (melds and card not in hand) or JOKER not in hand:
            return melds and card not in hand
        return any(hand_value(meld) >= view.opening for meld in melds_in((*hand, card), packs))
    if melds and len(hand) > 2:
        return True
    return any(card in extenders(meld, packs) for meld in view.table) or bool(
        find_swaps([card], view.table)
    )


def _usefulness(card: str, hand: Sequence[str], opened: bool) -> float:
    """High cards help to open, and are a liability afterwards."""
    if card == JOKER:
        return 100
    partners = len(_PARTNERS[card].intersection(hand)) if len(hand) > 3 else 0
    return partners - VALUES[card] / 10 if opened else partners + (FACES[card][1] > 7)
