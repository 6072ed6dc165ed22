"""Looks for hidden cards in what a seat is given. Each function gives what is wrong, or None."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from random import Random
from typing import Any

from referee.errors import GameError, IllegalMoveError
from referee.game import Move, State
from referee.narration import marks_of
from referee.rules._state import RulesState
from referee.wording import brief

Place = tuple[int, int]
"""A zone's number, and a position in it."""

_SWAPS = 4
_MOVES_FOLLOWED = 40


def difference(one: Any, other: Any) -> str:
    """The first field in which two views differ."""
    for field in fields(one):
        first, second = getattr(one, field.name), getattr(other, field.name)
        if first != second:
            name = f"view.{field.name}"
            if isinstance(first, dict):
                key = next(k for k in first | second if first.get(k, ...) != second.get(k, ...))
                name, first, second = f"{name}[{key!r}]", first.get(key), second.get(key)
            return f"{name} was {brief(first)} and became {brief(second)}"
    return "its callback's arguments differ"


def leak_on_swapping(state: State, seat: int, rng: Random) -> str | None:
    twin = state.copy()
    if len(places := _hidden_places(twin, seat)) < 2:
        return None
    for _ in range(_SWAPS):
        if problem := _swap(twin, *rng.sample(places, 2)):
            return problem
        if _given(twin, seat) != _given(state, seat):
            change = difference(state.view(seat), twin.view(seat))
            return f"seat {seat}'s view changes when cards hidden from it are swapped: {change}"
    return None


def leak_remembered(start: State, moves: Sequence[Move], seat: int, rng: Random) -> str | None:
    """Swapping before the first move also catches a card that leaks into the history."""
    state, twin = start.copy(), start.copy()
    if len(places := _hidden_places(twin, seat)) < 2 or _swap(twin, *rng.sample(places, 2)):
        return None
    for number, move in enumerate(moves[:_MOVES_FOLLOWED], 1):
        state.apply(move)
        try:
            twin.apply(move)
        except (IllegalMoveError, GameError):
            return None
        same_course = (twin.seat, twin.asked) == (state.seat, state.asked)
        if not (same_course and state.asked and _visible(twin, seat) == _visible(state, seat)):
            return None
        if twin.view(seat) != state.view(seat):
            return (
                f"seat {seat}'s view after move {number} changes when cards hidden from it are "
                f"swapped at the deal: {difference(state.view(seat), twin.view(seat))}"
            )
    return None


class SeenCards:
    """Follows which cards each seat has been shown.

    This finds a hidden card whose name was copied into a fact or a sentence, which no swap moves.
    """

    def __init__(self, state: State, seats: int) -> None:
        self._deck = {card for zone in state.zones() for card in zone.cards}
        self._seen: list[set[Any]] = [set() for _ in range(seats)]

    def leak(self, state: State, told: str, mover: int) -> str | None:
        """`told` is the last move as the seats other than `mover` heard it."""
        for seat, seen in enumerate(self._seen):
            view: Any = state.view(seat)
            seen.update(_leaves([_visible(state, seat), [e.move for e in view.history[-1:]]]))
            unseen = self._deck - seen
            heard = [mark.value for mark in marks_of(told) if mark.kind == "card" and seat != mover]
            texts = {"view.facts": view.facts, "view.info": view.info, repr(told): heard}
            for where, value in texts.items():
                named = unseen.intersection(_leaves(value))
                if named and (named != unseen or len(named) == 1):  # A list of all is no leak.
                    return f"{where} names {min(named)}, which no zone has shown to seat {seat}"
        return None


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        value = [*value.values()]
    if isinstance(value, list | tuple):
        for part in value:
            yield from _leaves(part)
    elif isinstance(value, str):
        yield value


def _given(state: State, seat: int) -> object:
    is_asked = state.asked is not None and seat == state.seat
    return state.view(seat), is_asked and state.arguments(), state.observations(seat, 0)


def _visible(state: State, seat: int) -> list[list[Any]]:
    return [list(zone.cards) for zone in state.zones() if seat in zone.seen_by]


def _hidden_places(state: State, seat: int) -> list[Place]:
    hidden = ((at, zone) for at, zone in enumerate(state.zones()) if seat not in zone.seen_by)
    return [(at, index) for at, zone in hidden for index in range(len(zone.cards))]


def _swap(state: State, first: Place, second: Place) -> str | None:
    zones, again = state.zones(), state.zones()
    for at in (first[0], second[0]):
        if not isinstance(zones[at].cards, list) or zones[at].cards is not again[at].cards:
            return (
                f"the zone {zones[at].name!r} must hold the game's own list and not a copy, "
                "so that hidden cards can be swapped through it"
            )
    one, other = zones[first[0]].cards, zones[second[0]].cards
    one[first[1]], other[second[1]] = other[second[1]], one[first[1]]
    if isinstance(state, RulesState):
        state.forget_legal_moves()
    return None
